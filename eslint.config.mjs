import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A layer may import only the layers before it. See docs/architecture.md.
const LAYERS = ['util', 'document', 'template', 'catalog', 'workspace', 'deployment', 'semantic', 'rules', 'analysis'];
const SHELLS = ['host', 'lsp', 'cli'];

const FAMILIES = ['argocd', 'eso', 'helm', 'kubernetes', 'kustomize', 'longhorn', 'schema', 'yaml'];

const RULE_INTERNALS = {
  regex: '^(\\.\\./)+rules/(?!(rule|fix|index|reference|search)$)',
  message: 'A rule is private. Move what is shared to semantic/.',
};

const NO_CACHE = {
  regex: '/(util/memoize|document/content-id|workspace/snapshot)$',
  importNamePattern: '^(memoize|query$)',
  message: 'A rule keeps no cache. Ask semantic/, and add the query there if it is missing.',
};

const outsideLayer = (layer) => [
  {
    regex: `^(\\.\\./)+(${[...LAYERS.slice(LAYERS.indexOf(layer) + 1), ...SHELLS].join('|')})/`,
    message: `${layer} may import only the layers before it.`,
  },
  {
    regex: '^(vscode|(node:)?(fs|child_process|net|http|https)(/|$))',
    message: 'Only the shells do I/O or speak LSP.',
  },
];

const otherFamilies = (family) => ({
  regex: `^(\\.\\./)+(rules/)?(${FAMILIES.filter((other) => other !== family).join('|')})/`,
  message: 'A family imports no other. Move what is shared to rules/support or semantic/.',
});

const forbidding = (folder, ...patterns) => ({
  files: [`server/src/${folder}/**`],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

const layerRules = [
  {
    files: LAYERS.map((layer) => `server/src/${layer}/**`),
    rules: { 'no-console': 'error', 'no-restricted-globals': ['error', 'process'] },
  },
  ...LAYERS.map((layer) => forbidding(layer, ...outsideLayer(layer), RULE_INTERNALS)),
  ...[...FAMILIES, 'support'].map((family) =>
    forbidding(`rules/${family}`, ...outsideLayer('rules'), otherFamilies(family), NO_CACHE),
  ),
  forbidding('host', RULE_INTERNALS, { regex: '^(\\.\\./)+(lsp|cli)/', message: 'host may import no shell.' }),
  ...['lsp', 'cli'].map((shell) => forbidding(shell, RULE_INTERNALS)),
  {
    files: ['client/src/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '/server/src/(?!lsp/protocol$)', message: 'The client shares only the protocol.' }] },
      ],
    },
  },
];

export default defineConfig(
  { ignores: ['dist', '.vscode-test'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['client/src/**/*.ts', 'server/src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  layerRules,
);

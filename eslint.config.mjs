import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A layer may import only the layers before it. See docs/architecture.md.
const LAYERS = ['util', 'document', 'template', 'catalog', 'workspace', 'deployment', 'semantic', 'rules', 'analysis'];
const SHELLS = ['host', 'lsp', 'cli'];

const layerRules = LAYERS.map((layer, index) => ({
  files: [`server/src/${layer}/**`],
  rules: {
    'no-console': 'error',
    'no-restricted-globals': ['error', 'process'],
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${[...LAYERS.slice(index + 1), ...SHELLS].join('|')})/`,
            message: `${layer} may import only the layers before it.`,
          },
          {
            regex: '^(vscode|(node:)?(fs|child_process|net|http|https)(/|$))',
            message: 'Only the shells do I/O or speak LSP.',
          },
        ],
      },
    ],
  },
}));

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

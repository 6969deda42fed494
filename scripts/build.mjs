// usage: build.mjs [FOLDER]
// Bundles the command line, the server and the extension into dist/ or FOLDER.
import { spawn } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { noticesFor } from './notices.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = resolve(process.argv[2] ?? join(root, 'dist'));

const PROGRAMS = { cli: 'server/src/cli/main.ts', server: 'server/src/lsp/main.ts' };

/** V8 reads a table from JSON several times faster than from the object literal that esbuild would make of it. */
const tablesAsJson = {
  name: 'tables-as-json',
  setup: ({ onLoad }) =>
    onLoad({ filter: /[\\/]schemas[\\/].*\.json$/ }, ({ path }) => {
      const json = JSON.stringify(JSON.parse(readFileSync(path, 'utf8')));
      return { contents: `export default /* @__PURE__ */ JSON.parse(${JSON.stringify(json)});` };
    }),
};

const bundle = (options) =>
  build({
    absWorkingDir: root,
    outdir,
    bundle: true,
    minify: !process.env.SYNCLINT_DEBUG_BUILD,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    external: ['vscode'],
    // The Node build of `yaml` reads process.env for every token, which costs a quarter of a parse.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
    ...options,
  });

mkdirSync(outdir, { recursive: true });
for (const stale of ['rules', ...Object.keys(PROGRAMS).map((name) => `${name}.cache`)])
  rmSync(join(outdir, stale), { recursive: true, force: true });
const results = await Promise.all([
  bundle({ entryPoints: { synclint: 'server/src/cli/launcher.ts', extension: 'client/src/extension.ts' } }),
  // Each is a function, for the launcher to call.
  bundle({
    entryPoints: PROGRAMS,
    plugins: [tablesAsJson],
    banner: { js: '(function (require, __dirname) {' },
    footer: { js: '})' },
  }),
]);
// esbuild leaves regular expressions unescaped, and one character beyond ASCII makes V8 hold the source in two bytes each.
const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
for (const path of Object.keys(PROGRAMS).map((name) => join(outdir, `${name}.js`)))
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[\u0080-\uffff]/g, escape));
chmodSync(join(outdir, 'synclint.js'), 0o755);
for (const path of ['schemas/crds', 'schemas/synclint.schema.json'])
  cpSync(join(root, path), join(outdir, path), { recursive: true });
cpSync(join(root, 'docs/rules'), join(outdir, 'rules'), { recursive: true });
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), noticesFor(root, inputs));
// The program works without the bytecode, so a failure here fails no build.
const keepBytecode = (name) =>
  spawn(process.execPath, [join(root, 'scripts/keep-bytecode.mjs'), outdir, name], {
    stdio: 'ignore',
    timeout: 60_000,
  });
await Promise.allSettled(Object.keys(PROGRAMS).map((name) => once(keepBytecode(name), 'exit')));

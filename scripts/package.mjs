// usage: package.mjs [FILE]
// Builds the extension and packs it as synclint.vsix or FILE.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createVSIX } from '@vscode/vsce';

const root = fileURLToPath(new URL('..', import.meta.url));
const staging = mkdtempSync(join(tmpdir(), 'synclint-package-'));

/** VS Code's page for an extension can show no relative link, so those become plain text. */
function withoutRelativeLinks(markdown) {
  return markdown.replace(/\[([^\]]*)\]\((?!https:)[^)]*\)/g, '$1');
}

try {
  execFileSync(process.execPath, [join(root, 'scripts/build.mjs'), join(staging, 'dist')], { stdio: 'inherit' });
  for (const path of ['package.json', '.vscodeignore', 'LICENSE', 'client/icon.png', 'client/media'])
    cpSync(join(root, path), join(staging, path), { recursive: true });
  cpSync(join(root, 'client/README.md'), join(staging, 'README.md'));
  writeFileSync(join(staging, 'CHANGELOG.md'), withoutRelativeLinks(readFileSync(join(root, 'CHANGELOG.md'), 'utf8')));
  await createVSIX({
    cwd: staging,
    packagePath: resolve(process.argv[2] ?? join(root, 'synclint.vsix')),
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  rmSync(staging, { recursive: true, force: true });
}

// Takes the pictures of the docs and of the walkthrough from the packaged extension, running on examples/ in code-server.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withCodeServer } from '../test/editor/code-server.mjs';
import { inProject, stage } from '../test/editor/stage.mjs';
import { Workbench } from '../test/editor/workbench.mjs';

const THEMES = { light: 'Default Light Modern', dark: 'Default Dark Modern' };
const settings = {
  'editor.stickyScroll.enabled': false,
  'workbench.activityBar.location': 'hidden',
  'editor.minimap.enabled': false,
  'editor.hover.above': false,
  'breadcrumbs.enabled': false,
  'git.enabled': false,
};

async function photograph(page, host, staged, theme) {
  const workbench = new Workbench(page);
  // The walkthrough shows its pictures small, so they are cut to what matters.
  const take = async (step, part, inDocs) => {
    await workbench.photograph(inProject(`client/media/${step}-${theme}.png`), part);
    if (inDocs && theme === 'light') await workbench.photograph(inProject(`docs/images/${inDocs}.png`));
    await page.keyboard.press('Escape');
  };
  await workbench.load(host, staged);

  await workbench.open('media/database.yaml', 12, 10);
  await workbench.showFixes();
  await take('fix', { x: 275, width: 700, height: 450 }, 'fixes');

  await workbench.open('media/bucket-keys.yaml', 6, 10);
  await workbench.showHover();
  await take('finding', { x: 275, width: 825, height: 430 }, 'hover');

  await page.locator('.statusbar-item[id$="synclint.versions"]').click();
  await page.mouse.move(800, 400);
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Longhorn' }).waitFor();
  await take('versions', { x: 235, y: 0, width: 630, height: 180 });

  await page.locator('.pane-header', { hasText: 'gitops' }).click();
  await workbench.expand('Sync Plan');
  await workbench.expand(/^media/);
  await page.locator('.monaco-list-row', { hasText: /^CronJob thumbnails/ }).waitFor();
  await page
    .locator('.monaco-list-row', { hasText: /^media/ })
    .getByLabel('Preview')
    .click();
  await page.locator('.tab', { hasText: 'media (rendered)' }).waitFor();
  await page.locator('.view-line', { hasText: 'media/bucket-keys.yaml' }).waitFor();
  // Away from the tree, whose tooltip would cover it.
  await page.mouse.click(500, 450);
  await take('plan', { width: 690, height: 450 }, 'sync-plan');

  if (theme !== 'light') return;
  const edit = (file, before, after) => {
    const path = join(staged.workspace, file);
    writeFileSync(path, readFileSync(path, 'utf8').replace(before, after));
  };
  edit('media/thumbnails.yaml', ':1.4.0', ':1.5.0');
  edit('apps/values.yaml', 'v1.16.2', 'v1.17.0');
  await workbench.run('View: Close All Editors');
  await workbench.run('Show Only Changes in the Sync Plan');
  await page.locator('.monaco-list-row', { hasText: /^CronJob thumbnails.*updated/ }).click();
  await page.mouse.click(800, 500);
  await workbench.photograph(inProject('docs/images/changes.png'));
}

for (const [theme, name] of Object.entries(THEMES)) {
  const staged = stage();
  const options = { settings: { ...settings, 'workbench.colorTheme': name }, viewport: { width: 1100, height: 560 } };
  try {
    await withCodeServer({ ...staged, ...options }, (page, host) => photograph(page, host, staged, theme));
  } finally {
    staged.remove();
  }
}

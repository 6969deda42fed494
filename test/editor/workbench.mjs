import { windowAddress } from './code-server.mjs';

/** Works a VS Code window through its keyboard and mouse. */
export class Workbench {
  constructor(page) {
    this.page = page;
  }

  async load(host, { workspace, extension }) {
    await this.page.goto(windowAddress(host, workspace, { extensionDevelopmentPath: extension }));
    await this.page.locator('.statusbar-item[id$="synclint.versions"]').waitFor({ timeout: 120_000 });
  }

  async quickOpen(text, shown) {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(text);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: shown }).first().waitFor();
    await this.page.waitForTimeout(1000);
    await this.page.keyboard.press('Enter');
    await this.page.waitForTimeout(2000);
  }

  run(command) {
    return this.quickOpen(`>${command}`, command);
  }

  /** Opens a file with the cursor at a line and column. */
  open(path, line = 1, column = 1) {
    return this.quickOpen(`${path}:${line}:${column}`, path.split('/').at(-1));
  }

  async showHover() {
    await this.run('Show or Focus Hover');
    await this.page.locator('.monaco-hover:visible').first().waitFor();
  }

  async showFixes() {
    await this.page.locator('[class*="light-bulb"], [class*="lightbulb"]').first().waitFor();
    await this.page.keyboard.press('Control+.');
    await this.page.locator('.action-widget').first().waitFor();
  }

  async expand(label) {
    await this.page.locator('.pane-header, .monaco-list-row').filter({ hasText: label }).last().click();
    await this.page.keyboard.press('ArrowRight');
    await this.page.waitForTimeout(1000);
  }

  /** All that is below the title bar, or a part of it. */
  async photograph(path, part = {}) {
    const { width, height } = this.page.viewportSize();
    const titleBar = 35;
    await this.page.waitForTimeout(700);
    await this.page.screenshot({ path, clip: { x: 0, y: titleBar, width, height: height - titleBar, ...part } });
  }
}

const assert = require('node:assert/strict');
const { readFileSync, rmSync, writeFileSync } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { commands, ConfigurationTarget, Selection, window, workspace } = require('vscode');
const {
  applyAction,
  diagnosticsIn,
  discardEdits,
  eventually,
  git,
  open,
  positionOf,
  replace,
  rulesIn,
  uriOf,
} = require('./driver.cjs');

const HOOKED = 'media/bucket-keys.yaml';
const DRIFTING = 'media/database.yaml';
const VALUES = 'apps/values.yaml';
const WAVE = 'argocd.argoproj.io/sync-wave: "1"';

const expectRules = (path, rules) => eventually(() => assert.deepEqual(rulesIn(uriOf(path)), rules));
const tabLabels = () => window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label));
const lensesOf = (document) => commands.executeCommand('vscode.executeCodeLensProvider', document.uri);

const tests = {
  async 'files that are not open get diagnostics'() {
    await expectRules(HOOKED, ['argocd/lasting-hook']);
    await expectRules('storage/node.yaml', ['longhorn/default-disk']);
    assert.equal(diagnosticsIn(uriOf(HOOKED))[0].range.start.line, 5);
  },

  async 'a hover explains an annotation'() {
    const document = await open(HOOKED);
    const position = positionOf(document, 'argocd.argoproj.io/sync-wave');
    const [hover] = await commands.executeCommand('vscode.executeHoverProvider', document.uri, position);
    assert.match(hover.contents[0].value, /wave[^]*argo-cd\.readthedocs\.io/);
  },

  async 'the hook fix removes the hook and keeps the wave'() {
    const document = await open(HOOKED);
    await applyAction(document, 'argocd.argoproj.io/hook', /^Remove the hook and write out/);
    assert.doesNotMatch(document.getText(), /argoproj\.io\/hook/);
    assert.match(document.getText(), /# Before the job that needs it.\s+argocd.argoproj.io\/sync-wave: "-1"/);
    await expectRules(HOOKED, ['argocd/hook-removed']);
  },

  async 'the ignoreDifferences fix lands in the values of the chart that makes the app'() {
    await expectRules(DRIFTING, ['eso/list-defaults-drift']);
    await applyAction(await open(DRIFTING), 'remoteRef', /ignoreDifferences/);
    const values = await workspace.openTextDocument(uriOf(VALUES));
    assert.match(values.getText(), /path: media\n[^]* {4}ignoreDifferences:\n {6}- group: external-secrets\.io/);
    await expectRules(DRIFTING, []);
    const beside = window.visibleTextEditors.find(({ document }) => document === values);
    assert.match(values.getText(beside.selection), /^ignoreDifferences:/);
    assert.equal(window.activeTextEditor.document.uri.path, uriOf(DRIFTING).path);
  },

  async 'fix-all applies the safe fixes'() {
    const document = await open(DRIFTING);
    await applyAction(document, undefined, /all safe/, 'source.fixAll');
    assert.match(document.getText(), /decodingStrategy: None/);
  },

  async 'one ticked box of Fix all makes one whole fix'() {
    const misplaced = (name) =>
      `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  labels:\n    ${WAVE}\n    team: media\n  name: ${name}\n  annotations:\n    owner: media\n`;
    const moved = (name) => `${misplaced(name).replace(`    ${WAVE}\n`, '')}    ${WAVE}\n`;
    const document = await open(HOOKED);
    await replace(document, document.getText(), `${misplaced('a')}---\n${misplaced('b')}`);
    const applied = applyAction(document, WAVE, /^Fix all 2 findings of argocd\/misplaced/);
    await eventually(() =>
      assert.ok(workspace.textDocuments.some(({ uri }) => uri.scheme.includes('bulkeditpreview'))),
    );
    // The tree tells nobody when it has been drawn.
    await sleep(3000);
    // Its last row is the innermost box of a fix.
    for (const command of ['list.focusLast', 'refactorPreview.toggleCheckedState', 'refactorPreview.apply'])
      await commands.executeCommand(command);
    await applied;
    const wholeFixes = [`${moved('a')}---\n${misplaced('b')}`, `${misplaced('a')}---\n${moved('b')}`];
    assert.ok(wholeFixes.includes(document.getText()), document.getText());
  },

  async 'a typo is reported from unsaved text, and completion offers the field'() {
    const document = await open(HOOKED);
    await replace(document, 'refreshInterval', 'refreshIntervl');
    await expectRules(HOOKED, ['argocd/lasting-hook', 'schema/unknown-field']);
    const position = positionOf(document, 'refreshIntervl');
    const { items } = await commands.executeCommand('vscode.executeCompletionItemProvider', document.uri, position);
    assert.ok(items.some(({ label }) => label === 'refreshInterval'));
  },

  async 'a store leads to its definition'() {
    const document = await open(DRIFTING);
    const [found] = await commands.executeCommand(
      'vscode.executeDefinitionProvider',
      document.uri,
      positionOf(document, 'vault'),
    );
    assert.match(found.uri.path, /secrets\/vault\.yaml$/);
  },

  async 'a code lens leads to the app, and its setting applies at once'() {
    const document = await open(HOOKED);
    const [{ command }] = await lensesOf(document);
    assert.equal(command.title, 'Deployed by media · PreSync hook, wave -1');
    await commands.executeCommand(command.command, ...command.arguments);
    await eventually(() =>
      assert.match(window.activeTextEditor.document.getText(window.activeTextEditor.selection), /^media$/),
    );
    await workspace.getConfiguration('synclint').update('codeLens', false, ConfigurationTarget.Global);
    await eventually(async () => assert.deepEqual(await lensesOf(document), []));
    await workspace.getConfiguration('synclint').update('codeLens', undefined, ConfigurationTarget.Global);
  },

  async 'the preview of an app follows edits'() {
    const document = await open(DRIFTING);
    await commands.executeCommand('synclint.previewApp', 'media');
    const preview = workspace.textDocuments.find(({ uri }) => uri.scheme === 'synclint-rendered');
    assert.match(preview.getText(), /key: media\/database/);
    await replace(document, 'media/database', 'media/postgres');
    await eventually(() => assert.match(preview.getText(), /key: media\/postgres/));
  },

  async 'a rule is explained in a Markdown preview'() {
    await applyAction(await open(HOOKED), 'argocd.argoproj.io/hook', /^Explain/);
    await eventually(() => assert.ok(tabLabels().includes('Preview lasting-hook.md'), tabLabels().join()));
  },

  async 'the link of a finding opens that preview too'() {
    await expectRules(DRIFTING, ['eso/list-defaults-drift']);
    const { scheme, path, query } = diagnosticsIn(uriOf(DRIFTING))[0].code.target;
    assert.equal(scheme, 'command');
    await commands.executeCommand(path, ...JSON.parse(query));
    await eventually(() => assert.ok(tabLabels().includes('Preview list-defaults-drift.md'), tabLabels().join()));
  },

  async 'accepting a key opens its values'() {
    const document = await open(DRIFTING);
    await replace(document, 'property: password', 'decodingStr');
    const end = positionOf(document, 'decodingStr').translate(0, 'ecodingStr'.length);
    window.activeTextEditor.selection = new Selection(end, end);
    await commands.executeCommand('editor.action.triggerSuggest');
    await eventually(async () => {
      await commands.executeCommand('acceptSelectedSuggestion');
      assert.match(document.getText(), /decodingStrategy: Auto/);
    });
  },

  async 'the walkthrough opens'() {
    await commands.executeCommand('synclint.getStarted');
    // The label that extensions see does not name the walkthrough.
    await eventually(() => assert.match(tabLabels().join(), /Walkthrough|Welcome/));
  },

  async 'an untitled buffer is checked'() {
    const content = readFileSync(uriOf(HOOKED).fsPath, 'utf8');
    const { uri } = await workspace.openTextDocument({ language: 'yaml', content });
    await eventually(() => assert.deepEqual(rulesIn(uri), ['argocd/lasting-hook']));
  },

  async 'a file made and deleted on disk gets and loses its findings'() {
    const text = readFileSync(uriOf(DRIFTING).fsPath, 'utf8').replaceAll('database', 'cache');
    writeFileSync(uriOf('media/cache.yaml').fsPath, text);
    await expectRules('media/cache.yaml', ['eso/list-defaults-drift']);
    rmSync(uriOf('media/cache.yaml').fsPath);
    await expectRules('media/cache.yaml', []);
  },

  async 'a change is judged against HEAD, until HEAD moves'() {
    const document = await open('storage/class.yaml');
    const isRefused = () =>
      diagnosticsIn(document.uri).some(({ message }) => /numberOfReplicas|parameters/.test(message));
    assert.equal(isRefused(), false);
    await replace(document, '"3"', '"2"');
    await eventually(() => assert.ok(isRefused()));
    await document.save();
    git('commit', '--all', '--message=Keep two replicas');
    await eventually(() => assert.ok(!isRefused()));
  },

  async 'setting a version writes the configuration, and the findings follow'() {
    const isTooOld = () => rulesIn(uriOf(VALUES)).includes('argocd/schema-older-than-cluster');
    await eventually(() => assert.ok(isTooOld()));
    await commands.executeCommand('synclint.setVersions', 'argocd', '3.1');
    assert.match(readFileSync(uriOf('.synclint.yaml').fsPath, 'utf8'), /kubernetes: "1.35"\n {2}argocd: "3.1"/);
    await eventually(() => assert.ok(!isTooOld()));
  },

  async 'the server works again after a restart'() {
    await commands.executeCommand('synclint.restart');
    await replace(await open(HOOKED), 'refreshInterval', 'refreshIntervl');
    await expectRules(HOOKED, ['argocd/lasting-hook', 'schema/unknown-field']);
  },
};

exports.run = async () => {
  const failed = [];
  for (const [name, test] of Object.entries(tests)) {
    try {
      await test();
      console.log(`ok: ${name}`);
    } catch (error) {
      failed.push(name);
      console.log(`FAILED: ${name}\n${error.stack}`);
    }
    await discardEdits();
  }
  if (failed.length > 0) throw new Error(`${failed.length} of ${Object.keys(tests).length} tests failed`);
};

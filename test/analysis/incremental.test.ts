import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Analysis } from '../../server/src/analysis/analysis';
import { firstDraft } from '../../server/src/analysis/fixes/resolve';
import { locationKey } from '../../server/src/document/origin';
import { ALL_RULES, RULES_BY_ID } from '../../server/src/rules/index';
import { documentsOf } from '../../server/src/workspace/documents';
import { memoryReader } from '../../server/src/workspace/files';
import { NO_ENVIRONMENT, Workspace } from '../../server/src/workspace/workspace';
import { edits } from '../support/edits';
import { fuzzing } from '../support/fuzz';
import { analyse, application, catalog, chart, EXAMPLE_REPOSITORY, type Files } from '../support/repository';
import { FIXTURES } from './fixtures';
import { LAYERED } from './layered-repository';

/** All that a user is shown. */
const shown = (analysis: Analysis, findings = analysis.findings()) =>
  findings.map((finding) => ({
    ...finding,
    at: locationKey(finding.at),
    related: finding.related.map(({ at, message }) => `${locationKey(at)} ${message}`),
    fixes: finding.fixes.flatMap((fix) => firstDraft(analysis, fix, finding)?.edits ?? []),
  }));

/** A repository that is edited, and what was shown after each edit. */
class History {
  private readonly disk: Files;
  private readonly buffers: Files = {};
  private readonly workspace: Workspace;
  private readonly baseSnapshot;
  private readonly states = [];

  constructor(
    files: Files,
    private readonly base?: Files,
  ) {
    const disk = (this.disk = { ...files });
    const reader = { read: (path) => memoryReader(disk).read(path), list: (path) => memoryReader(disk).list(path) };
    this.workspace = new Workspace(reader, { ...NO_ENVIRONMENT, remotes: [EXAMPLE_REPOSITORY], checksUnrelated: true });
    this.baseSnapshot = base && this.workspace.snapshotOf(memoryReader(base));
    shown(this.analysis());
  }

  get files(): Files {
    return { ...this.disk, ...this.buffers };
  }

  /** Goes on to these files by typing, or else on disk. */
  become(files: Files, { isTyped = true, sweeps = true } = {}) {
    const before = this.files;
    const changed = Object.keys({ ...before, ...files }).filter((file) => files[file] !== before[file]);
    for (const file of changed) {
      if (isTyped && file in files) this.type(file, files[file]);
      else this.save(file, files[file]);
    }
    const analysis = this.analysis();
    const inFiles = changed.map((file) => analysis.findingsIn(file).map(({ message }) => message));
    expect(inFiles).toEqual(
      changed.map((file) => analysis.findings().flatMap(({ at, message }) => (at.file === file ? message : []))),
    );
    this.states.push({ files, findings: shown(analysis) });
    if (sweeps) this.workspace.sweep();
    return this;
  }

  expectAllFresh() {
    for (const { files, findings } of this.states) {
      expect(findings).toEqual(shown(analyse(files, { base: this.base })));
      expect(findings.filter(({ at }) => at.startsWith('\0'))).toEqual([]);
    }
  }

  /** As the server does, which first sees whether the text parses. */
  private type(file: string, text: string) {
    documentsOf(this.workspace.trial(file, text), file);
    this.workspace.setBuffer(file, (this.buffers[file] = text));
  }

  private save(file: string, text: string | undefined) {
    if (file in this.buffers) this.workspace.setBuffer(file, undefined);
    delete this.buffers[file];
    if (text === undefined) delete this.disk[file];
    else this.disk[file] = text;
    this.workspace.changedOnDisk(file);
  }

  private analysis() {
    return new Analysis(this.workspace.snapshot(), { catalog, base: this.baseSnapshot });
  }
}

describe('an analysis after edits equals a fresh one', () => {
  const step = fc.record({
    edit: edits,
    undoes: fc.constantFrom(false, false, false, true),
    isTyped: fc.constantFrom(true, true, false),
    sweeps: fc.boolean(),
  });
  const steps = fc.array(step, { minLength: 2, maxLength: 6 });

  function expectFreshAfter({ files, base }, sequence) {
    const history = new History(files, base);
    const earlier: Files[] = [];
    for (const { edit, undoes, ...how } of sequence) {
      const undone = undoes && earlier.pop();
      if (!undone) earlier.push(history.files);
      history.become(undone || edit.apply(history.files), how);
    }
    history.expectAllFresh();
  }

  it('in any fixture', () => {
    fc.assert(fc.property(fc.constantFrom(...FIXTURES), steps, expectFreshAfter), fuzzing(80));
  });

  it('through values, templates, patches and generators', () => {
    const layered = fc.constantFrom({ files: LAYERED, base: undefined }, { files: LAYERED, base: LAYERED });
    fc.assert(fc.property(layered, steps, expectFreshAfter), fuzzing(10));
  });

  const movedDown = (files: Files) =>
    Object.fromEntries(
      Object.entries(files).map(([file, text]) => [file, file.endsWith('.yaml') ? `# a note\n${text}` : text]),
    );

  it('when each file in turn moves down', () => {
    const history = new History(LAYERED);
    for (const [file, text] of Object.entries(movedDown(LAYERED))) history.become({ ...history.files, [file]: text });
    history.expectAllFresh();
  });

  const replaced = (files: Files, file: string, old: string, fresh: string) => {
    expect(files[file]).toContain(old);
    return { ...files, [file]: files[file].replace(old, fresh) };
  };
  const withAppsMoved = (files: Files) => replaced(files, 'root/values.yaml', 'apps:', '# a note\napps:');

  it('when an app moves while a values file that it names changes', () => {
    const changed = replaced(LAYERED, 'env/shop.yaml', '2 days', '2h');
    new History(LAYERED).become(withAppsMoved(changed)).become(LAYERED).expectAllFresh();
  });

  it.each([
    ['repeat a key', 'values: |\n        interval: 2h\n'],
    ['cannot be parsed', 'values: |\n        open: [\n'],
  ])('when an app moves whose inline values %s', (_, values) => {
    const files = replaced(LAYERED, 'root/values.yaml', 'values: |\n', values);
    new History(files).become(withAppsMoved(files)).expectAllFresh();
  });

  it('when an Application moves that is also a values file', () => {
    const app = (name: string, helm: string) =>
      application(name, { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: service\nhelm:\n  ${helm}` });
    const own = app('own', 'valuesObject: { annotations: { argocd.argoproj.io/sync-wave: late } }');
    const files = {
      ...LAYERED,
      'apps/a.yaml': app('borrower', 'valueFiles: [../plain/own.yaml]'),
      'plain/own.yaml': `# a note\n---\n${own}`,
    };
    new History(files).become(replaced(files, 'plain/own.yaml', 'a note', 'a longer note')).expectAllFresh();
  });

  it('when the values file of a chart that is not here changes', () => {
    const sources = `sources:
  - { repoURL: 'https://charts.example.com', chart: shop, targetRevision: 1.0.0, helm: { valueFiles: [$git/env/shop.yaml] } }
  - { repoURL: '${EXAMPLE_REPOSITORY}', ref: git }`;
    const app = application('shop', { spec: sources }).replace(/^ {2}source:\n(?: {4}.*\n)+/m, '');
    const files = { 'apps/shop.yaml': app, 'env/shop.yaml': 'annotations:\n  argocd.argoproj.io/sync-wave: "1"\n' };
    const wrong = replaced(files, 'env/shop.yaml', '"1"', 'late');
    expect([files, wrong].map((one) => analyse(one).findingsIn('env/shop.yaml').length)).toEqual([0, 1]);
    new History(files).become(wrong).become(files).expectAllFresh();
  });

  it('when a template action is replaced by the blank that it printed', () => {
    const store =
      'apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: { name: db }\nspec:\n  secretStoreRef:\n    name: NAME\n';
    const [printed, written] = ['{{ .Values.store | quote }}', '""'].map((name) =>
      chart('shop', { 'db.yaml': store.replace('NAME', name) }, 'store: ""\n'),
    );
    const isRefused = (files) =>
      analyse(files)
        .findings()
        .some(({ rule }) => rule === 'schema/invalid-value');
    expect([printed, written].map(isRefused)).toEqual([false, true]);
    new History(printed).become(written).expectAllFresh();
  });

  it('when several open files are typed in by turns', () => {
    const history = new History(LAYERED);
    for (const days of [2, 3, 4]) {
      history.become(replaced(history.files, 'env/shop.yaml', `${days} days`, `${days + 1} days`));
      history.become(withAppsMoved(history.files));
      history.become(replaced(history.files, 'env/common.yaml', 'target:', '# a note\ntarget:'));
    }
    history.expectAllFresh();
  });

  // Many of these differ in one file and have their finding in another, about which the rule had been silent.
  it.each(ALL_RULES)('when the good example of $id turns bad, moves and is fixed', ({ docs }) => {
    const bad = { ...docs.base, ...docs.bad } as Files;
    const good = { ...bad, ...docs.good } as Files;
    new History(good, docs.base).become(bad).become(movedDown(bad)).become(good).expectAllFresh();
  });
});

describe('an edit does not redo', () => {
  const apps = ['shop', 'blog', 'wiki'].map((name) => application(name)).join('---\n');

  it('the checks of the apps that it only moves', () => {
    const check = vi.spyOn(RULES_BY_ID.get('argocd/invalid-destination'), 'checkApp');
    onTestFinished(() => check.mockRestore());
    const history = new History({ 'apps.yaml': apps });
    check.mockClear();
    history.become({ 'apps.yaml': apps.replace('namespace: shop', 'namespace: shopping') });
    expect(check.mock.calls.map(([app]) => app.name)).toEqual(['shop']);
  });

  it('the work of the last complete analysis, when that is asked again', () => {
    const workspace = new Workspace(memoryReader({ 'apps.yaml': apps }));
    const finished = workspace.snapshot();
    const documents = documentsOf(finished, 'apps.yaml');
    workspace.sweep();
    for (const note of ['# a\n', '# ab\n']) {
      workspace.setBuffer('apps.yaml', note + apps);
      expect(documentsOf(workspace.snapshot(), 'apps.yaml')[0].end).toBe(documents[0].end + note.length);
    }
    expect(documentsOf(finished, 'apps.yaml')).toBe(documents);
  });

  it('the reading of a text that was on trial', () => {
    const workspace = new Workspace(memoryReader({ 'apps.yaml': '' }));
    const documents = documentsOf(workspace.trial('apps.yaml', apps), 'apps.yaml');
    expect(documentsOf(workspace.snapshot(), 'apps.yaml')).toEqual([]);
    workspace.setBuffer('apps.yaml', apps);
    expect(documentsOf(workspace.snapshot(), 'apps.yaml')).toBe(documents);
  });
});

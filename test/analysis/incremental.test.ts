import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Analysis } from '../../server/src/analysis/analysis';
import { resolveFixes } from '../../server/src/analysis/fixes/resolve';
import { locationKey } from '../../server/src/document/origin';
import { cachedSyntax, endParsingRound } from '../../server/src/document/syntax-cache';
import { ALL_RULES } from '../../server/src/rules/index';
import { memoryReader } from '../../server/src/workspace/files';
import { NO_ENVIRONMENT, Workspace } from '../../server/src/workspace/workspace';
import { edits } from '../support/edits';
import { fuzzing } from '../support/fuzz';
import { analyse, catalog, EXAMPLE_REPOSITORY, type Files } from '../support/repository';
import { FIXTURES } from './fixtures';
import { LAYERED } from './layered-repository';

/** All that a user is shown. */
const shown = (analysis: Analysis, findings = analysis.findings()) =>
  findings.map((finding) => ({
    ...finding,
    at: locationKey(finding.at),
    related: finding.related.map(({ at, message }) => `${locationKey(at)} ${message}`),
    fixes: resolveFixes(analysis, finding),
  }));

/** What the process has learnt of documents and of the rules' silence hangs on its parses, and goes with them. */
function forgetParses() {
  const probe = cachedSyntax('a: b', 'kubectl');
  for (let round = 0; round < 20; round++) endParsingRound();
  expect(cachedSyntax('a: b', 'kubectl')).not.toBe(probe);
}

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
    forgetParses();
    const disk = (this.disk = { ...files });
    const reader = { read: (path) => memoryReader(disk).read(path), list: (path) => memoryReader(disk).list(path) };
    this.workspace = new Workspace(reader, { ...NO_ENVIRONMENT, remotes: [EXAMPLE_REPOSITORY] });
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
      if (isTyped && file in files) this.workspace.setBuffer(file, (this.buffers[file] = files[file]));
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

  /** Only at the end, since a fresh analysis takes away what the edits are to meet. */
  expectAllFresh() {
    for (const { files, findings } of this.states) {
      forgetParses();
      expect(findings).toEqual(shown(analyse(files, { base: this.base })));
      expect(findings.filter(({ at }) => at.startsWith('\0'))).toEqual([]);
    }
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

  // Many of these differ in one file and have their finding in another, about which the rule had been silent.
  it.each(ALL_RULES)('when the good example of $id turns bad, moves and is mended', ({ docs }) => {
    const bad = { ...docs.base, ...docs.bad } as Files;
    const good = { ...bad, ...docs.good } as Files;
    new History(good, docs.base).become(bad).become(movedDown(bad)).become(good).expectAllFresh();
  });
});

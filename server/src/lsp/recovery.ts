import type { Analysis } from '../analysis/analysis';
import type { Finding } from '../analysis/diagnostics/finding';
import { errorsOfFailures, type Health, healthOf, isCollapse, lastParsing } from '../analysis/ide/broken-text';
import { type Location, locationKey } from '../document/origin';
import { hunksBetween } from '../document/shift';
import { awaitingKeyOf, type TypedWord, typedWordOf } from '../document/typed-word';
import { RULES_BY_ID } from '../rules/index';
import { CONFIG_FILE } from '../workspace/config';
import type { Project } from './project';

/** The errors of the editor's text, where the project's analysis has an earlier one. */
interface Breakage {
  readonly analysis: Analysis;
  readonly findings: readonly Finding[];
}

/**
 * Keeps results steady while a document is broken. An edit that stops it from parsing or rendering is held back from the
 * workspace, and only the errors that it causes are added to what was shown before.
 */
export class Recovery {
  breakage: Breakage | undefined;
  /** The files of which the workspace has an earlier text. */
  held: readonly string[] = [];
  /** The editor's texts, last edited first. */
  private texts = new Map<string, string>();
  private readonly accepted = new Map<string, Health & { readonly text: string }>();
  private typed: (TypedWord & { readonly file: string }) | undefined;
  /** The key whose value is being typed. */
  private awaiting: Location | undefined;
  /** The file in which the last edit was one key. */
  private keyed: string | undefined;

  constructor(private readonly project: Project) {}

  /** A document was opened, edited or closed. */
  note(file: string, text: string | undefined): void {
    const before = this.texts.get(file);
    const isEdit = before !== undefined && text !== undefined;
    const [word, key] = isEdit ? [typedWordOf(before, text), awaitingKeyOf(before, text)] : [];
    this.typed = word && { ...word, file };
    this.awaiting = key && { ...key, file };
    this.keyed = isEdit && Math.abs(text.length - before.length) === 1 ? file : undefined;
    this.breakage = undefined;
    this.texts.delete(file);
    if (text === undefined) this.accepted.delete(file);
    else this.texts = new Map([[file, text], ...this.texts]);
    if (!this.accepted.has(file)) this.project.workspace.setBuffer(file, text);
  }

  /** Takes the word or line that was being typed as finished. Returns whether there was one. */
  finishWord(): boolean {
    const wasTyping = (this.typed ?? this.awaiting) !== undefined || (this.keyed !== undefined && this.held.length > 0);
    this.typed = this.awaiting = this.keyed = undefined;
    return wasTyping;
  }

  /** A word that is still being typed, such as the `n` of `nginx`, has no type yet, and its key is not blank. */
  isPremature({ rule, at }: Finding): boolean {
    const isUnfinished = [this.typed, this.awaiting].some((one) => one && locationKey(one) === locationKey(at));
    return isUnfinished && RULES_BY_ID.get(rule)?.judgesTypes === true;
  }

  /** Gives the workspace as much of the editor's texts as works. */
  *update(): Generator<void> {
    const { project, accepted, texts } = this;
    const edited = [...accepted].filter(([file, { text }]) => text !== texts.get(file));
    // An update that was cut short may have left a text on trial.
    for (const [file, { text }] of accepted) if (text === texts.get(file) || edited.length > 1) this.use(file, text);
    for (const [file, text] of texts) {
      const last = accepted.get(file);
      if (!last || last.text === text) continue;
      const isRead = last.isRead || file === CONFIG_FILE;
      this.use(file, isRead ? lastParsing(project.workspace.trial(file, text), file, last.text) : text);
      yield;
      yield* this.build(project.analysis);
      if (isCollapse(last, healthOf(project.analysis, file))) this.use(file, last.text);
    }
    yield* this.build(project.analysis);
    yield* this.explain();
    for (const file of texts.keys())
      accepted.set(file, { text: project.analysis.snapshot.text(file) ?? '', ...healthOf(project.analysis, file) });
  }

  /** Nothing is held back without an error that says why, but for a line that is still being typed. */
  private *explain(): Generator<void> {
    const { project, typed } = this;
    const { analysis } = project;
    const held = [...this.texts].filter(
      ([file, text]) => this.accepted.has(file) && analysis.snapshot.text(file) !== text,
    );
    this.held = held.map(([file]) => file);
    this.breakage = undefined;
    const bare = (text = ''): string => text.replace(/\s+/g, '');
    const isOnlyTyping = ([file, text]: [string, string]): boolean =>
      typed?.file === file &&
      typed.isAlone &&
      bare(analysis.snapshot.text(file)) === bare(text.slice(0, typed.start) + text.slice(typed.end));
    const broken = held.filter((one) => !isOnlyTyping(one));
    if (broken.length === 0) return;
    const actual = analysis.withTexts(broken);
    yield* this.build(actual);
    const findings = yield* errorsOfFailures(
      analysis,
      actual,
      broken.map(([file]) => file),
    );
    if (findings.length > 0) return void (this.breakage = { analysis: actual, findings });
    // Where the values are guessed, a template's failure is no finding.
    const isOneLine = ([file, text]: [string, string]): boolean => {
      const [hunk, other] = hunksBetween(analysis.snapshot.text(file) ?? '', text);
      return this.keyed === file && !other && hunk?.text.trim().includes('\n') === false;
    };
    if (broken.every(isOneLine)) return;
    for (const [file, text] of broken) this.use(file, text);
    this.held = this.held.filter((file) => !broken.some(([one]) => one === file));
    yield* this.build(project.analysis);
  }

  private use(file: string, text: string): void {
    const { workspace } = this.project;
    if (workspace.snapshot().inputs.buffers.get(file) !== text) workspace.setBuffer(file, text);
  }

  private *build({ model }: Analysis): Generator<void> {
    while (model.step()) yield;
  }
}

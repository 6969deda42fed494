import type { Location } from '../document/origin';
import type { TracedText } from '../document/traced-text';
import type { Mapping, Value } from '../document/value';
import type { ContentCache } from '../util/content-cache';
import type { Template } from './ast';
import type { Functions, TemplateFailure, MissingKey } from './data';

/** What a program that runs templates gives them. */
export interface Host {
  readonly functions: Functions;
  readonly templateNamed: (name: string) => Template | undefined;
  /** A template that is not found may exist somewhere that we cannot see. */
  readonly hasUnseenTemplates?: boolean;
  /** Told when such a template is called, which may change the data that it is given. */
  readonly onUnseenTemplate?: () => void;
  /** What a nil prints as. */
  readonly noValue?: string;
  /** Missing values may be supplied from somewhere that we cannot see, so a nil prints as unknown. */
  readonly isLenient?: boolean;
  /** `zero`, as in Helm, unless it is given. */
  readonly missingKey?: MissingKey;
  readonly maxSteps?: number;
  /** For patterns and `fromYaml`. Without it, they are cached for one rendering. */
  readonly cache?: ContentCache;
  /** The output goes only to `readDocuments` for Helm, which knows what to do about schemas that are left out. */
  readonly elidesSchemas?: boolean;
  /** Told of each key that the template looks up, with the output's length by then and the text that depends on it. */
  readonly onRead?: (map: Mapping, key: string, position: number, guards: Location) => void;
}

export interface RenderFailure {
  /** The operand that failed, or else its action. */
  readonly at: Location;
  readonly message: string;
  readonly isLimit: boolean;
  readonly detail?: TemplateFailure['detail'];
  /** The calls of `include` and `tpl` that led there, innermost first. */
  readonly callers: readonly Location[];
  /** The data that was read since text was last written, latest first. */
  readonly inputs: readonly Value[];
}

export interface Rendering {
  /** Empty if it failed. */
  readonly output: TracedText;
  readonly failure?: RenderFailure;
  /** The first failure that rests on an unknown condition or a missing value. The output is what it gives otherwise. */
  readonly possibleFailure?: RenderFailure;
}

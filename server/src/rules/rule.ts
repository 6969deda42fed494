import type { Catalog } from '../catalog/catalog';
import type { Component, VersionRanges } from '../catalog/version';
import type { FactKind, Versions } from '../catalog/versions';
import type { App, ChartUse, KubernetesObject, RenderUnit, RepositoryModel, Resource } from '../deployment/model';
import type { Location, Related } from '../document/origin';
import type { Snapshot } from '../workspace/snapshot';
import type { Fix } from './fix';

/**
 * A promise. `error`: it will be refused or cannot work. `warning`: it is accepted and silently does harm, or nothing.
 * `info`: advice on a manifest that works. `hint`: faded text.
 */
export type Severity = 'error' | 'warning' | 'info' | 'hint';

export type { Related };

/** The facts of a product that a claim takes to be complete and current. On a newer version than our data, it is hedged. */
export interface Basis {
  readonly component: Component;
  readonly facts: FactKind;
  /** Where they differ from the unit's, as a chart's own do. */
  readonly versions?: Versions;
}

export interface Problem {
  /** Where the person can fix it: a place in the thing that is checked, or in its Application. */
  readonly at: Location;
  /** The consequence and the way out, in a sentence or two. The analysis hides any secret that it quotes from `at` or `related`. */
  readonly message: string;
  /** Where it differs from the rule's. */
  readonly severity?: Severity;
  readonly related?: readonly Related[];
  /** Best first. */
  readonly fixes?: readonly Fix[];
  /** The versions in which it holds, where they differ from the rule's. */
  readonly inVersions?: VersionRanges;
  /** Where it differs from the rule's. */
  readonly restsOn?: Basis | 'nothing';
  /** The name of a chart that it is about, if the version in use came after those that were read. */
  readonly newerChart?: string;
  /** It rests on something being absent, which values that could not be read might supply. */
  readonly restsOnAbsence?: boolean;
  /** Only the admission webhook of External Secrets objects, so it is a note where the repository installs none. */
  readonly restsOnWebhook?: boolean;
  /** Of a removal: where the thing was. A check of such a path reports it, though `at` is elsewhere. */
  readonly formerFiles?: readonly string[];
  /** Problems of one rule with the same cause are one finding, with the other places as related locations. */
  readonly cause?: string;
  /** Findings that have it in common stay apart, so that each can be silenced, and the text report prints them as one. */
  readonly commonCause?: CommonCause;
}

/** One mistake that gives findings in several files or apps. */
export interface CommonCause {
  /** It stands for all their messages. */
  readonly message: string;
  /** The one place to edit, in a file that they are related to. */
  readonly at?: Location;
}

/** What is known of upstream, and which versions of it are in use. */
export interface Facts {
  readonly versions: Versions;
  readonly catalog: Catalog;
}

export interface RuleContext extends Facts {
  readonly snapshot: Snapshot;
  /** The repository at the revision that changes are judged against, if there is one. */
  readonly base?: RepositoryModel;
}

/** A tiny repository: text by path. */
export type Example = Readonly<Record<string, string>>;

/** Markdown, from which the rule's page is generated. The examples are run as tests. */
export interface RuleDocs {
  /** What it finds, in one line. */
  readonly summary: string;
  /** Why that hurts, and when the rule keeps quiet. */
  readonly why: string;
  /** Error messages of the real tools that it foresees, with `…` for what varies. `synclint explain` finds it by them. */
  readonly symptoms?: readonly string[];
  /** What the fixes change, if it has any. */
  readonly fix?: string;
  /** For a rule that judges changes: the repository before them. `bad` and `good` are then laid over it. */
  readonly base?: Example;
  /** A repository that gets this finding. */
  readonly bad: Example;
  /** The files that differ in one that does not. */
  readonly good: Example;
  readonly references?: readonly string[];
}

export interface Rule {
  /** The rule's family, a slash and its file's name. */
  readonly id: string;
  /** The most serious severity that it gives. */
  readonly severity: Severity;
  readonly docs: RuleDocs;
  /** With a version unknown, a finding is a warning that names the range if that covers most minors, and else dropped. */
  readonly inVersions?: VersionRanges;
  /** Left out where no newer version could make a finding untrue: a missing file, a name used twice. */
  readonly restsOn?: Basis;
  /** It judges changes, so it runs only with a base revision. */
  readonly needsBase?: boolean;
  /** It does not run in a repository that only Flux deploys. */
  readonly needsArgoCd?: boolean;
  /** With no version known, its errors hold whatever other files say, so they are shown before those are read. */
  readonly isContextFree?: boolean;
  /** Any YAML parser reports the same, so it gives way to another YAML language server. */
  readonly isParserCheck?: boolean;
  /** It judges a value's type, which the editor does not do for a value that is still being typed. */
  readonly judgesTypes?: boolean;
  /** The resource types that it is for (`apps/Deployment`, `Secret`, `longhorn.io/*`); all if omitted. */
  readonly types?: readonly string[];
  /** A check of one manifest by itself, which its type keeps from the surroundings. */
  readonly checkManifest?: (manifest: KubernetesObject, context: Facts) => Iterable<Problem>;
  /** A check of a resource among others. Ask the manifest first: a run that finds nothing by that alone is cached by content, and so must not rest on an origin. */
  readonly checkResource?: (resource: Resource, context: RuleContext) => Iterable<Problem>;
  /** Called for each Application, hand-written or generated. This and the next two are cached as `checkResource` is. */
  readonly checkApp?: (app: App, context: RuleContext) => Iterable<Problem>;
  readonly checkChart?: (chart: ChartUse, context: RuleContext) => Iterable<Problem>;
  readonly checkUnit?: (unit: RenderUnit, context: RuleContext) => Iterable<Problem>;
}

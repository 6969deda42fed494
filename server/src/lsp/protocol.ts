import type { Location } from 'vscode-languageserver';

// What the server offers beyond LSP. The client imports this file and nothing else of the server.

/** The `synclint` section of the client's configuration, also taken as `initializationOptions`. */
export interface Settings {
  /** The Git revision that changes are judged against; empty for none. */
  readonly baseRevision: string;
  readonly chartFolders: readonly string[];
  /** Checkouts of other repositories, besides the window's own folders. */
  readonly repositories: readonly string[];
  readonly codeLens: boolean;
  readonly diagnostics: 'workspace' | 'openFiles';
  /** Another server reports the syntax errors of open YAML files. */
  readonly besideYamlServer: boolean;
  /** If not, no program is run, and no folder outside the root is read but the download cache. */
  readonly trusted: boolean;
  /** The client shows URIs of `RENDERED_SCHEME` and `OUTSIDE_SCHEME`. */
  readonly showsRendered: boolean;
}

export const RENDERED_SCHEME = 'synclint-rendered';
/** For reading a file that is not in the working tree, such as one of a downloaded chart. */
export const OUTSIDE_SCHEME = 'synclint-outside';

/** The server's commands, for `workspace/executeCommand`. */
export const COMMANDS = {
  show: 'synclint.server.show',
  showChange: 'synclint.server.showChange',
  applyFix: 'synclint.server.applyFix',
  fixRule: 'synclint.server.fixRule',
  fetch: 'synclint.server.fetch',
  setVersion: 'synclint.server.setVersion',
} as const;

/** In place of a version, for `COMMANDS.setVersion`: go by what the repository shows. */
export const DETECTED = 'detected';

/** A command of a client that `showsRendered`: it lets the user choose among `Choice`s, and opens that one. */
export const CHOOSE = 'synclint.choosePlace';
export interface Choice {
  readonly label: string;
  readonly description: string;
  readonly target: { readonly uri: string; readonly range?: Location['range'] };
}

/** A notification: the findings of every root are up to date. */
export const ANALYSED = 'synclint/analysed';
export interface Analysed {
  /** The workspace has something of Argo CD, Longhorn or External Secrets. */
  readonly isRelevant: boolean;
  /** Open files with an error, which the views show as they were before it. */
  readonly broken: readonly string[];
}

/** A request: from `{ parent?: string, onlyChanges?: boolean }` to the nodes below that one in the sync plan. */
export const PLAN = 'synclint/plan';
export interface PlanNode {
  readonly id: string;
  readonly kind: 'root' | 'profile' | 'app' | 'step' | 'resource' | 'doubt' | 'remedy' | 'download';
  readonly label: string;
  readonly description: string;
  readonly errors: number;
  readonly warnings: number;
  readonly hasChildren: boolean;
  readonly location?: Location;
  /** More than fits in the row. */
  readonly detail?: string;
  /** For an app, or a resource that a chart makes: the app's own values. */
  readonly values?: Location;
  /** For an app: the URI of its manifests. */
  readonly rendered?: string;
  /** For a download: the arguments of `COMMANDS.fetch`. */
  readonly download?: unknown[];
  /** How it differs from the base revision. */
  readonly change?: 'added' | 'changed' | 'removed' | 'harmed';
  readonly diff?: ManifestDiff;
}

/** A command of a client that `showsRendered`: it lets the user choose among `ManifestDiff`s, and opens that one. */
export const SHOW_DIFF = 'synclint.showDiff';
export interface ManifestDiff {
  readonly label: string;
  /** URIs of `RENDERED_SCHEME`. */
  readonly before: string;
  readonly after: string;
}

/** A request: from `{ uri }`, a URI of `RENDERED_SCHEME` or `OUTSIDE_SCHEME`, to its text. */
export const RENDER = 'synclint/render';

/** A request: to the repositories that have something of Argo CD, Longhorn or External Secrets. */
export const REPOSITORIES = 'synclint/repositories';
export interface Repository {
  /** Its URI. */
  readonly root: string;
  /** As much of the end of its path as tells it from the others. */
  readonly name: string;
}

/**
 * A request: from `{ uri?: string }`, any file, root or rendered app, to the versions that it will meet. For anything
 * else, those of the only repository, or `null`.
 */
export const STATUS = 'synclint/status';
export interface Status extends Repository {
  readonly components: readonly {
    readonly id: string;
    readonly name: string;
    readonly found: readonly { readonly version: string; readonly evidence: string; readonly place: string }[];
    /** The configuration names it. */
    readonly isStated: boolean;
    /** Newest first. */
    readonly supported: readonly string[];
  }[];
}

/** A request: from `{ component, version }` to why that version cannot be set, or `null`. */
export const VERSION_PROBLEM = 'synclint/versionProblem';

/** A request: to every rule, with the URI of its page. */
export const RULES = 'synclint/rules';
export interface RuleEntry {
  readonly id: string;
  readonly summary: string;
  readonly page: string;
}

import { COMPONENTS, parseVersion, whyImpossible } from '../catalog/version';
import type { VersionSource } from '../catalog/versions';
import { at, entriesAt, itemsAt, rawTextAt, spellingAt } from '../document/access';
import type { Location } from '../document/origin';
import type { ReadProblem } from '../document/read';
import { plainReason, syntaxCauseAt } from '../document/syntax-causes';
import { mapChildren } from '../document/update';
import { scalar, type Value } from '../document/value';
import { FOLDER_GLOB, matchesGlob } from '../util/glob';
import { CONFIG_SCHEMA, type ConfigProblem, schemaProblemsOf } from './config-schema';
import { documentsOf } from './documents';
import { foldersAbove, resolvePath } from './paths';
import { query, type Snapshot } from './snapshot';

export const CONFIG_FILE = '.synclint.yaml';
export type RuleLevel = 'off' | 'hint' | 'info' | 'warning' | 'error';
export const RULE_LEVELS = CONFIG_SCHEMA.properties.rules.additionalProperties.enum as readonly RuleLevel[];

/** The description of each top-level key. */
export const CONFIG_KEYS = Object.fromEntries(
  Object.entries(CONFIG_SCHEMA.properties).map(([key, { description }]) => [key, description]),
) as Readonly<Record<keyof typeof CONFIG_SCHEMA.properties, string>>;

/** An entry point: a file, a plain folder, a kustomization or a chart. */
export interface Root {
  readonly path: string;
  readonly valueFiles: readonly string[];
}

export interface Config {
  readonly versions: readonly VersionSource[];
  /** The versions of single clusters, by name or server. */
  readonly clusters: ReadonlyMap<string, readonly VersionSource[]>;
  /** The tool that each config management plugin amounts to; `*` stands for any other. */
  readonly plugins: ReadonlyMap<string, 'helm' | 'kustomize'>;
  readonly rules: ReadonlyMap<string, { readonly level: RuleLevel; readonly at: Location }>;
  readonly exclude: readonly string[];
  readonly vendored: readonly string[];
  readonly repositories: readonly string[];
  readonly roots: readonly Root[] | undefined;
  readonly problems: readonly ConfigProblem[];
}

const config = query((snapshot): Config => {
  const [document] = documentsOf(snapshot, CONFIG_FILE) ?? [];
  const root = document?.value && withOffAsText(document.value);
  const problems = root ? schemaProblemsOf(root) : document?.problem ? [unreadable(snapshot, document.problem)] : [];
  // The editor goes on with whatever is valid.
  return {
    versions: versionsIn(root, problems),
    clusters: new Map(entriesAt(root, 'clusters').map(({ key, value }) => [key, versionsIn(value, problems)])),
    plugins: new Map(
      entriesAt(root, 'plugins').flatMap(({ key, value }) => {
        const tool = rawTextAt(value);
        return tool === 'helm' || tool === 'kustomize' ? [[key, tool] as const] : [];
      }),
    ),
    rules: new Map(
      entriesAt(root, 'rules').flatMap(({ key, keyOrigin, value }) => {
        const level = RULE_LEVELS.find((known) => known === rawTextAt(value));
        return level ? [[key, { level, at: keyOrigin }] as const] : [];
      }),
    ),
    exclude: stringsAt(root, 'exclude'),
    vendored: stringsAt(root, 'vendored'),
    repositories: stringsAt(root, 'repositories'),
    roots: at(root, 'roots') && itemsAt(root, 'roots').flatMap((item) => rootOf(snapshot, item, problems) ?? []),
    problems: problems.sort((a, b) => a.at.start - b.at.start),
  };
});

function unreadable(snapshot: Snapshot, problem: ReadProblem): ConfigProblem {
  if (problem.cause !== 'syntax') return problem;
  const cause = syntaxCauseAt(snapshot.text(CONFIG_FILE) ?? '', problem.at.start);
  return {
    at: cause ? { file: CONFIG_FILE, start: cause.start, end: cause.end } : problem.at,
    message: `The configuration is not valid YAML: ${cause?.reason ?? plainReason(problem.message)}`,
  };
}

export function configOf(snapshot: Snapshot): Config {
  return snapshot.ask(config, '');
}

/** Whether a path, or a folder above it, fits one of the globs. */
export function isListed(path: string, globs: readonly string[]): boolean {
  if (globs.length === 0) return false;
  const paths = [path, ...foldersAbove(path)];
  return globs.some((glob) => paths.some((one) => matchesGlob(glob.replace(/^\.?\/|\/$/g, ''), one, FOLDER_GLOB)));
}

/** An unquoted `off` is a boolean to Kubernetes, and a rule's level here. */
function withOffAsText(value: Value): Value {
  return value.kind === 'scalar' && value.spelling === 'off'
    ? scalar('off', value.origin)
    : mapChildren(value, withOffAsText);
}

function stringsAt(parent: Value | undefined, key: string): string[] {
  return itemsAt(parent, key).flatMap((item) => rawTextAt(item) ?? []);
}

function versionsIn(root: Value | undefined, problems: ConfigProblem[]): VersionSource[] {
  return COMPONENTS.flatMap((component) => {
    const value = at(root, 'versions', component);
    if (value?.kind !== 'scalar' || typeof value.value === 'boolean') return [];
    const version = parseVersion(spellingAt(value) ?? '');
    const message = version
      ? whyImpossible(component, version)
      : `versions.${component} must be a version such as "1.9" or "1.9.2"`;
    if (message !== undefined) problems.push({ at: value.origin, message });
    else if (version) return { component, version, at: value.origin, evidence: CONFIG_FILE };
    return [];
  });
}

function rootOf(snapshot: Snapshot, item: Value, problems: ConfigProblem[]): Root | undefined {
  const existing = (folder: string, name: string, message: string): string[] => {
    const path = resolvePath(folder, name);
    if (path !== undefined && snapshot.kindOf(path)) return [path];
    problems.push({ at: item.origin, message });
    return [];
  };
  const written = rawTextAt(item) ?? rawTextAt(item, 'path');
  if (written === undefined) return undefined;
  const [path] = existing('', written, 'A root needs the path of a file or folder in this repository');
  if (path === undefined) return undefined;
  const names = stringsAt(item, 'valueFiles');
  return { path, valueFiles: names.flatMap((name) => existing(path, name, `There is no ${name} in ${written}`)) };
}

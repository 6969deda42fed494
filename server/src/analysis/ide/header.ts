import { groupsOf, isKnownKind, kindsOf, servedVersions } from '../../catalog/schemas';
import { COMPONENTS } from '../../catalog/version';
import { crdsByType, versionsServedBy } from '../../deployment/custom-kinds';
import { discoveryOf } from '../../deployment/discovery';
import { isKustomizationFile } from '../../deployment/kustomize/kustomization';
import { HEADER_KEYS } from '../../deployment/missing-header';
import { lineEndOf, lineStartOf } from '../../document/lines';
import type { Location } from '../../document/origin';
import type { Analysis } from '../analysis';
import type { Completion } from './providers/provider';

// Without `apiVersion` and `kind` a document is no resource yet, so these go by its text.

/** The document at a place, without the text of that place. */
export function documentAround(text: string, { start, end }: Pick<Location, 'start' | 'end'>): string {
  return (
    (text
      .slice(0, start)
      .split(/^---.*/m)
      .at(-1) ?? '') + (text.slice(end).split(/^---/m)[0] ?? '')
  );
}

const fieldOf = (document: string, key: string): string | undefined =>
  new RegExp(`^${key}:[ \\t]*["']?([\\w./-]*)`, 'm').exec(document)?.[1];

const isForManifests = ({ snapshot }: Analysis, file: string): boolean =>
  !isKustomizationFile(file) && !/(?:^|\/)Chart\.yaml$/.test(file) && discoveryOf(snapshot).files.length > 0;

/** In a template, an action may write it. */
const lacksOnlyMetadata = (file: string, document: string): boolean =>
  HEADER_KEYS.every((key) => (fieldOf(document, key) === undefined) === (key === 'metadata')) &&
  !isKustomizationFile(file) &&
  !/^\s*\{\{/m.test(document);

/** Argo CD skips a manifest without `metadata`, so one that is being written gets a name, below all its text. */
export function withMetadata(file: string, text: string, offset: number, name: string): string {
  if (!lacksOnlyMetadata(file, documentAround(text, { start: offset, end: offset }))) return text;
  const end = offset + text.slice(offset).search(/^---|$(?![^])/m);
  return `${text.slice(0, end)}\nmetadata: { name: ${name} }\n${text.slice(end)}`;
}

export function headerKeys(analysis: Analysis, text: string, replaces: Location, hasColon: boolean): Completion[] {
  const document = documentAround(text, replaces);
  if (lacksOnlyMetadata(replaces.file, document))
    return [{ label: 'metadata', kind: 'key', replaces, text: hasColon ? 'metadata' : 'metadata:\n  ' }];
  const missing = ['apiVersion', 'kind'].filter((key) => fieldOf(document, key) === undefined);
  const isManifest =
    missing.length === 1 || !/^\s*[^\s#:]/m.test(document) || fieldOf(document, 'metadata') !== undefined;
  if (!isManifest || !isForManifests(analysis, replaces.file)) return [];
  return missing.map((label) => ({ label, kind: 'key', replaces, text: hasColon ? label : `${label}: ` }));
}

/** `undefined` unless the cursor is in the value of a document's `apiVersion` or `kind`. */
export function headerValues(analysis: Analysis, file: string, text: string, offset: number): Completion[] | undefined {
  const line = { start: lineStartOf(text, offset), end: lineEndOf(text, offset) };
  const [, key, typed = ''] = /^(apiVersion|kind): +["']?([\w./-]*)$/.exec(text.slice(line.start, offset)) ?? [];
  if (key === undefined || !isForManifests(analysis, file)) return undefined;
  const [own, other] = key === 'kind' ? (['kind', 'apiVersion'] as const) : (['apiVersion', 'kind'] as const);
  const given = fieldOf(documentAround(text, line), other);
  const all = typesIn(analysis, file);
  const fitting = all.filter((type) => !given || type[other] === given);
  const rest = /^[\w./-]*/.exec(text.slice(offset, line.end))?.[0] ?? '';
  const replaces = { file, start: offset - typed.length, end: offset + rest.length };
  return [...new Set(fitting.map((type) => type[own]))].map((label) => ({
    label,
    kind: 'value',
    replaces,
    text: label,
  }));
}

interface ObjectType {
  readonly apiVersion: string;
  readonly kind: string;
}

/** What the versions in use serve, what the repository's CRDs define, and what else it uses in other files. */
function typesIn(analysis: Analysis, file: string): ObjectType[] {
  const { model } = analysis;
  const { versions } = analysis.unitsConcerning(file)[0] ?? model;
  const served = COMPONENTS.flatMap((component) => {
    const version = versions.candidates(component).at(-1);
    return groupsOf(component).flatMap((group) =>
      kindsOf(group).flatMap((kind) =>
        (version ? servedVersions(group, kind, version) : []).map((name) => ({
          apiVersion: group ? `${group}/${name}` : name,
          kind,
        })),
      ),
    );
  });
  const defined = [...crdsByType(model)].flatMap(([type, crds]) => {
    const [group, kind = ''] = type.split('/');
    const names = isKnownKind(group ?? '', kind) ? [] : crds.flatMap((crd) => versionsServedBy(crd) ?? []);
    return names.map((name) => ({ apiVersion: `${group}/${name}`, kind }));
  });
  const known = new Set(served.map(({ kind }) => kind));
  const used = model.units
    .flatMap(({ resources }) => resources)
    .filter((one) => one.file !== file && !known.has(one.kind));
  return [...served, ...[...defined, ...used].filter(({ apiVersion, kind }) => /^[\w./-]+$/.test(apiVersion + kind))];
}

import { isKustomizationFile } from '../../deployment/kustomize/kustomization';
import { APPLICATION_SET } from '../../deployment/kinds';
import { type ChartUse, isApp, type RenderUnit, type Resource } from '../../deployment/model';
import { at, itemsAt, rawTextAt, select } from '../../document/access';
import { withAnyOrigins } from '../../document/content-id';
import { emitYaml } from '../../document/emit';
import { type Location, locationKey } from '../../document/origin';
import { UNKNOWN_MARK, type Value } from '../../document/value';
import { memoize } from '../../util/memoize';
import { documentsOf } from '../../workspace/documents';
import { nameOf } from '../../workspace/paths';
import { decoded } from './generated';
import { secretsInString } from './in-text';
import { searchOfScalars, textOfScalar } from './in-values';
import { kindOfKey } from './keys';
import { valuesPrintedIntoSecrets } from './printed-values';
import { isSecret, topZone } from './zone';

/** A secret as it is deployed. */
export interface SecretValue {
  readonly text: string;
  readonly key: string;
  /** It is a line of a longer secret, or what stands between the actions of a template. */
  readonly isPart?: boolean;
  /** Where it was written, if all of that value is secret. */
  readonly origin?: Location;
}

/** What reaches the secret places of a unit. */
export interface Flow {
  readonly values: readonly SecretValue[];
  /** Dotted paths of Helm values. They also stand for what is overridden, repeated, switched off or cannot be parsed. */
  readonly paths: readonly string[];
  /** The names of its objects, which stay readable even if a Secret repeats them. */
  readonly names: readonly string[];
}

/** A shorter value could be found within a secret by chance. */
export const MIN_TRACED_LENGTH = 6;
/** Dashboards and scripts are searched only when they are printed. */
const MAX_SEARCHED_LENGTH = 2000;
const TEMPLATE_SOURCES = ['spec.target', 'spec.externalSecretSpec.target', 'spec'].map(
  (path) => `${path}.template.templateFrom.*.configMap.name`,
);
const LIST_ELEMENTS = ['', '.*', '.*.generators.*.list'].map((step) => `spec.generators.*${step}.elements`);
/** An ApplicationSet that can hand its parameters to a chart, a patch or a plugin. */
export const PASSES_VALUES = /\b(?:values|valuesObject|parameters|patch|plugin):[^]*\{\{/;

const secretValuesIn = searchOfScalars((scalar, zone): SecretValue[] => {
  const text = textOfScalar(scalar);
  const origin = isSecret(zone) || zone.level === 'pairs' ? scalar.origin : undefined;
  if (!isSecret(zone) && text.length > MAX_SEARCHED_LENGTH) return [];
  const found = secretsInString(text, zone).map(({ start, end, key }): SecretValue => ({
    text: text.slice(start, end),
    key,
    origin,
    isPart: isSecret(zone) && end - start < text.trim().length,
  }));
  const plain = zone.level === 'secret' && /^[\w+/]+=*$/.test(text) ? decoded(text) : '';
  return plain ? [...found, { text: plain.trim(), key: zone.key }] : found;
});

/** The first search makes no origins, and the second passes over all that it found empty. */
const secretValuesOf = memoize((value: Value) =>
  secretValuesIn(withAnyOrigins(value), topZone()).length > 0 ? secretValuesIn(value, topZone()) : [],
);

/** The variables of a generated ConfigMap may share one origin, that of their env file. */
function secretValuesOfResource({ type, file, value }: Resource): SecretValue[] {
  const isGenerated = type === 'ConfigMap' && isKustomizationFile(nameOf(file));
  return secretValuesOf(value).map((one) => (isGenerated ? { ...one, origin: undefined } : one));
}

export const flowOf = memoize((unit: RenderUnit): Flow => {
  const resources = unit.resources.flatMap((one) => [one, ...one.generated]);
  const kustomizations = kustomizationsIn(unit);
  const written = kustomizations.flatMap(secretValuesOf);
  const places = new Set(written.map(({ origin }) => origin && locationKey(origin)));
  const deployed = [
    ...written,
    // A literal that was taken for a path is respelt as one.
    ...unit.missing.flatMap(({ path, at }) => (places.has(locationKey(at)) ? { text: path, key: '' } : [])),
    ...resources.flatMap(secretValuesOfResource),
    ...[...templatesIn(resources), ...replacementSourcesIn(kustomizations, unit)].flatMap((data) =>
      secretValuesIn(data, { ...topZone(), level: 'secret' }),
    ),
  ];
  const allText = deployed.map(({ text }) => text).join('\0');
  const templates = unit.charts.length > 0 ? [...unit.files].filter((file) => file.includes('templates/')) : [];
  const printed = new Set(valuesPrintedIntoSecrets(unit.tree.model.snapshot, templates));
  const paths: string[] = [];
  const given = unit.charts.flatMap((chart) => {
    const own = chart.rendered ? [...printed, ...pathsWithin(chart.value, allText)] : [];
    for (const prefix of prefixesOf(chart)) for (const path of own) paths.push(prefix + path);
    return own.length === 0 ? secretValuesOf(chart.value) : secretValuesIn(chart.value, topZone(new Set(own)));
  });
  const names = [...resources, ...(isApp(unit) ? [unit] : [])].flatMap(({ name, namespace }) => [name, namespace]);
  const generators = isApp(unit) && allText !== '' && at(unit.resource.generatedBy?.value, 'spec', 'generators');
  const parameters = [
    ...(generators ? parametersIn(generators, topZone()).filter(({ text }) => allText.includes(text.trim())) : []),
    ...unit.resources.flatMap(lostParametersOf),
  ].filter(({ text }) => !names.includes(text));
  return { values: [...deployed, ...given, ...parameters], paths, names: names.filter((name) => name !== undefined) };
});

/** The data of the ConfigMaps that External Secrets takes templates from. */
function templatesIn(resources: readonly Resource[]): Value[] {
  const names = new Set(
    resources
      .filter(({ group }) => group === 'external-secrets.io')
      .flatMap(({ value }) => TEMPLATE_SOURCES.flatMap((pattern) => select(value, pattern)))
      .map(({ value }) => rawTextAt(value)),
  );
  return resources.flatMap(
    ({ type, name, value }) => (type === 'ConfigMap' && names.has(name) && at(value, 'data')) || [],
  );
}

function kustomizationsIn({ files, tree }: RenderUnit): Value[] {
  return [...files]
    .filter((file) => isKustomizationFile(nameOf(file)))
    .flatMap((file) => documentsOf(tree.model.snapshot, file, 'kustomize')?.[0]?.value ?? []);
}

/** The fields that a kustomization copies into a Secret, which rendering leaves unknown there. */
function replacementSourcesIn(kustomizations: readonly Value[], { resources }: RenderUnit): Value[] {
  return kustomizations
    .flatMap((kustomization) => itemsAt(kustomization, 'replacements'))
    .filter((one) => select(one, 'targets.*.select.kind').some(({ value }) => rawTextAt(value) === 'Secret'))
    .flatMap((one) => {
      const [kind, name = '', field] = ['kind', 'name', 'fieldPath'].map((key) => rawTextAt(one, 'source', key));
      // Prefixes and hashes are added to the name later.
      const sources = resources.filter((other) => other.kind === kind && other.name?.includes(name));
      return sources.flatMap(({ value }) => (field && at(value, ...field.split('.'))) || []);
    });
}

/** A dependency's values are written in its own files, and under its key in those of its parents. */
function prefixesOf({ parent }: ChartUse): string[] {
  return parent ? ['', ...prefixesOf(parent.chart).map((prefix) => `${prefix}${parent.key}.`)] : [''];
}

/** An origin names only one of the values that a string was built from, so the others are found by their text. */
function pathsWithin(value: Value, secrets: string, path = ''): string[] {
  if (secrets === '' || value.kind !== 'map') return [];
  return [...value.entries.values()].flatMap(({ key, value: child }) => {
    if (child.kind !== 'scalar') return pathsWithin(child, secrets, `${path}${key}.`);
    const text = String(child.value).trim();
    return isTraceable(key, text) && secrets.includes(text) ? path + key : [];
  });
}

/** The same for the parameters of an ApplicationSet's generators. */
const parametersIn = searchOfScalars((scalar, { key }): SecretValue[] =>
  isTraceable(key, textOfScalar(scalar)) ? [{ text: textOfScalar(scalar), key, origin: scalar.origin }] : [],
);

/** Those of a set's list that a broken template kept from its apps, where they may have become secrets. */
function lostParametersOf({ type, value, generated }: Resource): SecretValue[] {
  const elements = type === APPLICATION_SET ? LIST_ELEMENTS.flatMap((pattern) => select(value, pattern)) : [];
  if (elements.length === 0 || !PASSES_VALUES.test(emitYaml(value).text)) return [];
  const made = generated.map((app) => emitYaml(app.value).text).join('');
  if (made !== '' && ![UNKNOWN_MARK, '{{', '<no value>'].some((mark) => made.includes(mark))) return [];
  return elements.flatMap((one) => parametersIn(one.value, topZone())).filter(({ text }) => !made.includes(text));
}

function isTraceable(key: string, text: string): boolean {
  return text.trim().length >= MIN_TRACED_LENGTH && kindOfKey(key) === 'other';
}

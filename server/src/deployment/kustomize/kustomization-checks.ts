import {
  CONFIGURATION_SHAPE,
  KUSTOMIZATION_SHAPE,
  KUSTOMIZATION_VERSIONS,
} from '../../catalog/tool-files/kustomization';
import { type Mismatch, mismatchesIn, withFieldNames } from '../../catalog/tool-files/shape';
import {
  at,
  entriesAt,
  formatPath,
  headOf,
  isAbsent,
  isPresent,
  itemsAt,
  keyOriginAt,
  rawTextAt,
  select,
  textAt,
  textOr,
} from '../../document/access';
import { fileStart } from '../../document/origin';
import type { YamlDocument } from '../../document/read';
import { isNull, mapping, type Value } from '../../document/value';
import { didYouMean } from '../../util/spelling';
import { asGoReads } from '../../workspace/documents';
import { folderOf, nameOf } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { type FailureDetails, suggesting, wrongType } from '../failure';
import { kustomizationFilesIn } from './kustomization';

const isBlank = (root: Value, ...path: string[]): boolean =>
  isAbsent(root, ...path) || rawTextAt(root, ...path)?.trim() === '';

/** What kustomize refuses in a kustomization before it opens any other file. */
export function kustomizationFailures(
  file: string,
  document: YamlDocument | undefined,
  snapshot: Snapshot,
  isAddedTo = false,
): FailureDetails[] {
  const written = document ? asGoReads(snapshot, document) : mapping([], fileStart(file));
  if (!written) return [];
  const other = kustomizationFilesIn(snapshot, folderOf(file)).find(
    (one) => one !== file && snapshot.kindOf(one) === 'file',
  );
  if (other)
    return [
      {
        at: headOf(written) ?? fileStart(file),
        problem: `its folder has ${nameOf(other)} too`,
        error: 'Found multiple kustomization files under',
        advice: 'Keep one.',
        related: [{ at: fileStart(other), message: 'The other one' }],
      },
    ];
  const value = withFieldNames(KUSTOMIZATION_SHAPE, written);
  const undecodable = [...mismatchesIn(KUSTOMIZATION_SHAPE, value)].map(describeMismatch);
  if (undecodable.length > 0 || value.kind !== 'map' || value.open) return undecodable;
  if (!isAddedTo && entriesAt(value).every((one) => ['apiVersion', 'kind'].includes(one.key) || isNull(one.value)))
    return [
      {
        at: headOf(written) ?? fileStart(file),
        problem: 'it lists nothing',
        error: 'kustomization.yaml is empty',
        since: '2.8',
        advice: document?.problem
          ? 'Its first line is indented more than the next.'
          : 'If that is meant, write resources: [].',
      },
    ];
  return [...typeFailures(value), ...patchFailures(value), ...entryFailures(value)];
}

function describeMismatch(mismatch: Mismatch): FailureDetails {
  const { path, shape, value, unknown } = mismatch;
  if (unknown) {
    const fields = Object.keys(shape.fields ?? {}).filter((name) => isAbsent(value, name));
    return {
      at: unknown.keyOrigin,
      problem: `${formatPath(path) || 'a kustomization'} has no field ${unknown.key}`,
      error: `invalid Kustomization: json: unknown field "${unknown.key}"`,
      ...suggesting(didYouMean(unknown.key, fields)),
    };
  }
  const failure = wrongType(mismatch, 'Kustomization');
  const described = { ...failure, error: `invalid Kustomization: ${failure.error}` };
  if (value.kind !== 'scalar' || path.includes('literals')) return described;
  if (shape.type === 'string') {
    const correction = { text: `"${value.spelling ?? String(value.value)}"`, isSafe: true };
    return { ...described, advice: 'Quote it.', correction };
  }
  if (path.length !== 2 || path[0] !== 'patches') return described;
  const correction = value.origin.layout === 'block' ? { text: `path: ${value.value}`, isSafe: true } : undefined;
  return { ...described, advice: 'Since kustomize 5, a file is named with path.', correction, since: '2.7' };
}

/** What kustomize refuses in a file that `configurations` names. */
export function configurationFailures(configuration: Value | undefined): FailureDetails[] {
  return (configuration ? [...mismatchesIn(CONFIGURATION_SHAPE, configuration)] : []).flatMap((mismatch) => {
    const { unknown, shape, value } = mismatch;
    if (!unknown)
      return shape.type === 'string' && value.kind === 'scalar' ? [] : wrongType(mismatch, 'TransformerConfig');
    return {
      at: unknown.keyOrigin,
      problem: `a configuration has no field ${unknown.key} here`,
      error: `json: unknown field "${unknown.key}"`,
      ...suggesting(didYouMean(unknown.key, Object.keys(shape.fields ?? {}))),
    };
  });
}

function* typeFailures(root: Value): Generator<FailureDetails> {
  const [kind, version] = [at(root, 'kind'), at(root, 'apiVersion')];
  const name = isBlank(root, 'kind') ? 'Kustomization' : textAt(kind);
  const wanted = Object.entries(KUSTOMIZATION_VERSIONS).find(([known]) => known === name)?.[1];
  if (kind && name && !wanted) {
    const meant = didYouMean(name, Object.keys(KUSTOMIZATION_VERSIONS));
    yield {
      at: kind.origin,
      problem: 'its kind is wrong',
      error: 'kind should be Kustomization or Component',
      ...suggesting(meant),
    };
  }
  if (version && wanted && textAt(version) && textAt(version) !== wanted)
    yield {
      at: version.origin,
      problem: 'its apiVersion is wrong',
      error: `apiVersion for ${name} should be ${wanted}`,
      correction: { text: wanted },
    };
}

function* patchFailures(root: Value): Generator<FailureDetails> {
  for (const field of ['patches', 'patchesJson6902']) {
    for (const entry of itemsAt(root, field)) {
      const at = headOf(entry) ?? entry.origin;
      const given = ['path', 'patch'].filter((key) => !isBlank(entry, key));
      if (given.length === 0)
        yield { at, problem: 'this entry holds no patch', error: 'must specify one of patch and path' };
      else if (given.length === 2 && entry.kind === 'map')
        yield { at, problem: 'this entry holds two patches', error: "patch and path can't be set at the same time" };
      else if (field === 'patchesJson6902' && isBlank(entry, 'target', 'name'))
        yield { at, problem: 'this patch has no target.name', error: 'must specify the target name' };
    }
  }
}

/** What kustomize refuses in the kustomization that it is run on, and may pass over in a base. */
export function* topFailures(root: Value | undefined): Generator<FailureDetails> {
  const order = at(root, 'sortOptions', 'order');
  if (order && !['fifo', 'legacy', undefined].includes(textAt(order)))
    yield {
      at: order.origin,
      problem: 'the order is none of its choices',
      error: "the field 'sortOptions.order' must be one of [fifo, legacy]",
    };
  if (root && textAt(order) === 'fifo' && isPresent(root, 'sortOptions', 'legacySortOptions'))
    yield {
      at: keyOriginAt(root, 'sortOptions', 'legacySortOptions'),
      problem: 'these options need order: legacy',
      error: "the field 'sortOptions.legacySortOptions' is set but the selected sort order is 'fifo'",
    };
  const version = at(root, 'openapi', 'version');
  if (version && !['v1.21.2', '', undefined].includes(textAt(version)))
    yield {
      at: version.origin,
      problem: 'kustomize has only the schema of v1.21.2',
      error: 'the specified OpenAPI version is not built in',
      advice: 'Give another as a file, with path.',
    };
}

function* entryFailures(root: Value): Generator<FailureDetails> {
  for (const { value } of ['configMapGenerator.*', 'secretGenerator.*'].flatMap((pattern) => select(root, pattern))) {
    if (isBlank(value, 'name'))
      yield {
        at: headOf(value) ?? value.origin,
        problem: 'this generator has no name',
        error: 'a configmap must have a name',
      };
    for (const literal of itemsAt(value, 'literals'))
      if (isNull(literal) || /^(?:=|[^=]*$)/.test(textAt(literal) ?? 'a='))
        yield {
          at: literal.origin,
          problem: 'a literal must be KEY=value',
          error: 'invalid literal source, expected key=value',
        };
  }
  for (const chart of itemsAt(root, 'helmCharts')) {
    const place = headOf(chart) ?? chart.origin;
    if (isBlank(chart, 'name'))
      yield { at: place, problem: 'this chart has no name', error: 'chart name cannot be empty' };
    if (!['merge', 'override', 'replace', '', undefined].includes(textOr('', chart, 'valuesMerge')))
      yield {
        at: at(chart, 'valuesMerge')?.origin ?? place,
        problem: 'valuesMerge is none of its choices',
        error: 'valuesMerge must be one of [merge override replace]',
      };
  }
}

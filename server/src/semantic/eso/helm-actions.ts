import { chartOfTemplate } from '../../deployment/entry-point';
import type { ChartUse, Resource } from '../../deployment/model';
import { entryAt, walk } from '../../document/access';
import { indentOf, lineAt, lineStartOf, nextLineOf } from '../../document/lines';
import type { Location } from '../../document/origin';
import type { Path } from '../../document/value';
import { type Extent, type ParsedTemplate, TemplateSyntaxError } from '../../template/ast';
import { memoize } from '../../util/memoize';
import { partitionPoint } from '../../util/partition-point';
import { templateOf } from '../../workspace/documents';
import { functionOf, type KeyRead, readsOf, stringOf } from './key-reads';
import { fetchedKeysOf } from './keys';
import { selectInSpec, STORE_TYPES, templatePathOf } from './kinds';
import { isInComment } from './quoting';
import { templatedEntriesOf } from './template-sources';

/** All that Helm puts at the top of a template's input. */
export const HELM_OBJECTS = new Set(['Values', 'Release', 'Chart', 'Capabilities', 'Files', 'Template', 'Subcharts']);

/** A read that was meant for the operator, and that Helm evaluates first. Its offsets are into `file`. */
export interface ConsumedRead extends KeyRead {
  readonly file: string;
  readonly template: ParsedTemplate;
  /** The resource that the operator would have run it for. */
  readonly user: Resource;
}

/** The keys under which the operator runs templates. */
function templatedSections(resource: Resource): { user: Resource; path: Path }[] {
  if (resource.type === 'ConfigMap') return templatedEntriesOf(resource);
  if (STORE_TYPES.includes(resource.type)) return [{ user: resource, path: ['spec', 'provider', 'webhook'] }];
  const transforms = selectInSpec(resource, '*.*.rewrite.*.transform');
  return [templatePathOf(resource), ...transforms.map(({ path }) => path)].map((path) => ({ user: resource, path }));
}

/** A key and the lines below it in a chart's template. A line that starts with an action may have any indentation. */
function sectionAt(text: string, key: Location): Extent {
  const column = key.start - lineStartOf(text, key.start);
  let end = nextLineOf(text, key.start);
  for (let line = end; line < text.length; line = nextLineOf(text, line)) {
    const content = lineAt(text, line);
    if (indentOf(content) > column) end = nextLineOf(text, line);
    else if (!/^\s*(?:\{\{|#|$)/.test(content)) break;
  }
  return { start: key.start, end };
}

/** In a `define`, the dot is whatever the caller passes. */
const readsInFile = memoize(({ body, defines }: ParsedTemplate) => {
  const top = readsOf(body);
  const defined = [...defines.values()].map((one) => readsOf(one.body));
  // `set` and `dict` can make a field that no values file has.
  const commands = [top, ...defined].flatMap(({ pipelines }) => pipelines.flatMap((pipeline) => pipeline.commands));
  const made = new Set(
    commands
      .filter(([head]) => ['set', 'dict'].includes(functionOf(head) ?? ''))
      .flat()
      .map(stringOf),
  );
  const isForeign = ({ fields: [first = ''] }: KeyRead): boolean => !HELM_OBJECTS.has(first) && !made.has(first);
  const elsewhere = [...top.rebound, ...defined.flatMap(({ keys, rebound }) => [...keys, ...rebound])];
  const foreign = (reads: readonly KeyRead[]): KeyRead[] => reads.filter(isForeign).sort((a, b) => a.start - b.start);
  return { atTop: foreign(top.keys), elsewhere: foreign(elsewhere) };
});

const keysInValues = memoize(({ value }: ChartUse) => new Set(walk(value).map(({ path }) => path.at(-1))));

export const consumedReadsOf = memoize((resource: Resource): ConsumedRead[] => {
  if (resource.template === undefined) return [];
  const { snapshot } = resource.unit.tree.model;
  if (chartOfTemplate(snapshot, resource.template) === undefined) return [];
  return templatedSections(resource).flatMap(({ user, path }) => {
    const key = entryAt(resource.value, ...path)?.keyOrigin;
    const template =
      key && chartOfTemplate(snapshot, key.file) !== undefined ? templateOf(snapshot, key.file) : undefined;
    if (!key || !template || template instanceof TemplateSyntaxError) return [];
    const { text } = template.source;
    const { atTop, elsewhere } = readsInFile(template);
    if (atTop.length + elsewhere.length === 0) return [];
    const { start, end } = sectionAt(text, key);
    const inSection = (reads: readonly KeyRead[]): KeyRead[] => {
      const [from, to] = [start, end].map((offset) => partitionPoint(reads, (read) => read.start < offset));
      return reads.slice(from, to).filter((read) => read.end <= end && !isInComment(template, read.start));
    };
    // Under `range` or `with` the dot is one of the values, so only a fetched key that no value has is evidence.
    const isFetchedAndNoValue = ({ fields: [first = ''], viaIndex }: KeyRead): boolean =>
      !viaIndex &&
      resource.chart !== undefined &&
      resource.unit.assumptions.length === 0 &&
      fetchedKeysOf(user).known.has(first) &&
      !keysInValues(resource.chart).has(first);
    return [...inSection(atTop), ...inSection(elsewhere).filter(isFetchedAndNoValue)].map((read) => ({
      ...read,
      file: key.file,
      template,
      user,
    }));
  });
});

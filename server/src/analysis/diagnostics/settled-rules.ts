import type { Versions } from '../../catalog/versions';
import { formatVersion } from '../../catalog/floating';
import { COMPONENTS } from '../../catalog/version';
import { oncePer, serialOf } from '../../deployment/lazy';
import type { Resource } from '../../deployment/model';
import { contentOf } from '../../document/content-id';
import type { Rule, RuleContext } from '../../rules/rule';

// Most rules find nothing in most resources, and see that from the manifest alone. They need not look at its twins.

/** By a manifest's content, and then by all else that a rule sees without looking around. */
const unsettled = new WeakMap<object, Map<string, readonly Rule[]>>();
const MAX_SITUATIONS = 50;

const releasesKey = oncePer((versions: Versions) =>
  COMPONENTS.map((component) => versions.sourcesOf(component).map(formatVersion)).join(';'),
);

const contextKey = oncePer(
  ({ catalog, versions, base }: RuleContext) => `${serialOf(catalog)} ${releasesKey(versions)} ${!base}`,
);

const ruleSets = new Map<string, number>();

const rulesKey = oncePer((rules: readonly Rule[]) => {
  const ids = rules.map(({ id }) => id).join();
  if (!ruleSets.has(ids)) ruleSets.set(ids, ruleSets.size);
  return ruleSets.get(ids);
});

/** Runs one rule, and says whether it found nothing without looking around. */
type Attempt = (rule: Rule) => boolean;

/** Runs the rules that could find something in a resource or, given its `circumstances`, in the app that it declares. */
export function runUnsettled(
  resource: Resource,
  rules: readonly Rule[],
  context: RuleContext,
  attempt: Attempt,
  circumstances = '',
): void {
  const { value, file, template, tool, maybe, isSketched, namespace, owner, chart, generatedBy } = resource;
  const flags = [maybe, isSketched, owner, chart, generatedBy, template].reduce<number>(
    (bits, flag) => 2 * bits + (flag ? 1 : 0),
    0,
  );
  const situation = `${contextKey(context)} ${rulesKey(rules)} ${flags} ${tool} ${namespace?.length} ${namespace} ${circumstances.length} ${circumstances} ${file}`;
  const content = contentOf(value);
  let known = unsettled.get(content);
  if (!known) unsettled.set(content, (known = new Map<string, readonly Rule[]>()));
  const before = known.get(situation);
  const left = (before ?? rules).filter((rule) => !attempt(rule));
  if (left.length === before?.length) return;
  if (known.size >= MAX_SITUATIONS) known.clear();
  known.set(situation, left);
}

import { FORMATS } from '../../../../catalog/schemas';
import { at, entriesAt, isClosed, isPresent, itemsAt, textAt } from '../../../../document/access';
import { isSet } from '../../../../document/presence';
import { type Part } from '../../../../semantic/parts';
import { quoted } from '../../../support/field-wording';
import {
  amountOf,
  atLeastOne,
  atMostOne,
  certainAt,
  certainText,
  each,
  exactlyOne,
  exceeds,
  inOrder,
  needs,
  numberOr,
  type Objection,
  only,
  type Row,
  unique,
  when,
} from './row';

function* hasItsSource(part: Part): Generator<Objection> {
  const type = certainText(part.value, 'type') ?? '';
  const source = type.charAt(0).toLowerCase() + type.slice(1);
  const hasAnother = [...part.schema.fields.keys()].some((field) => field !== 'type' && isSet(part.value, field));
  if (hasAnother && part.schema.fields.has(source)) yield* when('type', type, needs(source))(part);
}

/** With such a metric it rests on a feature gate. In autoscaling/v1 the metrics are in an annotation. */
function* canWakeFromZero({ value, schema }: Part): Generator<Objection> {
  if (numberOr(1, value, 'minReplicas') !== 0 || !schema.field('metrics') || !isClosed(value, 'metrics')) return;
  if (
    itemsAt(value, 'metrics').every((metric) =>
      /^(?:Resource|ContainerResource|Pods)$/.test(textAt(metric, 'type') ?? ''),
    )
  )
    yield { path: ['minReplicas'], clause: '"minReplicas" is 0 without an Object or External metric', isLack: true };
}

function* targetHasAGroup({ value }: Part): Generator<Objection> {
  if (certainText(value, 'apiVersion')?.includes('/') === false)
    yield { path: ['apiVersion'], clause: 'The target lacks "apiVersion: apps/v1"', isLack: true };
}

/** An empty list is not filled in with the defaults, as an absent one is. */
function* hasPolicies({ value }: Part): Generator<Objection> {
  if (isPresent(value, 'policies') && isSet(value, 'policies') === false)
    yield { path: ['policies'], clause: 'It must not be empty' };
}

const BOUNDS = ['min', 'defaultRequest', 'default', 'max'];

function* boundsAscend({ value }: Part): Generator<Objection> {
  for (const [index, low] of BOUNDS.entries())
    for (const { key, value: amount } of entriesAt(value, low)) {
      const high = BOUNDS.slice(index + 1).find((bound) => exceeds(amountOf(amount), amountOf(at(value, bound, key))));
      if (high) yield { path: [low, key], clause: `The ${quoted(low)} of ${quoted(key)} is above its ${quoted(high)}` };
    }
}

function* boundsNameResources({ value }: Part): Generator<Objection> {
  const format = FORMATS['resource-name'];
  for (const { path } of BOUNDS.flatMap((bound) => certainAt(value, `${bound}.*`)))
    if (/^[a-z-]+$/i.test(String(path.at(-1))) && format?.test(String(path.at(-1))) === false)
      yield { path, clause: `It must ${format.demand}` };
}

function* hasNoDefaults({ value }: Part): Generator<Objection> {
  for (const field of ['default', 'defaultRequest'])
    if (certainAt(value, `${field}.*`).some((amount) => amountOf(amount.value) >= 0))
      yield { path: [field], clause: `${quoted(field)} is not allowed here` };
}

function* priorityIsNotTheSystems({ value }: Part): Generator<Objection> {
  const name = certainText(value, 'metadata.name');
  if (name === undefined || /^system-(?:node|cluster)-critical$/.test(name)) return;
  if (name.startsWith('system-')) yield { path: ['metadata', 'name'], clause: 'It must not start with "system-"' };
  else if (numberOr(0, value, 'value') > 1e9) yield { path: ['value'], clause: 'It must be at most 1000000000' };
}

/** Autoscalers, and what else bounds the pods of a namespace. */
export const SCALING_ROWS: readonly Row[] = [
  ['HorizontalPodAutoscalerSpec', inOrder('minReplicas', 'maxReplicas')],
  ['HorizontalPodAutoscalerSpec', canWakeFromZero],
  [
    'HorizontalPodAutoscalerSpec',
    only(
      { range: { since: '1.34' }, earlier: 'it scales nothing' },
      each('scaleTargetRef', when('kind', 'Deployment StatefulSet ReplicaSet', targetHasAGroup)),
    ),
  ],
  ['HPAScalingRules', hasPolicies],
  ['MetricSpec', exactlyOne('!type')],
  ['MetricSpec', hasItsSource],
  ['ResourceMetricSource ContainerResourceMetricSource', each('target', exactlyOne('averageUtilization averageValue'))],
  ['PodsMetricSource', each('target', needs('averageValue'))],
  ['ObjectMetricSource', each('target', atLeastOne('value averageValue'))],
  ['ExternalMetricSource', each('target', exactlyOne('value averageValue'))],
  ['PodDisruptionBudgetSpec', atMostOne('minAvailable maxUnavailable')],
  ['LimitRangeSpec', unique('limits', 'type')],
  ['LimitRangeItem', boundsAscend],
  ['LimitRangeItem', when('type', 'Container Pod', boundsNameResources)],
  ['LimitRangeItem', when('type', 'Pod', hasNoDefaults)],
  ['PriorityClass', priorityIsNotTheSystems],
];

import { matchesSelector } from '../../../../deployment/selectors';
import {
  at,
  entriesAt,
  flagAt,
  isAbsent,
  isClosed,
  isPresent,
  itemsAt,
  numberAt,
  spellingAt,
  textAt,
} from '../../../../document/access';
import { isSet } from '../../../../document/presence';
import { type Truth } from '../../../../document/value';
import { type Part } from '../../../../semantic/parts';
import { parseCron } from '../../../../util/cron';
import { quoted } from '../../../support/field-wording';
import { CONTAINERS } from './pods';
import {
  all,
  certainAt,
  certainText,
  each,
  forbids,
  given,
  hasFormat,
  needs,
  numberOr,
  type Objection,
  oneOf,
  only,
  refuses,
  type Row,
  when,
} from './row';

function* selectsItsTemplate({ value }: Part): Generator<Objection> {
  const selector = at(value, 'selector');
  if (selector?.kind !== 'map' || !isPresent(value, 'template') || selector.origin.maybe) return;
  const labels = at(value, 'template', 'metadata', 'labels');
  if (entriesAt(selector, 'matchLabels').some(({ keyOrigin, value }) => keyOrigin.maybe ?? value.origin.maybe)) return;
  if (matchesSelector(selector, labels) === false)
    yield { path: ['selector'], clause: 'The selector does not match the labels of the template', isLack: true };
  else if (
    isClosed(selector, 'matchLabels') &&
    entriesAt(selector, 'matchLabels').length === 0 &&
    isSet(selector, 'matchExpressions') === false
  )
    yield { path: ['selector'], clause: 'The selector is empty', isLack: true };
}

function* canProgress({ value, schema }: Part): Generator<Objection> {
  const isDaemonSet = schema.facts.typeName === 'RollingUpdateDaemonSet';
  const isZero = (key: string, byDefault: boolean): Truth => {
    if (!at(value, key)) return byDefault;
    const spelling = isPresent(value, key) ? spellingAt(value, key) : undefined;
    return spelling === undefined ? undefined : /^0+%?$/.test(spelling);
  };
  const [noSurge, noneUnavailable] = [isZero('maxSurge', isDaemonSet), isZero('maxUnavailable', false)];
  if (noSurge && noneUnavailable)
    yield { path: ['maxUnavailable'], clause: '"maxSurge" and "maxUnavailable" are both 0', isLack: true };
  if (isDaemonSet && noSurge === false && noneUnavailable === false)
    yield { path: ['maxSurge'], clause: '"maxSurge" is set while "maxUnavailable" is not 0', isLack: true };
}

function* scheduleParses({ value }: Part): Generator<Objection> {
  const schedule = certainText(value, 'schedule');
  const cron = schedule ? parseCron(schedule.replace(/^(?:CRON_)?TZ=\S+ +/, '')) : undefined;
  if (cron && 'error' in cron) yield { path: ['schedule'], clause: `The schedule is not valid (${cron.error})` };
}

function* nameFitsALabel({ value }: Part): Generator<Objection> {
  if ((certainText(value, 'metadata.name')?.length ?? 0) > 63 && flagAt(value, 'spec', 'manualSelector') === false)
    yield {
      path: ['metadata', 'name'],
      clause: 'The name has more than the 63 characters of the label that it becomes',
    };
}

function* deadlineCanBeMet({ value }: Part): Generator<Objection> {
  const isStated = !isAbsent(value, 'progressDeadlineSeconds');
  if (numberOr(600, value, 'progressDeadlineSeconds') <= numberOr(0, value, 'minReadySeconds'))
    yield {
      path: [isStated ? 'progressDeadlineSeconds' : 'minReadySeconds'],
      clause: `"progressDeadlineSeconds"${isStated ? '' : ', which is 600 by default,'} is not above "minReadySeconds"`,
      isLack: !isStated,
    };
}

function* selectorIsGenerated({ value }: Part): Generator<Objection> {
  const isOwn = certainAt(value, 'spec.selector.matchLabels.*').some(
    ({ path, value }) =>
      textAt(value) && !/^(?:batch\.kubernetes\.io\/)?(?:job-name|controller-uid)$/.test(String(path.at(-1))),
  );
  if (isOwn) yield { path: ['spec', 'selector'], clause: 'The Job has a selector of its own' };
}

function* exitCodesAscend({ value }: Part): Generator<Objection> {
  const codes = certainAt(value, 'values.*').map((code) => numberAt(code.value) ?? NaN);
  if (codes.some((code, index) => code <= (codes[index - 1] ?? NaN)))
    yield { path: ['values'], clause: 'The exit codes are not in ascending order' };
}

const APPARMOR = 'container.apparmor.security.beta.kubernetes.io/';

function* namesItsContainers({ value }: Part): Generator<Objection> {
  const named = [
    ...certainAt(value, 'template.metadata.annotations.*').flatMap(({ path }) => {
      const key = String(path.at(-1));
      return key.startsWith(APPARMOR) ? { path, name: key.slice(APPARMOR.length) } : [];
    }),
    ...certainAt(value, 'podFailurePolicy.rules.*.onExitCodes.containerName').map(({ path, value }) => ({
      path,
      name: textAt(value) ?? '',
    })),
  ];
  const pod = at(value, 'template', 'spec');
  if (named.length === 0 || !CONTAINERS.every((list) => isClosed(pod, list))) return;
  const names = CONTAINERS.flatMap((list) => itemsAt(pod, list)).map((container) => textAt(container, 'name'));
  for (const { path, name } of names.includes(undefined) ? [] : named)
    if (/^[a-z\d-]+$/.test(name) && !names.includes(name))
      yield { path, clause: `The pod has no container ${quoted(name)}`, isLack: true };
}

const hasNoZone = refuses('schedule', /^(?:CRON_)?TZ=/, 'The schedule names a time zone, which belongs in "timeZone"');
const indexedNeedsCount = when('completionMode', 'Indexed', needs('completions'));

const LASTING = 'DeploymentSpec DaemonSetSpec StatefulSetSpec ReplicaSetSpec';

export const WORKLOAD_ROWS: readonly Row[] = [
  [LASTING, selectsItsTemplate],
  [LASTING, oneOf('template.spec.restartPolicy', 'Always -')],
  [LASTING, forbids('template.spec.activeDeadlineSeconds')],
  ['DeploymentStrategy', when('type', 'Recreate', forbids('rollingUpdate'))],
  ['StatefulSetUpdateStrategy', when('type', 'OnDelete', forbids('rollingUpdate'))],
  ['RollingUpdateDeployment RollingUpdateDaemonSet', canProgress],
  ['Job', nameFitsALabel],
  ['JobSpec', oneOf('template.spec.restartPolicy', 'Never OnFailure')],
  ['CronJobSpec', scheduleParses],
  ['CronJobSpec', given('timeZone', true, hasNoZone)],
  [
    'CronJobSpec',
    only({ range: { since: '1.29' }, isOnCreate: true }, (part) =>
      isAbsent(part.value, 'timeZone') ? hasNoZone(part) : [],
    ),
  ],
  ['DeploymentSpec', deadlineCanBeMet],
  // A StatefulSet's pods may be given more containers before they are validated.
  ['DeploymentSpec DaemonSetSpec ReplicaSetSpec JobSpec', namesItsContainers],
  ['PodTemplateSpec', forbids('spec.ephemeralContainers')],
  [
    'StatefulSetSpec',
    each('volumeClaimTemplates.*', all(needs('metadata.name'), hasFormat('metadata.name', 'dns-label'))),
  ],
  ['Job', given('spec.manualSelector', false, selectorIsGenerated)],
  ['Job', each('spec', given('manualSelector', true, needs('selector')))],
  // A Job with neither gets one completion, but a CronJob's template does not.
  ['Job', each('spec', given('parallelism', true, indexedNeedsCount))],
  ['JobTemplateSpec', each('spec', indexedNeedsCount)],
  ['JobTemplateSpec', forbids('spec.selector spec.manualSelector')],
  ['JobSpec', when('completionMode', 'NonIndexed -', forbids('backoffLimitPerIndex successPolicy'))],
  ['JobSpec', given('podFailurePolicy', true, oneOf('template.spec.restartPolicy', 'Never -'))],
  ['PodFailurePolicyOnExitCodesRequirement', exitCodesAscend],
];

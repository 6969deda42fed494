import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { Resource } from '../../deployment/model';
import { hasSyncOption } from '../../deployment/sync/options';
import { at, flagAt, isAbsent, itemsAt, keyOriginAt, textOr } from '../../document/access';
import type { Path } from '../../document/value';
import { type Disk, disksOf, NODE } from '../../semantic/longhorn/disks';
import { fieldAt } from '../../semantic/longhorn/fields';
import { boundsError, type Grammar, parseBool } from '../../semantic/longhorn/invalid-value';
import { isQualifiedName } from '../../semantic/longhorn/names';
import { settingInEffect } from '../../semantic/longhorn/settings-in-effect';
import { groupBy } from '../../util/group-by';
import { set, unsafeFix } from '../fix';
import type { Problem, Rule, RuleContext } from '../rule';
import { isSpeltSoElsewhere } from '../support/misspellings';
import { node } from './support/examples';
import { changing, judged, REFUSED } from './support/field-problems';
import { ofWebhook } from './support/old-api';

/** Longhorn creates a host's Node itself, so a manifest is nearly always an update. */
const UPDATE_REFUSED = "Longhorn's webhook refuses every update of the Node.";

const tagError: Grammar = (tag) =>
  isQualifiedName(tag)
    ? undefined
    : { reason: 'must be up to 63 letters, digits, -, _ or ., and start and end with a letter or digit' };
const negativeError: Grammar = (text) => boundsError(Number(text), { min: 0 });

export const invalidNode: Rule = ofWebhook({
  id: 'longhorn/invalid-node',
  severity: 'error',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  types: [NODE],
  docs: {
    summary: 'A Longhorn Node has fields that the webhook refuses, or that leave the node or a disk unused.',
    why: `Eviction needs scheduling to be off. Tags are Kubernetes names, paths must differ, and a block disk needs the v2 engine. \`spec.name\`
is never compared with the Node's name, but evictions look the node up by it. An omitted \`allowScheduling\` means false, so a disk
without it takes no replicas. \`Replace=true\` would drop the disks that the manifest leaves out.`,
    fix: 'Turns scheduling off for an eviction or on for a disk, or makes `spec.name` the name of the Node.',
    bad: { 'storage/node.yaml': node('evictionRequested: true') },
    good: { 'storage/node.yaml': node('evictionRequested: false') },
    references: [`${LONGHORN_DOCS}/nodes-and-volumes/nodes/multidisk/`],
  },

  *checkResource(resource, context) {
    yield* nameProblems(resource);
    yield* judged(fieldAt(resource, 'spec', 'instanceManagerCPURequest'), negativeError);
    yield* schedulingProblems(resource, ['spec']);
    const disks = disksOf(resource);
    for (const disk of disks) yield* diskProblems(resource, disk, context);
    yield* sharedPaths(disks, context);
    if (hasSyncOption(resource, 'Replace=true') && isAbsent(resource.value, 'spec', 'disks') && !resource.maybe)
      yield {
        at: resource.origin,
        severity: 'warning',
        restsOnAbsence: true,
        message:
          'With Replace=true, a Node without disks asks to remove every disk that it has, which Longhorn refuses while one is in use. Apply it without Replace.',
      };
  },
});

function* nameProblems(resource: Resource): Generator<Problem> {
  const { name } = resource;
  const field = fieldAt(resource, 'spec', 'name');
  if (name === undefined || !field || field.text === undefined || field.text === name) return;
  yield {
    at: field.origin,
    severity: 'warning',
    message: `spec.name differs from the Node's name, ${name}. Longhorn looks the node up by it, so evictions silently miss this node.`,
    fixes: [{ ...changing(field, name), needsJudgement: !isSpeltSoElsewhere(field.text, name, resource) }],
  };
}

/** What a node and a disk have in common. */
function* schedulingProblems(resource: Resource, path: Path): Generator<Problem> {
  for (const index of itemsAt(resource.value, ...path, 'tags').keys())
    yield* judged(fieldAt(resource, ...path, 'tags', index), tagError, UPDATE_REFUSED);
  const scheduling = fieldAt(resource, ...path, 'allowScheduling');
  if (scheduling && flagAt(scheduling.value) && flagAt(resource.value, ...path, 'evictionRequested'))
    yield {
      at: keyOriginAt(resource.value, ...path, 'evictionRequested'),
      message: `evictionRequested needs allowScheduling: false. ${UPDATE_REFUSED}`,
      fixes: [{ ...changing(scheduling, false), title: 'Turn scheduling off, so that the eviction starts' }],
    };
}

function* diskProblems(
  resource: Resource,
  { key, keyOrigin, value }: Disk,
  { versions }: RuleContext,
): Generator<Problem> {
  const path = ['spec', 'disks', key];
  yield* schedulingProblems(resource, path);
  yield* judged(fieldAt(resource, ...path, 'storageReserved'), negativeError, UPDATE_REFUSED);
  const [type, driver] = [textOr('filesystem', value, 'diskType'), fieldAt(resource, ...path, 'diskDriver')];
  if (type === 'filesystem' && driver?.text && !resource.maybe && !versions.isWithin('longhorn', { before: '1.7' }))
    yield {
      at: driver.origin,
      restsOnAbsence: true,
      message: `diskDriver is only for a disk with diskType: block. ${REFUSED}`,
    };
  const engine = type === 'block' ? settingInEffect(resource.unit, 'v2-data-engine') : undefined;
  if (engine?.isEvident && parseBool(engine.text) === false)
    yield {
      at: keyOriginAt(value, 'diskType'),
      severity: engine.declared ? 'error' : 'warning',
      message: `A block disk needs the Setting v2-data-engine, which is off${engine.declared ? '' : ' by default'}. ${REFUSED}`,
    };
  // Under Longhorn's own key the manifest adds to a disk that exists.
  const isNew = at(value, 'path') && !resource.maybe && !key.startsWith('default-disk');
  if (isNew && isAbsent(value, 'allowScheduling') && isAbsent(value, 'evictionRequested'))
    yield {
      at: keyOrigin,
      severity: 'warning',
      restsOnAbsence: true,
      message: `Without allowScheduling: true, the disk ${key} takes no replicas once it is added. Say true or false.`,
      fixes: [unsafeFix(`Allow replicas on ${key}`, set(resource, [...path, 'allowScheduling'], true))],
    };
}

function* sharedPaths(disks: readonly Disk[], { versions }: RuleContext): Generator<Problem> {
  const isRefused = versions.isWithin('longhorn', { since: '1.12' });
  const certain = disks.filter(({ folder, keyOrigin }) => folder !== undefined && !keyOrigin.maybe);
  for (const [first, ...repeats] of groupBy(certain, ({ folder }) => folder).values()) {
    for (const { key, keyOrigin } of repeats)
      yield {
        at: keyOrigin,
        severity: isRefused ? 'error' : 'warning',
        message: `The disks ${first?.key} and ${key} have the same path. ${isRefused ? REFUSED : 'One of them never becomes ready.'}`,
        related: first && [{ at: first.keyOrigin, message: 'The other disk' }],
      };
  }
}

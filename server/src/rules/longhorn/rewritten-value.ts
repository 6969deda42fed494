import { LONGHORN_DOCS, settingIn } from '../../catalog/longhorn-settings';
import { isInRange, type Version } from '../../catalog/version';
import type { Resource } from '../../deployment/model';
import { diffStrategyOf } from '../../deployment/sync/diff-strategy';
import { isIgnored } from '../../deployment/sync/ignore-rules';
import { isClosed, itemsAt, numberAt, textAt, textsAt } from '../../document/access';
import { isFullyKnown, type Path, type Plain } from '../../document/value';
import { BACKUP_TARGET } from '../../semantic/longhorn/backup-stores';
import { withSoftMount } from '../../semantic/longhorn/backup-url';
import { disksOf, NODE } from '../../semantic/longhorn/disks';
import { fieldAt } from '../../semantic/longhorn/fields';
import { fillsInConcurrency, RECURRING_JOB } from '../../semantic/longhorn/jobs';
import { storedValue } from '../../semantic/longhorn/setting-value';
import { SETTING } from '../../semantic/longhorn/settings';
import { roundedSize, VOLUME } from '../../semantic/longhorn/volume-specs';
import { formatDuration, parseDuration } from '../../util/duration';
import { safeFix, set } from '../fix';
import type { Rule } from '../rule';
import { acrossVersions } from './support/across-versions';
import { node } from './support/examples';
import { skipsWebhooks } from './support/old-api';

interface Rewriting {
  readonly path: Path;
  /** Absent where it depends on a Setting. */
  readonly stored?: Plain;
  /** What Longhorn does, to follow its name. */
  readonly action: string;
  /** A dry run on the server does not show it. */
  readonly escapesDryRun?: boolean;
}

/** A default that comes from the cluster, and that only a new object gets. */
const AT_CREATION = undefined;

const VOLUME_DEFAULTS = {
  ...Object.fromEntries(
    `freezeFilesystemForSnapshot offlineRebuilding replicaAutoBalance replicaDiskSoftAntiAffinity replicaSoftAntiAffinity
    replicaZoneSoftAntiAffinity restoreVolumeRecurringJob`
      .split(/\s+/)
      .map((name) => [name, 'ignored']),
  ),
  dataEngine: 'v1',
  backupCompressionMethod: AT_CREATION,
  backupTargetName: AT_CREATION,
  dataLocality: AT_CREATION,
  numberOfReplicas: AT_CREATION,
};

const REWRITERS = new Map<string, (resource: Resource, version: Version) => Iterable<Rewriting>>([
  [SETTING, inSetting],
  [NODE, inNode],
  [RECURRING_JOB, inJob],
  [BACKUP_TARGET, inTarget],
  [VOLUME, inVolume],
]);

export const rewrittenValue: Rule = {
  id: 'longhorn/rewritten-value',
  severity: 'warning',
  types: [...REWRITERS.keys()],
  docs: {
    summary: 'Longhorn stores a value in another form than Git has it, so the app stays OutOfSync.',
    why: `From 1.10, a Setting with a value for each data engine is stored as compact JSON. Tags are sorted. \`retain\` is forced into the range of
its task, NFS options get a soft mount, a poll interval is spelt as Go prints it, and a Volume's size is rounded up.
Many fields that are written as \`""\` or \`0\` get a default. The rule is quiet where the field is ignored, and where ServerSideDiff lets Argo CD see what the webhook does.`,
    fix: 'Writes what Longhorn stores, so nothing changes in the cluster.',
    bad: { 'storage/node.yaml': node('tags: [ssd, fast]') },
    good: { 'storage/node.yaml': node('tags: [fast, ssd]') },
    references: [`${LONGHORN_DOCS}/deploy/install/install-with-argocd/`],
  },

  checkResource: (resource, { versions }) =>
    acrossVersions(versions, function* (version) {
      for (const rewriting of REWRITERS.get(resource.type)?.(resource, version) ?? []) {
        const { path, stored, action } = rewriting;
        const field = fieldAt(resource, ...path);
        if (!field || !drifts(resource, rewriting)) continue;
        yield {
          at: field.origin,
          message: `Longhorn ${action}, so Argo CD never finds it in sync. Write it as it is stored.`,
          fixes:
            stored === undefined
              ? []
              : [safeFix(`Write ${field.label} as Longhorn stores it`, set(resource, path, stored))],
        };
      }
    }),
};

function drifts(resource: Resource, { path, escapesDryRun }: Rewriting): boolean {
  const { owner, unit } = resource;
  if (skipsWebhooks(resource)) return false;
  if (!owner)
    return (
      !unit.tree.model.isFluxOnly && textAt(unit.tree.argoSettings.params, 'controller.diff.server.side') !== 'true'
    );
  const { name } = diffStrategyOf(owner, resource);
  return (
    isIgnored(owner, resource, path) === false &&
    (escapesDryRun === true || (name !== undefined && name !== 'server-side'))
  );
}

function* filledIn(
  resource: Resource,
  holder: Path,
  defaults: Record<string, string | undefined>,
): Generator<Rewriting> {
  for (const [name, stored] of Object.entries(defaults)) {
    const path = [...holder, name];
    if (textAt(resource.value, ...path) === '' || numberAt(resource.value, ...path) === 0)
      yield {
        path,
        stored,
        action: `replaces this with ${stored ?? 'its default'}`,
        escapesDryRun: stored === AT_CREATION,
      };
  }
}

function* inSetting({ name = '', value }: Resource, version: Version): Generator<Rewriting> {
  const [facts, text] = [settingIn(version, name), textAt(value, 'value')];
  const stored =
    facts?.engines && text !== undefined ? storedValue(text, { facts, version, isDefault: false }) : undefined;
  if (stored !== undefined && stored !== text)
    yield { path: ['value'], stored, action: `stores this value for each data engine, as ${stored}` };
}

function* inNode(resource: Resource): Generator<Rewriting> {
  for (const holder of [['spec'], ...disksOf(resource).map(({ key }) => ['spec', 'disks', key])]) {
    const path = [...holder, 'tags'];
    const [items, tags] = [itemsAt(resource.value, ...path), textsAt(resource.value, ...path)];
    if (!isClosed(resource.value, ...path) || tags.length < items.length || !items.every(isFullyKnown)) continue;
    const stored = [...new Set(tags)].sort();
    if (stored.join() !== tags.join()) yield { path, stored, action: 'sorts these tags and drops repeats' };
  }
  for (const { key, value } of disksOf(resource)) {
    const defaults = textAt(value, 'diskType') === 'block' ? { diskDriver: 'auto' } : { diskType: 'filesystem' };
    yield* filledIn(resource, ['spec', 'disks', key], defaults);
  }
}

function* inJob({ value }: Resource, version: Version): Generator<Rewriting> {
  const [task, retain] = [textAt(value, 'spec', 'task'), numberAt(value, 'spec', 'retain')];
  const keepsNothing = task === 'snapshot-cleanup' || task === 'filesystem-trim';
  const keepsSome = /^(?:(?:snapshot|backup)(?:-force-create)?|snapshot-delete|system-backup)$/.test(task ?? '');
  if ((keepsNothing || keepsSome) && retain !== undefined) {
    const stored = keepsNothing ? 0 : Math.max(retain, task === 'snapshot-delete' ? 0 : 1);
    if (stored !== retain)
      yield { path: ['spec', 'retain'], stored, action: `changes retain to ${stored} for a ${task} job` };
  }
  if (numberAt(value, 'spec', 'concurrency') === 0 && fillsInConcurrency(version))
    yield { path: ['spec', 'concurrency'], stored: 10, action: 'changes a concurrency of 0 to 10' };
}

function* inTarget({ value }: Resource, version: Version): Generator<Rewriting> {
  const [url, interval] = [textAt(value, 'spec', 'backupTargetURL'), textAt(value, 'spec', 'pollInterval')];
  if (url !== undefined && isInRange(version, { since: '1.11.2' }) && withSoftMount(url) !== url)
    yield {
      path: ['spec', 'backupTargetURL'],
      stored: withSoftMount(url),
      action: 'rewrites nfsOptions to a soft mount with timeo and retry',
    };
  const seconds = parseDuration(interval ?? '') ?? NaN;
  if (Number.isInteger(seconds) && seconds > 0 && formatDuration(seconds) !== interval)
    yield {
      path: ['spec', 'pollInterval'],
      stored: formatDuration(seconds),
      action: `writes this interval back as ${formatDuration(seconds)}`,
      escapesDryRun: true,
    };
}

function* inVolume(resource: Resource, version: Version): Generator<Rewriting> {
  const { value } = resource;
  yield* filledIn(resource, ['spec'], VOLUME_DEFAULTS);
  const path = ['spec', 'unmapMarkSnapChainRemoved'];
  const isForced = textAt(value, 'spec', 'dataEngine') === 'v2' && isInRange(version, { since: '1.7' });
  if (isForced && ['', 'ignored', 'enabled'].includes(textAt(value, ...path) ?? 'disabled'))
    yield { path, stored: 'disabled', action: 'changes this to disabled for the v2 data engine' };
  const size = textAt(value, 'spec', 'size') ?? '';
  const stored =
    /^[1-9]\d{0,14}$/.test(size) && !textAt(value, 'spec', 'fromBackup') ? String(roundedSize(Number(size))) : size;
  if (stored !== size) yield { path: ['spec', 'size'], stored, action: 'rounds this size up to a multiple of 2 MiB' };
}

import { argoDocs } from '../../../catalog/argocd-annotations';
import type { Resource } from '../../../deployment/model';
import { hasSyncOption } from '../../../deployment/sync/options';
import { isCompared } from '../../../deployment/sync/order';
import { at, isAbsent, keyOriginAt, textAt } from '../../../document/access';
import { JOB } from '../../../semantic/argocd/hooks';
import { remove, set, unsafeFix } from '../../fix';
import type { Example, Problem, Rule } from '../../rule';
import { webApp } from '../support/examples/apps';
import { migrationJob } from '../support/examples/resources';
import { hookPhasesOf, makeSyncHook } from '../support/hooks';

const GENERATE_NAME = ['metadata', 'generateName'];
const MAX_JOB_NAME = 63;
const SHORT_REVISION = 7;
const UNIX_TIME = 10;

const generated = (job: Example): Example => ({
  'web/migrate.yaml': job['web/migrate.yaml']?.replace('name: migrate', 'generateName: migrate-') ?? '',
});

export const generateName: Rule = {
  id: 'argocd/generate-name',
  severity: 'error',
  docs: {
    summary: 'A resource has only `generateName` but is not a hook, or the name generated for a hook Job is too long.',
    symptoms: ['cannot use generate name with apply'],
    why: `Argo CD applies ordinary resources by name, and makes up a name only for a hook. To the prefix it adds up to seven characters of the
revision, the phase and the time, and a Job's name may have 63 characters. Files that no Application deploys are left alone, since
\`kubectl create\` takes them.`,
    fix: 'Gives the resource a fixed name, makes a Job a Sync hook, or shortens the prefix.',
    bad: { ...webApp(), ...generated(migrationJob({})) },
    good: generated(migrationJob({ hook: 'Sync', 'hook-delete-policy': 'HookSucceeded' })),
    references: [argoDocs('user-guide/sync-waves/')],
  },

  *checkResource(resource) {
    const prefix = textAt(resource.value, ...GENERATE_NAME);
    if (!prefix || !resource.owner || resource.maybe || !isAbsent(resource.value, 'metadata', 'name')) return;
    if (isCompared(resource)) yield* notAHook(resource, prefix);
    else if (resource.type === JOB) yield* tooLong(resource, prefix);
  },
};

function* notAHook(resource: Resource, prefix: string): Iterable<Problem> {
  // Replace creates a missing object, which takes a generated name.
  if (hasSyncOption(resource, 'Replace=true') !== false) return;
  const name = prefix.replace(/[-.]$/, '');
  const naming = unsafeFix(
    `Name it ${name}`,
    set(resource, ['metadata', 'name'], name),
    remove(resource, GENERATE_NAME),
  );
  const canRun = resource.type === JOB || resource.type === 'argoproj.io/Workflow';
  yield {
    at: keyOriginAt(resource.value, ...GENERATE_NAME),
    message: `Argo CD generates names only for hooks, so this ${resource.kind} cannot be applied and the sync fails. Give it a name${canRun ? ', or make it a hook' : ''}.`,
    fixes: canRun ? [makeSyncHook(resource), naming] : [naming],
    restsOnAbsence: true,
  };
}

function* tooLong(resource: Resource, prefix: string): Iterable<Problem> {
  const phase = Math.max(0, ...hookPhasesOf(resource).map(({ length }) => length));
  const room = MAX_JOB_NAME - SHORT_REVISION - phase - UNIX_TIME - '--'.length;
  // Only an app with one Git source is sure to have a revision that long.
  const [source, ...more] = resource.owner?.sources ?? [];
  const hasCommit = source?.path.length === 2 && more.length === 0 && isAbsent(source.value, 'chart');
  if (phase === 0 || prefix.length <= room + (hasCommit ? 0 : SHORT_REVISION)) return;
  if (!isAbsent(resource.value, 'spec', 'manualSelector')) return;
  const shorter = `${prefix.slice(0, room - 1).replace(/[-.]$/, '')}-`;
  yield {
    at: (at(resource.value, ...GENERATE_NAME) ?? resource).origin,
    message: `With the revision, phase and time that Argo CD appends, this Job's name is longer than ${MAX_JOB_NAME} characters and is refused. Shorten the prefix to ${room}.`,
    fixes: [unsafeFix(`Shorten it to ${shorter}`, set(resource, GENERATE_NAME, shorter))],
  };
}

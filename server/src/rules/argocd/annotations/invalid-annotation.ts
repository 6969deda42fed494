import { argoDocs, type Choice, type MetadataKey, syncOptionOf } from '../../../catalog/argocd-annotations';
import { APPLICATION_SET } from '../../../deployment/kinds';
import type { Subject } from '../../../deployment/model';
import {
  COMPARE_OPTIONS,
  hasAnnotationItem,
  HELM_HOOK,
  HOOK,
  HOOK_DELETE_POLICY,
  SYNC_OPTIONS,
  SYNC_WAVE,
} from '../../../deployment/sync/options';
import { HELM_PHASES, timingOf } from '../../../deployment/sync/order';
import { isAbsent, textAt, walk } from '../../../document/access';
import { alsoReaches, type MetadataEntry } from '../../../semantic/argocd/metadata';
import { listed } from '../../../semantic/wording';
import { splitItems } from '../../../util/split-items';
import { set } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { errorOf } from '../support/annotation-syntax';
import { migrationJob } from '../support/examples/resources';
import { forEachMetadataEntry } from '../support/metadata-entries';
import { meantItems, quoted, writing } from '../support/respelling';
import { replaceItem } from '../support/written-options';

export const invalidAnnotation: Rule = {
  id: 'argocd/invalid-annotation',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'names' },
  docs: {
    summary: "One of Argo CD's annotations or labels has a value that Argo CD does not recognise.",
    why: `Values are compared exactly, case included, and a bad one gets no warning. With \`hook: presync\` the resource is never applied; a wave
that is not a whole number is 0; a Secret with a misspelt \`secret-type\` is never found. Lists take commas, but paths and recipients
take semicolons (email addresses take either from 2.10). Helm's hook annotations are checked only where an Application deploys them. Sync options have a rule of their own.`,
    fix: 'Writes the value that was plainly meant, which Argo CD then acts on.',
    bad: migrationJob({ hook: 'presync' }),
    good: migrationJob({ hook: 'PreSync' }),
    references: [argoDocs('user-guide/annotations-and-labels/')],
  },

  ...forEachMetadataEntry(function* (entry) {
    const { known, resource } = entry;
    const text = textAt(entry.value);
    if (!known || text === undefined || known.key === SYNC_OPTIONS || known.isOneShot) return;
    if (known.key.startsWith('helm.sh/') && !resource?.owner) return;
    if (known.isShared && known.on && !known.on.includes(entry.type ?? '')) return;
    yield* known.syntax === 'list' ? unknownItems(entry, known, text) : invalidValueProblem(entry, known, text);
  }),
};

function* invalidValueProblem(
  { key, value, subject, path }: MetadataEntry,
  known: MetadataKey,
  text: string,
): Iterable<Problem> {
  // Charts print an empty string for a value that is not set, and mean the default by it.
  const invalid = text === '' ? undefined : errorOf(text, known);
  if (!invalid) return;
  const { wanted, corrected, argocd } = invalid;
  // People also put types of their own on Secrets that Argo CD finds by name.
  const isOwnLabel = key.endsWith('/secret-type') && !corrected && !holdsAddress(subject);
  yield {
    at: value.origin,
    message: `${key} takes ${wanted}, not ${quoted(text)}, so ${consequenceOf(known)}.${corrected ? ` Write ${quoted(corrected)}.` : ''}`,
    severity: isOwnLabel ? 'info' : 'warning',
    inVersions: argocd && { argocd },
    fixes: corrected ? [writing(quoted(corrected), set(subject, path, corrected))] : [],
  };
}

/** A repository has a `url` and a cluster a `server`. */
function holdsAddress({ value }: Subject): boolean {
  return walk(value).some(({ path }) =>
    /^(?:data|stringData|encryptedData),(?:url|server)$/.test(path.slice(-2).join()),
  );
}

function consequenceOf({ key, syntax }: MetadataKey): string {
  if (key === SYNC_WAVE) return 'the resource is not in that wave';
  if (key.endsWith('/secret-type')) return 'Argo CD never finds this Secret';
  if (syntax === 'paths') return 'changes under some of them can go unnoticed';
  return syntax === 'recipients' ? 'they count as one recipient' : 'Argo CD ignores it';
}

function* unknownItems(entry: MetadataEntry, { key, values = [] }: MetadataKey, text: string): Iterable<Problem> {
  const { value, subject, path } = entry;
  const choices = values.map((choice) => choice.value);
  const items = [...new Set(splitItems(text))];
  const isHook = key === HOOK || key === HELM_HOOK;
  const isDropped = isHook && !items.some((item) => choices.includes(item)) && isNeverApplied(entry);
  if (items.length === 0 && key === HOOK && isDropped)
    yield {
      at: value.origin,
      message: `With an empty ${key}, Argo CD never applies this resource. Name a phase, or remove the annotation.`,
    };
  for (const item of items) {
    const choice = values.find((one) => one.value === item);
    if (choice) {
      yield* onWrongKind(entry, choice);
      continue;
    }
    const phase = key === HOOK ? HELM_PHASES.get(item) : undefined;
    const meant = phase ? [phase] : meantItems(item, choices);
    // Helm's other annotations take values that are none of Argo CD's business, such as `resource-policy: delete`.
    if (!meant && key.startsWith('helm.sh/') && !isDropped) continue;
    const consequence = isDropped ? 'never applies this resource' : 'ignores it';
    const wayOut = meant
      ? `Write ${meant.join(',')}.`
      : syncOptionOf(item)
        ? 'It is a sync option.'
        : `Use ${listed(choices, 8, 'or')}.`;
    yield {
      at: value.origin,
      // With no policy that it knows, Argo CD uses this one anyway.
      severity:
        key === HOOK_DELETE_POLICY && items.length === 1 && meant?.join() === 'BeforeHookCreation' ? 'info' : 'warning',
      message: `${quoted(item)} is not a value of ${key}, so Argo CD ${consequence}. ${wayOut}`,
      fixes: meant ? [writing(meant.join(','), replaceItem(subject, path, item, meant))] : [],
    };
  }
}

function isNeverApplied({ resource, subject, path, key }: MetadataEntry): boolean {
  if (resource) return timingOf(resource)?.phases.length === 0;
  return isAbsent(subject.value, ...path.slice(0, -1), key === HOOK ? HELM_HOOK : HOOK);
}

function* onWrongKind(entry: MetadataEntry, choice: Choice): Iterable<Problem> {
  const { resource, value } = entry;
  if (!resource || !choice.on || choice.on.includes(resource.type)) return;
  if (alsoReaches(choice.on, entry)) return;
  const isSet = resource.type === APPLICATION_SET;
  if (isSet && resource.generated.some((app) => hasAnnotationItem(app, COMPARE_OPTIONS, choice.value) !== false))
    return;
  const isRepeat =
    resource.owner && hasAnnotationItem(resource.owner.resource, COMPARE_OPTIONS, choice.value) !== false;
  yield {
    at: value.origin,
    severity: isRepeat ? 'info' : 'warning',
    message: `Argo CD reads ${choice.value} only on an Application, so on this ${resource.kind} it does nothing. ${isRepeat ? 'Remove it' : `Put it on ${isSet ? 'the template' : 'the Application, for all its resources'}`}.`,
  };
}

import { componentOf } from '../../catalog/schemas';
import { CRD } from '../../deployment/kinds';
import type { Resource } from '../../deployment/model';
import { isIgnored } from '../../deployment/sync/ignore-rules';
import { hasSyncOption, isAppliedClientSide, isAppliedServerSide } from '../../deployment/sync/options';
import { isSurelyCompared } from '../../deployment/sync/order';
import { isPresent, itemsAt, keyOriginAt, textAt } from '../../document/access';
import { exclusionOf } from '../../semantic/argocd/exclusions';
import { kindAndName, listed } from '../../semantic/wording';
import { application, yaml } from '../examples';
import { remove, unsafeFix } from '../fix';
import type { Rule } from '../rule';

const settings = (metadata: string): string => yaml`
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
    ${metadata}
  data:
    mode: fast
`;

/** What the server does with each field, worst first. */
const CONSEQUENCES = {
  managedFields: 'server-side apply refuses it ("metadata.managedFields must be nil")',
  resourceVersion: 'it stays OutOfSync, and every sync after the first fails with "the object has been modified"',
  uid: 'it syncs only onto the very object that it was exported from, and not once that is made again',
} as const;

type Field = keyof typeof CONSEQUENCES;

const isWritten = ({ value }: Resource, field: Field): boolean =>
  isPresent(value, 'metadata', field) &&
  (field === 'managedFields'
    ? itemsAt(value, 'metadata', field).length > 0
    : !/^0?$/.test(textAt(value, 'metadata', field) ?? ''));

export const exportedMetadata: Rule = {
  id: 'kubernetes/exported-metadata',
  severity: 'error',
  docs: {
    summary: 'A manifest that an app deploys keeps the `resourceVersion`, `uid` or `managedFields` of a live object.',
    symptoms: [
      'the object has been modified; please apply your changes to the latest version and try again',
      'metadata.managedFields must be nil',
      'metadata.uid: Invalid value: … field is immutable',
    ],
    why: `\`kubectl get -o yaml\` prints them. The API server takes the first two for conditions of an update, which a new or changed object
does not meet. That is a warning, since the first sync may pass. \`managedFields\` is an error, and only under server-side apply.
Nothing is said of a hook, under \`Force=true\`, or of a field that an ignore rule covers.`,
    fix: `Removes the fields, but not a \`resourceVersion\` that is ignored. If an earlier sync left the old version in the last-applied annotation, the next may fail with "must be specified
for an update"; sync once with server-side apply.`,
    bad: { 'apps/web.yaml': application('web'), 'web/settings.yaml': settings('resourceVersion: "48113"') },
    good: { 'web/settings.yaml': settings('') },
    references: ['https://kubernetes.io/docs/reference/using-api/api-concepts/#updating-existing-resources'],
  },

  *checkResource(resource) {
    const written = (Object.keys(CONSEQUENCES) as Field[]).filter((field) => isWritten(resource, field));
    if (written.length === 0 || !resource.owner || !isSurelyCompared(resource) || exclusionOf(resource)) return;
    const { owner } = resource;
    // Argo CD gives these the live version before it replaces them.
    const isRenewed = [CRD, 'Namespace'].includes(resource.type) && hasSyncOption(resource, 'Replace=true') !== false;
    const hurts = (field: Field): boolean =>
      field === 'managedFields'
        ? isAppliedServerSide(resource) === true
        : !(field === 'resourceVersion' && isRenewed) &&
          isIgnored(owner, resource, ['metadata', field]) === false &&
          hasSyncOption(resource, 'Force=true') === false;
    const worst = written.find(hurts);
    if (!worst) return;
    // A version that does no harm is in the last-applied annotation, so taking it out could fail the next sync.
    const spare = written.filter((field) => field !== 'resourceVersion' || hurts(field));
    const removals = spare.map((field) => remove(resource, ['metadata', field]));
    // The patch then clears the version, without which a custom resource is never updated.
    const isStuck =
      spare.includes('resourceVersion') &&
      componentOf(resource.group) !== 'kubernetes' &&
      isAppliedClientSide(resource);
    const note = isStuck ? '; if it is live, sync it once with server-side apply' : '';
    yield {
      at: keyOriginAt(resource.value, 'metadata', worst),
      severity: worst === 'managedFields' ? 'error' : 'warning',
      message: `${kindAndName(resource)} keeps the ${worst} of a live object, so ${CONSEQUENCES[worst]}. Remove ${listed(spare)}.`,
      fixes: [unsafeFix(`Remove ${listed(spare)}${note}`, removals)],
      commonCause: {
        message: `These keep the ${worst} of a live object. Each must lose it, or ${CONSEQUENCES[worst]}.`,
      },
    };
  },
};

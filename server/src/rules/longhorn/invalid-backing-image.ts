import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { KubernetesObject } from '../../deployment/model';
import { textAt } from '../../document/access';
import { urlError } from '../../semantic/longhorn/backup-url';
import { fieldAt } from '../../semantic/longhorn/fields';
import { boundsError, choiceError, type Grammar } from '../../semantic/longhorn/invalid-value';
import { checksumError, nameError } from '../../semantic/longhorn/names';
import type { Problem, Rule } from '../rule';
import { withSpec } from './support/examples';
import { judged, RENAMED, required } from './support/field-problems';
import { ofWebhook } from './support/old-api';

const NEEDS = new Map([
  ['download', ['url']],
  ['export-from-volume', ['volume-name']],
  ['clone', ['backing-image']],
  ['restore', ['backup-url']],
]);

const oneOf =
  (...choices: string[]): Grammar =>
  (text) =>
    text.trim() === '' ? undefined : choiceError(text.trim(), choices);

const downloadError: Grammar = (url) =>
  url === '' || /^https?:\/\/(?!(?:localhost|127(?:\.\d+){3}|\[::1\])(?:[:/]|$))/i.test(url.trim())
    ? urlError(url.trim())
    : { reason: 'must be an http or https URL of another host' };

export const invalidBackingImage: Rule = ofWebhook({
  id: 'longhorn/invalid-backing-image',
  severity: 'error',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  types: ['longhorn.io/BackingImage'],
  docs: {
    summary:
      'A BackingImage lacks the parameters of its source, or has a name, checksum or engine that Longhorn refuses.',
    why: `\`sourceParameters\` is a free map to the schema, but each source type needs certain keys. The checksum is a SHA-512. A name of more than
40 characters is replaced with another, which neither Argo CD nor a StorageClass then finds.`,
    fix: 'Corrects a misspelt choice or the form of a checksum.',
    bad: { 'storage/image.yaml': withSpec('BackingImage', 'base', 'sourceType: download') },
    good: {
      'storage/image.yaml': withSpec(
        'BackingImage',
        'base',
        'sourceType: download\nsourceParameters:\n  url: https://example.com/base.qcow2',
      ),
    },
    references: [`${LONGHORN_DOCS}/advanced-resources/backing-image/backing-image/`],
  },

  *checkManifest(image, { versions }) {
    yield* judged(fieldAt(image, 'metadata', 'name'), nameError, RENAMED);
    const type = textAt(image.value, 'spec', 'sourceType') ?? '';
    // A clone's checksum is overwritten.
    if (type !== 'clone') yield* judged(fieldAt(image, 'spec', 'checksum'), checksumError);
    yield* sourceProblems(image, type);
    if (versions.isWithin('longhorn', { since: '1.7' }))
      yield* judged(fieldAt(image, 'spec', 'minNumberOfCopies'), (text) => boundsError(Number(text), { min: 0 }));
    if (type === 'download' && versions.isWithin('longhorn', { since: '1.12.1' }))
      yield* judged(fieldAt(image, 'spec', 'sourceParameters', 'url'), downloadError);
    if (versions.isWithin('longhorn', { since: '1.12' }))
      yield* judged(fieldAt(image, 'spec', 'dataEngine'), (engine) =>
        engine === 'v2' ? { reason: 'cannot be v2 from Longhorn 1.12' } : undefined,
      );
  },
});

function* sourceProblems(image: KubernetesObject, type: string): Generator<Problem> {
  const pathOf = (key: string): string[] => ['spec', 'sourceParameters', key];
  const usesKey =
    type === 'clone' && ['encrypt', 'decrypt'].includes(textAt(image.value, ...pathOf('encryption')) ?? '');
  for (const key of [...(NEEDS.get(type) ?? []), ...(usesKey ? ['secret', 'secret-namespace'] : [])])
    yield* required(image, pathOf(key), `A BackingImage of type ${type}`);
  if (type === 'export-from-volume') yield* judged(fieldAt(image, ...pathOf('export-type')), oneOf('raw', 'qcow2'));
  if (type === 'clone') yield* judged(fieldAt(image, ...pathOf('encryption')), oneOf('ignore', 'encrypt', 'decrypt'));
}

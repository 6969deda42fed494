import type { Resource } from '../../deployment/model';
import { at, entriesAt, isAbsent, isClosed, isPresent, itemsAt, rawTextAt } from '../../document/access';
import { isCertain } from '../../semantic/certainty';
import { mayTarget, writtenKeysOf } from '../../semantic/eso/keys';
import {
  CLUSTER_EXTERNAL_SECRET,
  EXTERNAL_SECRET_TYPES,
  specAt,
  templateAt,
  templatePathOf,
  writesSecret,
} from '../../semantic/eso/kinds';
import { set, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { secretFrom } from './support/examples';

/** Labels and annotations that mean something only on a Secret, with who reads them. */
const READERS: readonly (readonly [RegExp, string])[] = [
  [/^argocd\.argoproj\.io\/secret-type$/, 'Argo CD'],
  [/^reflector\.v1\.k8s\.emberstack\.com\//, 'Reflector'],
  [/^replicator\.v1\.mittwald\.de\//, 'the replicator'],
  [/^cnpg\.io\/reload$/, 'CloudNativePG'],
  [/^jenkins\.io\/credentials-type$/, 'Jenkins'],
  [/^tekton\.dev\/(?:git|docker)-/, 'Tekton'],
];

const LABEL = 'labels:\n  argocd.argoproj.io/secret-type: repository';
const MERGING = 'mergePolicy: Merge\ndata:\n  url: https://git.example.com/acme/shop.git';

export const templateDropsMetadata: Rule = {
  id: 'eso/template-drops-metadata',
  severity: 'warning',
  restsOn: { component: 'eso', facts: 'behaviour' },
  types: EXTERNAL_SECRET_TYPES,
  docs: {
    summary:
      'A label or annotation that is meant for the Secret stays on the ExternalSecret, because there is a template.',
    why: `With no template, the operator copies every label and annotation of the ExternalSecret to the Secret. With any template, even an
empty one, it uses only \`template.metadata\`. Adding a template thus silently hides a repository or cluster from Argo CD. Only keys
that mean nothing on an ExternalSecret are reported: those of Argo CD, Reflector, the replicator, CloudNativePG, Jenkins and Tekton.
Argo CD's is not, on a Secret with no \`url\` or \`server\` that its app names as \`$name:key\`.`,
    fix: 'Copies it to `template.metadata`.',
    bad: { 'argocd/shop.yaml': secretFrom('shop', { metadata: LABEL, template: MERGING }) },
    good: {
      'argocd/shop.yaml': secretFrom('shop', { template: `metadata:\n${LABEL.replace(/^/gm, '  ')}\n${MERGING}` }),
    },
    references: ['https://external-secrets.io/latest/guides/templating/'],
  },

  *checkResource(resource) {
    if (
      !isPresent(resource.value, ...templatePathOf(resource)) ||
      !writesSecret(resource) ||
      !isCertain(resource, 'fields')
    )
      return;
    const metadata =
      resource.type === CLUSTER_EXTERNAL_SECRET
        ? at(resource.value, 'spec', 'externalSecretMetadata')
        : at(resource.value, 'metadata');
    const sources = templateAt(resource, 'templateFrom');
    for (const part of ['labels', 'annotations']) {
      if (!isClosed(sources) || itemsAt(sources).some((item) => mayTarget(item, part))) continue;
      for (const { key, keyOrigin, value } of entriesAt(metadata, part)) {
        const reader = READERS.find(([pattern]) => pattern.test(key))?.[1];
        const text = rawTextAt(value);
        if (!reader || keyOrigin.maybe || !isAbsent(templateAt(resource), 'metadata', part, key)) continue;
        if (reader === 'Argo CD' && isReadByName(resource)) continue;
        const copy =
          text !== undefined &&
          !text.includes('{{') &&
          set(resource, [...templatePathOf(resource), 'metadata', part, key], text);
        yield {
          at: keyOrigin,
          message: `With a template, ${part} are not copied to the Secret, so ${reader} never sees this one. Put it under target.template.metadata.${part}.`,
          restsOnAbsence: true,
          fixes: copy ? [unsafeFix(`Put it on the Secret, where ${reader} acts on it`, copy)] : [],
        };
      }
    }
  },
};

/** Argo CD's settings take a value from it, so it is no repository or cluster, unless it also has an address. */
function isReadByName(resource: Resource): boolean {
  if (['url', 'server'].some((key) => writtenKeysOf(resource).known.has(key))) return false;
  const { files, tree } = resource.unit;
  const name = rawTextAt(specAt(resource, 'target', 'name')) ?? resource.name;
  return [...files].some((file) => tree.model.snapshot.text(file)?.includes(`$${name}:`));
}

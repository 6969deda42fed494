import { application, externalSecret, versions } from '../examples';
import type { Rule } from '../rule';
import { listDefaultsProblems } from '../support/drift';

export const listDefaultsDrift: Rule = {
  id: 'eso/list-defaults-drift',
  severity: 'warning',
  restsOn: { component: 'eso', facts: 'behaviour' },
  types: ['external-secrets.io/*'],
  docs: {
    summary: 'Defaults that the CRD adds inside list items keep the app OutOfSync for ever.',
    why: `With \`ServerSideApply=true\` and no server-side diff, Argo CD predicts the live object without asking the API server.
It swaps each list for the one in Git, so the defaults that the server put into the items always look like drift.
The fields depend on the version: 2.3 to 2.6 add \`nullBytePolicy\`, and 2.9 drops most of them.
Nothing is said under another diff strategy, where an ignore rule may cover the field, or where the owner is not known.`,
    fix: `Writing the defaults out changes nothing in the cluster. An \`ignoreDifferences\` entry also hides deliberate edits to those
fields, so it is never added in bulk, and is not offered under \`RespectIgnoreDifferences\`, where it would freeze the whole list. \`ServerSideDiff\` changes how the whole app is compared.`,
    bad: {
      ...versions({ eso: '0.19.2' }),
      'apps/media.yaml': application('media', { syncOptions: ['ServerSideApply=true'] }),
      'media/keys.yaml': externalSecret('keys'),
    },
    good: {
      'media/keys.yaml': externalSecret('keys', {
        remoteRef: 'conversionStrategy: Default\ndecodingStrategy: None\nmetadataPolicy: None',
      }),
    },
    references: ['https://argo-cd.readthedocs.io/en/stable/user-guide/diff-strategies/'],
  },

  checkResource: listDefaultsProblems,
};

import type { App, Resource } from '../../deployment/model';
import { diffStrategyOf } from '../../deployment/sync/diff-strategy';
import { appIgnoreRules, IGNORE_DIFFERENCES, ruleMatches } from '../../deployment/sync/ignore-rules';
import { hasAppOption, RESPECT_IGNORED } from '../../deployment/sync/options';
import { isCompared } from '../../deployment/sync/order';
import { keyOriginAt } from '../../document/access';
import { listed, theApp } from '../../semantic/wording';
import { application, externalSecret, versions } from '../examples';
import { append, type Fix, safeFix, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { appOptionOrigin, placeInApp, turnOnServerSideDiff } from '../support/app-fixes';
import { listOf, type OmittedDefault, unignoredDefaults, writeDefaults } from '../support/list-defaults';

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
fields, and is not offered under \`RespectIgnoreDifferences\`, where it would freeze the whole list. \`ServerSideDiff\` changes how the whole app is compared.`,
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

  *checkResource(resource, context) {
    const { owner } = resource;
    const strategy = owner && isCompared(resource) ? diffStrategyOf(owner, resource) : undefined;
    if (!owner || strategy?.name !== 'structured-merge') return;
    const drifting = unignoredDefaults(resource, owner, context);
    const [first] = drifting;
    if (!first) return;
    const fields = listed(
      drifting.map(({ path }) => String(path.at(-1))),
      5,
    );
    yield {
      at: keyOriginAt(resource.value, ...first.path.slice(0, -1)),
      message:
        `The CRD adds ${fields} inside ${listed(drifting.map(listOf))}, and under ServerSideApply that keeps ${theApp(owner)} ` +
        'OutOfSync for ever. Write the defaults out, or turn on ServerSideDiff.',
      related: [
        {
          at: placeInApp(owner, appOptionOrigin(owner, 'ServerSideApply=true')),
          message: 'The Application that deploys it',
        },
      ],
      inVersions: { ...strategy.inVersions, eso: drifting.every(({ range }) => range) ? first.range : undefined },
      restsOnAbsence: true,
      fixes: [
        safeFix('Write the defaults out', writeDefaults(resource, drifting)),
        // With RespectIgnoreDifferences the entry would freeze the list.
        ...(hasAppOption(owner, RESPECT_IGNORED) ? [] : [ignoreInApp(owner, resource, drifting)]),
        ...turnOnServerSideDiff(owner),
      ],
    };
  },
};

function ignoreInApp(app: App, resource: Resource, drifting: readonly OmittedDefault[]): Fix {
  const { group, kind } = resource;
  // One path an expression, each with `[]?`: a missing list would cancel the other paths of a joined one.
  const expressions = [...new Set(drifting.map(({ pattern }) => `.${pattern.join('.').replaceAll('.*', '[]?')}`))];
  const existing = appIgnoreRules(app).find((rule) => rule.kind === kind && ruleMatches(rule, resource))?.path;
  return unsafeFix(
    `${existing ? 'Extend the' : 'Add an'} ignoreDifferences entry in ${theApp(app)}`,
    existing
      ? expressions.map((expression) => append(app.resource, [...existing, 'jqPathExpressions'], expression))
      : [append(app.resource, IGNORE_DIFFERENCES, { group, kind, jqPathExpressions: expressions })],
  );
}

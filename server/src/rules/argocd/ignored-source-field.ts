import { argoDocs } from '../../catalog/argocd-annotations';
import type { App, Source } from '../../deployment/model';
import { at, isAbsent, isPresent, itemsAt, keyOriginAt, mapAt, rawTextAt, textAt } from '../../document/access';
import { application } from '../examples';
import { remove, rename } from '../fix';
import type { Problem, Rule } from '../rule';
import { isBlank, isFilled } from './support/certainty';
import { isAmongSeveral, sourcesInUse, toolBlocksOf } from './support/source-blocks';

const withHelm = (lines: string): Record<string, string> => ({
  'apps/web.yaml': application('web', {
    source: `repoURL: https://charts.example.com\nchart: web\ntargetRevision: 1.0.0\nhelm:\n${lines}`,
  }),
});

export const ignoredSourceField: Rule = {
  id: 'argocd/ignored-source-field',
  severity: 'warning',
  docs: {
    summary: 'A source, or part of one, is silently set aside in favour of another.',
    why: `\`sourceHydrator\` beats \`sources\`, which beats \`source\`. \`valuesObject\` replaces \`values\`; the two are not merged. \`ref\` means
nothing in a single \`source\`, and a tool's block means nothing in a source that only has a \`ref\`. A \`source\` that an overlay replaces
with \`sources\` is taken to be deliberate.`,
    fix: 'Removes a `ref` that does nothing, or renames it to `targetRevision`, which changes the revision that is deployed.',
    bad: withHelm('  values: |\n    replicas: 2\n  valuesObject:\n    colour: blue'),
    good: withHelm('  valuesObject:\n    replicas: 2\n    colour: blue'),
    references: [argoDocs('user-guide/multiple_sources/'), argoDocs('user-guide/helm/#helm-value-precedence')],
  },

  *checkApp(app) {
    yield* beatenSources(app);
    for (const source of sourcesInUse(app)) yield* beatenFields(source, app);
  },
};

function* beatenSources({ resource }: App): Generator<Problem> {
  const spec = mapAt(resource.value, 'spec');
  if (!spec) return;
  const isSet = (field: string): boolean =>
    isPresent(spec, field) && (field !== 'sources' || itemsAt(spec, field).some(({ origin }) => !origin.maybe));
  const [winner, ...losers] = ['sourceHydrator', 'sources', 'source'].filter(isSet);
  for (const loser of losers) {
    const [lost, won] = [keyOriginAt(spec, loser), keyOriginAt(spec, winner ?? '')];
    if (lost.file !== won.file) continue;
    yield {
      at: lost,
      message: `Argo CD ignores ${loser} when ${winner} is set, so nothing here is deployed. Keep one of them.`,
      related: [{ at: won, message: 'This is used' }],
    };
  }
}

function* beatenFields(source: Source, { resource }: App): Generator<Problem> {
  const { value, path } = source;
  const hasText = isPresent(value, 'helm', 'values') && /^\s*[^\s#]/m.test(rawTextAt(value, 'helm', 'values') ?? '');
  if (hasText && at(value, 'helm', 'valuesObject')?.kind === 'map' && isPresent(value, 'helm', 'valuesObject'))
    yield {
      at: keyOriginAt(value, 'helm', 'values'),
      message: 'valuesObject replaces values entirely, so none of these reach the chart. Move them into valuesObject.',
      related: [{ at: keyOriginAt(value, 'helm', 'valuesObject'), message: 'These are used' }],
    };
  const ref = textAt(value, 'ref');
  if (ref && !isAmongSeveral(source)) {
    const mayBeBranch = isAbsent(value, 'targetRevision');
    const asBranch = {
      title: `Deploy the revision ${ref}`,
      safe: false,
      needsJudgement: true,
      intents: [rename(resource, [...path, 'ref'], 'targetRevision')],
    };
    yield {
      at: keyOriginAt(value, 'ref'),
      // Beside a revision it is only a leftover.
      severity: mayBeBranch ? 'warning' : 'info',
      message:
        'ref only names a source for the others in sources, so here it does nothing. A branch or tag goes in targetRevision.',
      fixes: [
        ...(mayBeBranch ? [asBranch] : []),
        {
          title: 'Remove ref',
          safe: !mayBeBranch,
          needsJudgement: mayBeBranch,
          intents: [remove(resource, [...path, 'ref'])],
        },
      ],
    };
  }
  const isArtifact = textAt(value, 'repoURL')?.startsWith('oci://') ?? true;
  if (
    isAmongSeveral(source) &&
    !isArtifact &&
    isFilled(value, 'ref') &&
    isBlank(value, 'path') &&
    isBlank(value, 'chart')
  )
    for (const block of toolBlocksOf(source))
      yield {
        at: keyOriginAt(value, block),
        message: `A source with neither path nor chart renders nothing, so its ${block} block is not used. Move it to the source that it is meant for.`,
      };
}

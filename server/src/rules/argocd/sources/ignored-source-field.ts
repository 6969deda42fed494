import { argoDocs } from '../../../catalog/argocd-annotations';
import { losesVariable } from '../../../deployment/helm/parameters';
import type { App, Source } from '../../../deployment/model';
import { FIXED_SOURCE_FIELDS, readOverride } from '../../../deployment/sources/overrides';
import {
  at,
  entriesAt,
  isAbsent,
  isBlank,
  isFilled,
  isPresent,
  itemsAt,
  keyOriginAt,
  mapAt,
  rawTextAt,
  select,
  textAt,
} from '../../../document/access';
import { sameValue } from '../../../document/value';
import { isAmongSeveral, looksLikeGit, sourcesInUse, toolBlocksOf } from '../../../semantic/argocd/source-blocks';
import type { Snapshot } from '../../../workspace/snapshot';
import { application } from '../../examples';
import { judgementFix, remove, rename, set, unsafeFix } from '../../fix';
import type { Problem, Rule } from '../../rule';

const withHelm = (lines: string): Record<string, string> => ({
  'apps/web.yaml': application('web', {
    source: `repoURL: https://charts.example.com\nchart: web\ntargetRevision: 1.0.0\nhelm:\n${lines}`,
  }),
});

export const ignoredSourceField: Rule = {
  id: 'argocd/ignored-source-field',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'behaviour' },
  docs: {
    summary: 'A source, or part of one, is silently set aside in favour of another.',
    why: `\`sourceHydrator\` beats \`sources\`, which beats \`source\`. \`valuesObject\` replaces \`values\`; the two are not merged. \`ref\` means
nothing in a single \`source\`, and a tool's block means nothing in a source that only has a \`ref\`. A \`source\` that an overlay replaces
with \`sources\` is taken to be deliberate. \`chart\` beats \`path\`; a leftover \`path: .\` is only noted. \`.argocd-source.yaml\` cannot change
\`repoURL\`, \`path\`, \`chart\` or \`targetRevision\`. In the value of a Helm parameter, \`$word\` and \`$1\` are unset variables and are dropped.`,
    fix: 'Removes a `ref` that does nothing, or renames it to `targetRevision`, which changes the revision that is deployed. Removes a `path` beside `chart`. Doubles the dollar signs of a parameter, which changes its value.',
    bad: withHelm('  values: |\n    replicas: 2\n  valuesObject:\n    colour: blue'),
    good: withHelm('  valuesObject:\n    replicas: 2\n    colour: blue'),
    references: [argoDocs('user-guide/multiple_sources/'), argoDocs('user-guide/helm/#helm-value-precedence')],
  },

  *checkApp(app, { snapshot }) {
    yield* beatenSources(app);
    for (const source of sourcesInUse(app)) {
      yield* beatenFields(source, app);
      yield* pathBesideChart(source, app);
      yield* lostVariables(source, app);
      yield* fixedFieldsInOverrides(source, snapshot);
    }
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
  const { merged: value, path } = source;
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
    const asBranch = judgementFix(`Deploy the revision ${ref}`, rename(resource, [...path, 'ref'], 'targetRevision'));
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

function* pathBesideChart({ value, path }: Source, { resource }: App): Generator<Problem> {
  const url = textAt(value, 'repoURL');
  // An oci:// source does use its path, and a chart in Git is for argocd/invalid-source.
  if (!isFilled(value, 'chart') || !isFilled(value, 'path') || !url || url.startsWith('oci://') || looksLikeGit(url))
    return;
  yield {
    at: keyOriginAt(value, 'path'),
    severity: /^\.?\/?$/.test(textAt(value, 'path') ?? '') ? 'info' : 'warning',
    message:
      'With chart, Argo CD renders the whole chart from the chart repository and ignores path. Remove it, or give the folder a source of its own.',
    // In a template the path may count for another app.
    fixes: resource.template ? [] : [unsafeFix('Remove path', remove(resource, [...path, 'path']))],
  };
}

function* lostVariables({ merged, path, tool }: Source, { resource }: App): Generator<Problem> {
  for (const parameter of tool === 'helm' ? select(merged, 'helm.parameters.*.value') : []) {
    const text = rawTextAt(parameter.value) ?? '';
    // Another program may fill in a name in upper case first.
    if (!losesVariable(text) || !/\$(?:[a-z\d]|[A-Z]\w*[a-z])/.test(text.replaceAll('$$', ''))) continue;
    const escaped = text.replace(/\$\$?/g, () => '$$');
    yield {
      at: parameter.value.origin,
      message:
        'Argo CD takes what follows a $ in a parameter for an unset variable, and drops it. Write $$ for a dollar sign.',
      // A value that is one variable is meant to be filled in, and as literal text it would be worse than blank.
      fixes: /^\$\w+$/.test(text)
        ? []
        : [unsafeFix('Double each $', set(resource, [...path, ...parameter.path], escaped))],
    };
  }
}

function* fixedFieldsInOverrides(source: Source, snapshot: Snapshot): Generator<Problem> {
  for (const { key, keyOrigin, value } of source.overrideFiles.flatMap((file) =>
    entriesAt(readOverride(snapshot, file)),
  ))
    if (FIXED_SOURCE_FIELDS.includes(key) && isPresent(value) && !sameValue(value, at(source.value, key)))
      yield {
        at: keyOrigin,
        message: `This file can override only how a source is rendered, so Argo CD ignores its ${key}. Set it in the Application.`,
        related: [{ at: keyOriginAt(source.value, key), message: 'This is used' }],
      };
}

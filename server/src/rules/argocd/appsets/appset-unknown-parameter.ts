import { argoDocs } from '../../../catalog/argocd-annotations';
import { MATRIX_VALUES } from '../../../deployment/appset/generators';
import { missingKeyOf } from '../../../deployment/appset/go-template';
import { APPLICATION_SET } from '../../../deployment/kinds';
import type { Resource } from '../../../deployment/model';
import { at, flagAt, isClosed, itemsAt, select } from '../../../document/access';
import { textOf } from '../../../document/read';
import type { Path } from '../../../document/value';
import { mayGive, type Offer, widestShapeOf } from '../../../semantic/argocd/set-parameters';
import { type TemplateText, templateTextsOf } from '../../../semantic/argocd/set-templates';
import { isCertain } from '../../../semantic/certainty';
import { listed } from '../../../semantic/wording';
import { didYouMean } from '../../../util/spelling';
import type { CommonCause, Problem, Rule, RuleContext } from '../../rule';
import { applicationSet } from '../support/examples/apps';
import { needsVersion } from '../support/needs-version';
import { changeToGuess } from '../support/respelling';
import { stopsAt } from '../support/set-failures';
import {
  goReads,
  isBareName,
  mayBeForeignTemplate,
  placeOf,
  type Read,
  replacing,
  tagsIn,
} from '../support/set-templates';

export const appsetUnknownParameter: Rule = {
  id: 'argocd/appset-unknown-parameter',
  severity: 'error',
  types: [APPLICATION_SET],
  docs: {
    summary:
      "An ApplicationSet's template reads a parameter that its generator, or one element or file of it, does not give.",
    symptoms: ['failed to execute go template … map has no entry for key'],
    why: `The older dialect leaves the tag as it is, and a Go template prints \`<no value>\`. That is an error in a name, project, source or
destination and a warning elsewhere. With \`missingkey=error\` the whole set fails, even on \`default\` or \`if\`. Lists and git generators of this
repository are run; of the cluster, pull request and SCM generators the names are known; plugins and other repositories may give anything.
Nothing is said of a read under a condition, or of a tag in Helm values that may be meant for another program. In a \`matrix\`, each of the
second generator's \`values\` can read the first's parameters (but not on Argo CD 3.4.0 to 3.4.3) or its own (in Go, from 3.4), and in Go never both.`,
    fix: 'Changes the name to a parameter much like it.',
    bad: applicationSet({ name: '"{{ .sites }}"' }),
    good: applicationSet(),
    references: [
      argoDocs('operator-manual/applicationset/Generators/'),
      argoDocs('operator-manual/applicationset/GoTemplate/'),
    ],
  },

  *checkResource(resource, context) {
    const { value } = resource;
    const isGo = flagAt(value, 'spec', 'goTemplate');
    if (isGo === undefined || mayBeForeignTemplate(resource) || !isCertain(resource, 'values')) return;
    const missingKey = missingKeyOf(at(value, 'spec'));
    if (!isClosed(value, 'spec', 'goTemplateOptions') || missingKey === 'zero') return;
    const isStrict = isGo && missingKey === 'error';
    yield* inMatrixValues(resource, isGo, isStrict, context);
    const readsIn = (text: TemplateText): Read[] => (isGo ? goReads(text, isStrict) : oldReads(text));
    const outcome = isStrict
      ? 'with missingkey=error no Application is made or updated'
      : isGo
        ? 'it prints as <no value>'
        : 'the tag stays as literal text';
    const causeIn = (offer: Offer): CommonCause => {
      const names = templateTextsOf(resource).flatMap((text) => readsIn(text).map(({ name }) => name));
      const lacked = listed(new Set(names.filter((name) => !mayGive(offer, name))), 6);
      return { at: offer.at, message: `One set of parameters lacks ${lacked}. For each, ${outcome}.` };
    };
    for (const text of templateTextsOf(resource)) {
      for (const read of readsIn(text)) {
        const lacking = text.offers.filter((offer) => !mayGive(offer, read.name));
        if (lacking.length === 0 || (!isStrict && stopsAt(resource, text, read))) continue;
        const isGivenBySome = text.offers.some(({ names }) => names.has(read.name));
        if (!isGo && !text.isStructural && !isGivenBySome && !/^(?:values|path)\./.test(read.name)) continue;
        const names = new Set(lacking.flatMap((offer) => [...offer.names]));
        const meant = isGivenBySome ? undefined : didYouMean(read.name, names);
        const intent = meant && /^[\w.]+$/.test(meant) && replacing(text, read, meant);
        const who =
          lacking.length < text.offers.length
            ? `${lacking.length} of ${text.offers.length} sets of parameters lack`
            : 'The generators do not give';
        const known = [...names].filter((name) => !/\[\d+\]$/.test(name));
        const wayOut = meant
          ? `Did you mean ${meant}?`
          : isGivenBySome || known.length === 0
            ? 'Give it to each of them.'
            : `They give ${listed(known, 6)}.`;
        const isUsersOwn = isGivenBySome || lacking.some(({ generator }) => at(generator, 'list'));
        yield {
          at: placeOf(text, read),
          restsOn: isUsersOwn ? undefined : { component: 'argocd', facts: 'behaviour' },
          severity: isStrict || text.isStructural ? ('error' as const) : ('warning' as const),
          message: `${who} ${read.name}, so ${outcome}. ${wayOut}`,
          related: lacking.slice(0, 5).map(({ at }) => ({ at, message: `This does not give ${read.name}` })),
          commonCause: isGivenBySome && lacking[0] && lacking.length === 1 ? causeIn(lacking[0]) : undefined,
          fixes: meant && intent ? [changeToGuess(meant, intent)] : [],
        };
      }
    }
  },
};

/** Each of the `values` of a matrix's second generator is filled from one of the two, and the version decides which. */
function* inMatrixValues(set: Resource, isGo: boolean, isStrict: boolean, context: RuleContext): Generator<Problem> {
  const outcome = isStrict ? 'makes no Application' : isGo ? 'prints <no value>' : 'leaves the tag as it is';
  const severity = isStrict ? 'error' : 'warning';
  // One that is nested second has the parameters of the outer matrix too.
  const nestings: Path[] = [[], ['matrix', 'generators', 0], ['merge', 'generators', '*']];
  const matrices = nestings.flatMap((steps) => select(set.value, ['spec', 'generators', '*', ...steps, 'matrix']));
  for (const { value: matrix } of matrices) {
    const [first, second] = itemsAt(matrix, 'generators');
    const written = select(second, '*.values.*');
    if (!first || !second || written.length === 0) continue;
    const [outer, own] = [widestShapeOf(set, first), widestShapeOf(set, second)];
    for (const source of written.flatMap(({ value }) => textOf(value) ?? [])) {
      const text = { source, snapshot: context.snapshot, isStructural: false, offers: [] };
      const reads = isGo ? goReads(text, isStrict) : oldReads(text).filter(({ name }) => outer.names.has(name));
      const notOuter = reads.find(({ name }) => !mayGive(outer, name));
      const notOwn = reads.find(({ name }) => !mayGive(own, name) || name.startsWith('values.'));
      if (notOuter && notOwn) {
        const lost = reads.find(({ name }) => !mayGive(outer, name) && !mayGive(own, name));
        yield {
          at: placeOf(text, lost ?? notOwn),
          severity,
          message: lost
            ? `Neither generator gives ${lost.name}, so Argo CD ${outcome}.`
            : `One value cannot read both ${notOwn.name} of the first generator and ${notOuter.name} of its own, so Argo CD ${outcome}. Join them in the template.`,
        };
      } else if (notOuter) {
        const what = `Reading the second generator's own ${notOuter.name} in its values`;
        const feature = { what, since: MATRIX_VALUES.ownSince, at: placeOf(text, notOuter), otherwise: outcome };
        const problem = needsVersion({ ...feature, wayOut: 'Read it in the template, or upgrade.' }, context);
        yield problem.severity === 'warning' ? { ...problem, severity } : problem;
      } else if (notOwn) {
        yield {
          at: placeOf(text, notOwn),
          severity,
          message: `Argo CD 3.4.0 to 3.4.3 does not give the first generator's ${notOwn.name} to these values, and ${outcome}. Read it in the template, or upgrade.`,
          inVersions: { argocd: MATRIX_VALUES.ownOnly },
        };
      }
    }
  }
}

function oldReads(text: TemplateText): Read[] {
  return tagsIn(text)
    .filter(({ name }) => isBareName(name))
    .map(({ name, start: tagStart }) => {
      const start = text.source.text.indexOf(name, tagStart);
      return { name, start, end: start + name.length };
    });
}

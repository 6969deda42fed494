import { kindsOf } from '../../catalog/schemas';
import type { Resource } from '../../deployment/model';
import { at, textAt } from '../../document/access';
import { isRendered } from '../../semantic/certainty';
import { EXTERNAL_SECRET_TYPES, GENERATOR_GROUP, selectInSpec } from '../../semantic/eso/kinds';
import { generatorsNamed } from '../../semantic/eso/stores';
import { byName, hasUnnamed } from '../../semantic/lookup';
import { maybeInNamespace } from '../../semantic/narrowing';
import { misspeltName } from '../../semantic/references/similar-names';
import { yaml } from '../examples';
import { changeTo } from '../fix';
import type { Rule } from '../rule';
import { blamingTheOddOne } from '../support/misspellings';
import { secretFrom } from './support/examples';

const using = (name: string): string =>
  secretFrom('db', {
    store: '',
    spec: 'refreshInterval: "0"',
    fetches: `dataFrom:\n  - sourceRef:\n      generatorRef: { kind: Password, name: ${name} }`,
  });

export const generatorNotFound: Rule = {
  id: 'eso/generator-not-found',
  severity: 'warning',
  types: EXTERNAL_SECRET_TYPES,
  docs: {
    summary: 'A `generatorRef` that differs from a generator in the repository by its kind or spelling.',
    why: `The ExternalSecret is admitted, and then never syncs. A generator that is merely not in the repository may be defined
elsewhere, so it is reported only when the same tree deploys such a near miss.`,
    fix: 'Changes the kind or the name to that of the generator in the repository.',
    bad: {
      'shop/generator.yaml': yaml`
        apiVersion: generators.external-secrets.io/v1alpha1
        kind: Password
        metadata:
          name: db-password
        spec: { length: 32, allowRepeat: true, noUpper: false }
      `,
      'shop/db.yaml': using('db-pasword'),
    },
    good: { 'shop/db.yaml': using('db-password') },
    references: ['https://external-secrets.io/latest/guides/generator/'],
  },

  *checkResource(resource) {
    for (const { path, value } of selectInSpec(resource, 'dataFrom.*.sourceRef.generatorRef')) {
      const [kind, name] = [textAt(value, 'kind'), textAt(value, 'name')];
      if (!kind || !name || generatorsNamed(resource, value).length > 0 || hasUnnamed(resource, typeOf(kind))) continue;
      const found = nearMiss(resource, kind, name);
      if (!found?.name) continue;
      const [field, meant] = found.kind === kind ? ['name', found.name] : ['kind', found.kind];
      yield {
        at: (at(value, field) ?? value).origin,
        restsOnAbsence: true,
        ...blamingTheOddOne(
          { asked: name, declared: found.name, declarer: found },
          {
            claim: `The repository has no ${kind} ${name}, and without one this never syncs.`,
            advice: `Did you mean the ${found.kind} ${found.name}?`,
            related: [{ at: found.origin, message: `The ${found.kind} ${found.name}` }],
            fixes: changeTo(resource, [...path, field], meant),
          },
        ),
      };
    }
  },
};

const typeOf = (kind: string): string => `${GENERATOR_GROUP}/${kind}`;

function nearMiss(resource: Resource, kind: string, name: string): Resource | undefined {
  const index = (one: string): ReturnType<typeof byName> => byName(resource.unit.tree, typeOf(one));
  const meant = misspeltName(name, index(kind));
  const candidates = [
    ...kindsOf(GENERATOR_GROUP).map((other) => index(other).get(name)),
    meant === undefined ? undefined : index(kind).get(meant),
  ];
  return candidates.flatMap((named) => maybeInNamespace(named, resource.namespace)).find(isRendered);
}

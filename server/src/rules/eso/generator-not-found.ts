import { at } from '../../document/access';
import { EXTERNAL_SECRET_TYPES } from '../../semantic/eso/kinds';
import { isGeneratorType } from '../../semantic/references/fields';
import { kindOf, referencesOf } from '../../semantic/references/references';
import { yaml } from '../examples';
import { changeTo } from '../fix';
import type { Rule } from '../rule';
import { blamingTheOddOne } from '../support/misspellings';
import { esoNearMiss } from '../support/references';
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

  *checkResource(resource, context) {
    for (const reference of referencesOf(resource)) {
      const { type = '', name = '' } = reference.target;
      const found = isGeneratorType(type) ? esoNearMiss(reference, 'generator', context)?.found.resource : undefined;
      if (!found?.name) continue;
      const [kind, path] = [kindOf(type), reference.path.slice(0, -1)];
      const [field, meant] = found.kind === kind ? ['name', found.name] : ['kind', found.kind];
      yield {
        at: (at(resource.value, ...path, field) ?? reference).origin,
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

import { argoDocs } from '../../../catalog/argocd-annotations';
import { APPLICATION } from '../../../deployment/kinds';
import { isApp, type Resource } from '../../../deployment/model';
import { at } from '../../../document/access';
import { locationKey } from '../../../document/origin';
import { sameValue } from '../../../document/value';
import { bootstrapOf, hasCertainName, nameOrigin, reachedClusterOf } from '../../../semantic/argocd/identities';
import { byName } from '../../../semantic/lookup';
import { narrowingBy } from '../../../semantic/narrowing';
import { kindAndName } from '../../../semantic/wording';
import type { Rule } from '../../rule';
import { applicationSet } from '../support/examples/apps';

export const duplicateAppName: Rule = {
  id: 'argocd/duplicate-app-name',
  severity: 'error',
  types: [APPLICATION],
  docs: {
    summary: 'Two Applications that are deployed together have the same name.',
    symptoms: ['contains applications with duplicate name'],
    why: `An Application is one object, so the two overwrite each other, and with pruning each removes what the other deployed. An ApplicationSet
that makes a name twice reports an error and skips it. Only Applications in one namespace of one cluster, under one root, are compared:
loose files may be alternatives, a bootstrap copy is meant to be taken over, and one manifest that arrives twice with the same \`spec\` is one app.`,
    bad: applicationSet({ name: 'site' }),
    good: applicationSet(),
    references: [argoDocs('operator-manual/applicationset/Template/')],
  },

  *checkResource(resource) {
    const { generatedBy, name } = resource;
    const namesakes = byName(resource.unit.tree, APPLICATION).get(name) ?? [];
    const key = namesakes.length > 1 ? identityOf(resource) : undefined;
    const first = key === undefined ? undefined : withIdentity(namesakes, key)[0];
    if (!first || first === resource || (first.unit !== resource.unit && first.app === resource.app)) return;
    const isOneSet = generatedBy !== undefined && generatedBy === first.generatedBy;
    if (!isOneSet && isSameApp(first, resource)) return;
    const other = first.generatedBy
      ? `${kindAndName(first.generatedBy)} makes an Application`
      : 'Another Application is';
    yield {
      at: nameOrigin(resource),
      severity: isOneSet ? 'error' : 'warning',
      message: isOneSet
        ? `This set makes more than one Application named ${name}, which fails with "contains applications with duplicate name". Put a parameter that differs into the name.`
        : `${other} named ${name} too, so only one of them can exist. Rename one.`,
      related: [{ at: nameOrigin(first), message: 'The other one' }],
      cause: locationKey(nameOrigin(resource)),
    };
  },
};

/** One manifest that is reached twice, through kustomizations that may label it differently. */
function isSameApp(a: Resource, b: Resource): boolean {
  const [ours, theirs] = [at(a.value, 'spec'), at(b.value, 'spec')];
  return (
    locationKey(a.origin) === locationKey(b.origin) && (ours && theirs ? sameValue(ours, theirs) : ours === theirs)
  );
}

/** Equal for Applications that are certain to be one object. */
function identityOf(resource: Resource): string | undefined {
  const { unit, name, namespace } = resource;
  const host = isApp(unit) ? namespace && reachedClusterOf(unit) : 'wherever it is applied';
  return host && hasCertainName(resource) ? JSON.stringify([bootstrapOf(resource), host, namespace, name]) : undefined;
}

const withIdentity = narrowingBy(identityOf);

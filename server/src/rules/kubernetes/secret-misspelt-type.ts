import { at, textAt } from '../../document/access';
import { SECRET_SOURCE_TYPES, secretContentOf } from '../../semantic/eso/secret-contents';
import { didYouMean } from '../../util/spelling';
import { application, coreObject } from '../examples';
import { changeTo } from '../fix';
import type { Rule } from '../rule';

const DOMAIN = 'kubernetes.io';
/** The types that something acts on. `Opaque` is not among them: a misspelling of it works just as well. */
const NAMES = ['tls', 'dockerconfigjson', 'dockercfg', 'basic-auth', 'ssh-auth', 'service-account-token'];

const registry = (type: string): string =>
  coreObject('Secret', 'registry', { body: `type: ${type}\nstringData:\n  .dockerconfigjson: "{}"` });

export const secretMisspeltType: Rule = {
  id: 'kubernetes/secret-misspelt-type',
  severity: 'warning',
  types: SECRET_SOURCE_TYPES,
  docs: {
    summary: "A Secret's `type` is a near miss for one of Kubernetes' own.",
    why: `The API server takes any type that it does not know, unchecked. Whatever looks for the real type then passes the Secret over:
the kubelet pulls no image with it, and no token is filled in.`,
    fix: 'Corrects the type. A type cannot be changed, so a Secret that exists must be deleted first.',
    bad: { 'apps/shop.yaml': application('shop'), 'shop/registry.yaml': registry('kubernetes.io/dockerConfigJson') },
    good: { 'shop/registry.yaml': registry('kubernetes.io/dockerconfigjson') },
    references: ['https://kubernetes.io/docs/concepts/configuration/secret/#secret-types'],
  },

  *checkResource(resource) {
    const content = secretContentOf(resource);
    const written = at(content?.value, 'type');
    const meant = typeMeantBy(textAt(written) ?? '');
    if (!content || !written || meant === undefined) return;
    yield {
      at: written.origin,
      message: `Kubernetes does not know this type, so it treats the Secret as opaque data. Did you mean ${meant}?`,
      fixes: changeTo(resource, [...content.path, 'type'], meant),
    };
  },
};

function typeMeantBy(type: string): string | undefined {
  const [domain = '', name = ''] = type.split('/');
  const isOwnDomain = domain === DOMAIN || didYouMean(domain, [DOMAIN]) !== undefined;
  const known = NAMES.includes(name) ? name : didYouMean(name, NAMES);
  // Without a domain, only the two names that could mean nothing else.
  const bare = ['dockerconfigjson', 'dockercfg'].find((one) => one === type.toLowerCase());
  const meant = bare ?? (isOwnDomain ? known : undefined);
  return meant === undefined || `${DOMAIN}/${meant}` === type ? undefined : `${DOMAIN}/${meant}`;
}

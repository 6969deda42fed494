import { application, chart, type Files } from '../../support/repository';

export { coreObject } from '../../../server/src/rules/examples';
export { fetching, readingKey, secretFrom, store } from '../../../server/src/rules/eso/support/examples';

const APP = { 'apps/shop.yaml': application('shop') };

/** Manifests that the app `shop` deploys to the namespace `shop`, as one file. */
export const inShop = (...manifests: string[]): Files => ({ ...APP, 'shop/all.yaml': manifests.join('---\n') });

/** The same as the template of a chart. */
export const inChart = (template: string, values = ''): Files => ({
  ...APP,
  ...chart('shop', { 'all.yaml': template }, values),
});

/** The same as a base, which an overlay deploys with these lines. */
export const inOverlay = (overlay: string, ...manifests: string[]): Files => ({
  ...APP,
  'base/all.yaml': manifests.join('---\n'),
  'base/kustomization.yaml': 'resources: [all.yaml]\n',
  'shop/kustomization.yaml': `resources: [../base]\n${overlay}\n`,
});

/** Another app, which deploys to the namespace of its name. */
export const inApp = (name: string, ...manifests: string[]): Files => ({
  [`apps/${name}.yaml`]: application(name),
  [`${name}/all.yaml`]: manifests.join('---\n'),
});

/** An ExternalSecret's spec inside a ClusterExternalSecret. */
export function clusterWide(externalSecret: string, more = 'namespaces: [shop]'): string {
  const [head, spec] = externalSecret.split('\nspec:\n');
  return `${head.replace('kind: ExternalSecret', 'kind: ClusterExternalSecret')}\nspec:\n  ${more}\n  externalSecretSpec:\n${spec.replace(/^(?=.)/gm, '  ')}`;
}

export const pushSecret = (spec: string): string =>
  `apiVersion: external-secrets.io/v1alpha1\nkind: PushSecret\nmetadata:\n  name: push\nspec:\n  selector: { secret: { name: db } }\n${spec.replace(/^/gm, '  ')}\n`;

export const generator = (kind: string, name: string, spec = '{}'): string =>
  `apiVersion: generators.external-secrets.io/v1alpha1\nkind: ${kind}\nmetadata:\n  name: ${name}\nspec: ${spec}\n`;

export const generating = (reference: string): string =>
  `dataFrom:\n  - sourceRef:\n      generatorRef: { ${reference} }`;

export const EXTRACT = 'dataFrom:\n  - extract: { key: shop/db }';
export const SHOP = 'shop/all.yaml';
export const TEMPLATE = 'shop/templates/all.yaml';

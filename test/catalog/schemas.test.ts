import { describe, expect, it } from 'vitest';
import { Catalog } from '../../server/src/catalog/catalog';
import { minorOf, supportedMinors } from '../../server/src/catalog/version';
import {
  componentOf,
  fieldSchemaAt,
  isBeyondSchemas,
  isClusterScoped,
  listDefaults,
  schemaOf,
  servedVersions,
} from '../../server/src/catalog/schemas';
import { catalog, readSchemaFile, version } from './support';

const ESO = 'external-secrets.io';

function defaults(apiVersion, kind, text, under = '') {
  const all = listDefaults(catalog, apiVersion, kind, version(text)).map(({ path, value }) => [path.join('.'), value]);
  return Object.fromEntries(
    all.filter(([path]) => path.startsWith(under)).map(([path, value]) => [path.slice(under.length), value]),
  );
}

describe('defaults inside lists', () => {
  const two = { conversionStrategy: 'Default', decodingStrategy: 'None' };
  const three = { ...two, metadataPolicy: 'None' };

  it.each([
    ['v1beta1', '0.9.7', two],
    ['v1beta1', '0.9.8', three],
    ['v1beta1', '0.9', three],
    ['v1', '2.2.0', three],
    ['v1', '2.3.0', { ...three, nullBytePolicy: 'Ignore' }],
    ['v1', '2.6', { ...three, nullBytePolicy: 'Ignore' }],
    ['v1', '2.7.0', three],
    ['v1', '2.9.0', {}],
    ['v1', '7.0', {}],
    ['v1beta1', '2.9.0', three],
  ])('of a remoteRef in %s on %s', (text, eso, expected) => {
    expect(defaults(`${ESO}/${text}`, 'ExternalSecret', eso, 'spec.data.*.remoteRef.')).toEqual(expected);
  });

  it('are found at any depth, and not outside lists', () => {
    const generator = 'generators.external-secrets.io/v1alpha1';
    expect(defaults(`${ESO}/v1`, 'ExternalSecret', '2.9.0', 'spec.')).toEqual({
      'data.*.sourceRef.generatorRef.apiVersion': generator,
      'dataFrom.*.sourceRef.generatorRef.apiVersion': generator,
      'dataFrom.*.rewrite.*.merge.conflictPolicy': 'Error',
      'dataFrom.*.rewrite.*.merge.into': '',
      'dataFrom.*.rewrite.*.merge.priorityPolicy': 'Strict',
      'dataFrom.*.rewrite.*.merge.strategy': 'Extract',
      'target.template.templateFrom.*.target': 'Data',
      'target.template.templateFrom.*.configMap.items.*.templateAs': 'Values',
      'target.template.templateFrom.*.secret.items.*.templateAs': 'Values',
    });
  });

  it('are the same in a ClusterExternalSecret', () => {
    expect(defaults(`${ESO}/v1`, 'ClusterExternalSecret', '2.4', 'spec.externalSecretSpec.')).toEqual(
      defaults(`${ESO}/v1`, 'ExternalSecret', '2.4', 'spec.'),
    );
  });

  it('follow the patch for a PushSecret', () => {
    expect(defaults(`${ESO}/v1alpha1`, 'PushSecret', '0.9.14', 'spec.data.*.')).toEqual({});
    expect(defaults(`${ESO}/v1alpha1`, 'PushSecret', '0.9.15', 'spec.data.*.')).toEqual({ conversionStrategy: 'None' });
  });

  it.each([
    [`${ESO}/v1`, 'ExternalSecret', '0.15.1'],
    [`${ESO}/v1`, 'SecretStore', '2.9'],
    [`${ESO}/v1alpha1`, 'ClusterPushSecret', '0.14'],
    [`${ESO}/constructor`, 'ExternalSecret', '2.4'],
    ['argoproj.io/v1alpha1', 'ApplicationSet', '3.5'],
    ['apps/v1', 'Deployment', '1.34'],
  ])('are none for %s %s on %s', (apiVersion, kind, text) => {
    expect(defaults(apiVersion, kind, text)).toEqual({});
  });
});

describe('the index', () => {
  it('knows whose a group is, and the scope of its kinds', () => {
    expect([`generators.${ESO}`, 'longhorn.io', 'apps'].map(componentOf)).toEqual(['eso', 'longhorn', 'kubernetes']);
    expect(isClusterScoped(ESO, 'ClusterSecretStore')).toBe(true);
    expect(isClusterScoped('longhorn.io', 'Node')).toBe(false);
    expect(isClusterScoped('argoproj.io', 'ClusterWorkflowTemplate')).toBeUndefined();
  });

  it.each([
    [ESO, 'ExternalSecret', '0.15.1', ['v1alpha1', 'v1beta1']],
    [ESO, 'ExternalSecret', '0.16', ['v1', 'v1beta1']],
    [ESO, 'ExternalSecret', '0.17.0', ['v1']],
    [ESO, 'PushSecret', '2.9', ['v1alpha1']],
    ['longhorn.io', 'Setting', '1.8', ['v1beta1', 'v1beta2']],
    ['longhorn.io', 'Setting', '1.9.0', ['v1beta2']],
  ])('knows in which versions %s serves %s on %s', (group, kind, text, expected) => {
    expect(servedVersions(group, kind, version(text))).toEqual(expected);
  });

  it.each(['argocd', 'longhorn', 'eso', 'kubernetes'] as const)(
    'covers the supported lines of %s and no more',
    (component) => {
      const { newest } = readSchemaFile('crds/index.json')[component];
      expect(newest.map((text) => minorOf(version(text)))).toEqual(supportedMinors(component).map(minorOf));
    },
  );

  it('tells a version that came after the data, patches included', () => {
    const beyond = (text) => isBeyondSchemas('argocd', version(text));
    expect(['2.7.3', '2.13', '2.13.9', '3.0.0'].filter(beyond)).toEqual([]);
    expect(['2.13.99', '9.0'].every(beyond)).toBe(true);
  });
});

describe('a field', () => {
  const enabled = (text) =>
    fieldSchemaAt(catalog, 'argoproj.io/v1alpha1', 'Application', version(text), [
      'spec',
      'syncPolicy',
      'automated',
      'enabled',
    ]);

  it('exists only in its versions', () => {
    expect(enabled('3.0')).toBeUndefined();
    expect(enabled('3.1.0')?.facts.type).toBe('boolean');
  });

  it('is found through lists and free maps', () => {
    const node = schemaOf(catalog, 'longhorn.io/v1beta2', 'Node', version('1.9'));
    expect(node?.at(['spec', 'disks', 'any name', 'tags', 3])?.facts).toEqual({ type: 'string' });
    expect(node?.at(['spec', 'toString'])).toBeUndefined();
  });

  it('comes from one file, read on first use', () => {
    const read: string[] = [];
    const spy = new Catalog((path) => (read.push(path), readSchemaFile(path)));
    for (const line of supportedMinors('eso')) schemaOf(spy, `${ESO}/v1`, 'ExternalSecret', line);
    expect(read).toEqual(['crds/eso/ExternalSecret.json']);
  });

  it('names the file that an installation lacks', () => {
    expect(() => schemaOf(new Catalog(() => undefined), `${ESO}/v1`, 'SecretStore', version('1.0'))).toThrow(
      'schemas/crds/eso/SecretStore.json is missing',
    );
  });
});

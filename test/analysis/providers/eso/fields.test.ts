import { describe, expect, it } from 'vitest';
import { esoFields, meaningOfField } from '../../../../server/src/catalog/eso-fields';
import { supportedMinors } from '../../../../server/src/catalog/version';
import { kindsOf, schemaOf, servedVersions } from '../../../../server/src/catalog/schemas';
import { completionLabels, hover } from '../../../support/cursor';
import { catalog, versions } from '../../../support/repository';

const manifest = (kind: string, spec: string, apiVersion = 'external-secrets.io/v1') => ({
  'db.yaml': `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: db\nspec: ${spec}\n`,
});

function fieldsBelow(schema, path) {
  if (schema.items) return fieldsBelow(schema.items, [...path, 0]);
  return [...schema.fields].flatMap(([name, field]) => [
    { path: [...path, name], choices: field.facts.enum ?? [] },
    ...fieldsBelow(field, [...path, name]),
  ]);
}

function schemasOf(kind: string) {
  const group = kindsOf('external-secrets.io').includes(kind)
    ? 'external-secrets.io'
    : 'generators.external-secrets.io';
  return supportedMinors('eso').flatMap((version) => {
    const served = servedVersions(group, kind, version);
    const newest = ['v1', 'v1beta1', 'v1alpha1'].find((one) => served.includes(one));
    return schemaOf(catalog, `${group}/${newest}`, kind, version) ?? [];
  });
}

describe('the meaning of fields', () => {
  it.each([
    ['ExternalSecret', ['spec']],
    ['ClusterExternalSecret', ['spec', 'externalSecretSpec']],
  ])('is known for every field and choice of %s in every version', (kind, spec) => {
    const fields = schemasOf(kind).flatMap((schema) => fieldsBelow(schema.at(spec), spec));
    const lacking = fields.flatMap(({ path, choices }) => {
      const meaning = meaningOfField(kind, path);
      return meaning ? choices.filter((choice) => !meaning.values.has(choice)) : path.join('.');
    });
    expect(fields.length).toBeGreaterThan(1000);
    expect([...new Set(lacking)]).toEqual([]);
  });

  it('is given only for fields that exist', () => {
    const exists = (schema, [step, ...rest]) =>
      step === undefined ||
      (step === '*' ? [schema.items, ...schema.fields.values()] : [schema.fields.get(step)]).some(
        (child) => child && exists(child, rest),
      );
    const newest = new Map(
      [...new Set(esoFields().map(({ pattern }) => pattern[0]))].map((kind) => [kind, schemasOf(kind).at(-1)]),
    );
    const real = esoFields().filter(({ pattern: [kind, ...path] }) => exists(newest.get(kind), path));
    const texts = new Set(real.map(({ text }) => text));
    expect(esoFields().filter(({ text }) => !texts.has(text))).toEqual([]);
  });

  it('lists the choices on a key, with a link', () => {
    const text = hover(manifest('ExternalSecret', '{ target: { creation‸Policy: Owner } }'));
    expect(text).toContain('- `Orphan`: Creates the Secret without owning it');
    expect(text).toContain('(https://external-secrets.io/latest/guides/ownership-deletion-policy/)');
  });

  it('explains the chosen value, also inside a ClusterExternalSecret', () => {
    const text = hover(
      manifest('ClusterExternalSecret', '{ externalSecretSpec: { target: { deletionPolicy: Ret‸ain } } }'),
    );
    expect(text).toContain('still deleted with its ExternalSecret');
    expect(text).not.toContain('Removes the vanished keys');
  });

  it('tells fields of one name apart by their kind', () => {
    expect(hover(manifest('PushSecret', '{ deletionPolicy: Del‸ete }', 'external-secrets.io/v1alpha1'))).toContain(
      'deleted at the provider',
    );
    expect(hover(manifest('SecretStore', '{ refresh‸Interval: 60 }'))).toContain('in seconds');
    expect(hover(manifest('Password', '{ sym‸bols: 0 }', 'generators.external-secrets.io/v1alpha1'))).toContain(
      'write 0 for none',
    );
  });

  it('offers only the choices of the version in use', () => {
    const on = (eso) =>
      completionLabels({ ...versions({ eso }), ...manifest('ExternalSecret', '\n  target:\n    creationPolicy: ‸') });
    expect(on('2.8')).toContain('CreateOrMerge');
    expect(on('2.7')).toEqual(['Owner', 'Orphan', 'Merge', 'None']);
  });

  it('says nothing of a kind of the same name in another group', () => {
    expect(hover(manifest('ExternalSecret', '{ da‸ta: [] }', 'kubernetes-client.io/v1'))).toBeUndefined();
  });
});

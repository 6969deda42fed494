import { describe, expect, it } from 'vitest';
import { schemaOf, validate } from '../../server/src/catalog/schemas';
import { formatPath } from '../../server/src/document/access';
import { NOWHERE } from '../../server/src/document/origin';
import { opened, setIn } from '../../server/src/document/update';
import { fromPlain, unknown } from '../../server/src/document/value';
import { catalog, version } from './support';

const check = (kind, manifest, apiVersion = 'external-secrets.io/v1') =>
  validate(
    schemaOf(catalog, apiVersion, kind, version('2.9'))!,
    setIn(manifest, ['metadata'], fromPlain({ name: 'a' })),
  ).map(({ keyword, path }) => `${keyword} ${formatPath(path)}`);
const secret = (spec) => check('ExternalSecret', fromPlain({ spec }));
const store = (provider) => fromPlain({ spec: { provider } });
const VAULT = { server: 'https://vault.example.com' };

describe('like the API server, validation', () => {
  it('drops a null, and then misses the field if it is required', () => {
    expect(secret({ target: null, refreshInterval: null })).toEqual([]);
    expect(secret({ dataFrom: [{ extract: { key: null } }] })).toEqual(['required spec.dataFrom[0].extract.key']);
  });

  it('keeps a null in a list', () => {
    expect(secret({ data: [null] })).toEqual(['type spec.data[0]']);
  });

  it('does not miss a required field that has a default', () => {
    expect(check('SecretStore', store({ vault: { ...VAULT, auth: { kubernetes: {} } } }))).toEqual([
      'required spec.provider.vault.auth.kubernetes.role',
    ]);
  });

  it('counts only the fields that it keeps', () => {
    expect(check('SecretStore', store({ vault: VAULT, aws: null, notes: 'x' }))).toEqual([
      'unknown spec.provider.notes',
    ]);
    expect(check('SecretStore', store({ vault: null }))).toEqual(['minProperties spec.provider']);
  });

  it('reads `$` in a pattern as the very end', () => {
    expect(secret({ target: { name: 'db\n' } })).toEqual(['pattern spec.target.name']);
  });

  it.each([
    ['dGV4dA==', []],
    ['dGV4dA', ['format spec.provider.vault.caBundle']],
    [['a list passes'], []],
  ])('takes base64 such as %j', (caBundle, expected) => {
    expect(check('SecretStore', store({ vault: { ...VAULT, caBundle } }))).toEqual(expected);
  });
});

describe('validation', () => {
  it('finds one violation in a value of the wrong type', () => {
    expect(secret({ target: { creationPolicy: 3 }, secretStoreRef: [{ nam: 'x' }], data: { key: 'x' } })).toEqual([
      'type spec.target.creationPolicy',
      'type spec.secretStoreRef',
      'type spec.data',
    ]);
  });

  it('treats the names of Object.prototype like any others', () => {
    expect(secret(JSON.parse('{"__proto__": {"data": 1}, "constructor": 1}'))).toEqual([
      'unknown spec.__proto__',
      'unknown spec.constructor',
    ]);
  });

  it('misses nothing in an open map, and still judges what is there', () => {
    expect(check('ExternalSecret', opened(fromPlain({ spec: { data: [{ secretKey: 1 }] } })))).toEqual([
      'type spec.data[0].secretKey',
    ]);
  });

  it('does not count a field that may be absent as one too many', () => {
    const withFake = (fake) => check('SecretStore', setIn(store({ vault: VAULT }), ['spec', 'provider', 'fake'], fake));
    expect(withFake(fromPlain({ data: [] }))).toEqual(['maxProperties spec.provider']);
    expect(withFake(fromPlain({ data: [] }, { ...NOWHERE, maybe: true }))).toEqual([]);
    expect(withFake(unknown())).toEqual([]);
  });

  it('takes a placeholder for any value or any key', () => {
    expect(secret({ data: '${DATA}', target: { name: '<NAME>' }, dataFrom: [{ extract: { '${KEY}': 'x' } }] })).toEqual(
      [],
    );
  });
});

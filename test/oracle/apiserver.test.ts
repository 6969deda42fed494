import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { parseVersion } from '../../server/src/catalog/version';
import { isClusterScoped, listDefaults, schemaOf, servedVersions } from '../../server/src/catalog/schemas';
import { application, catalog, check, workload } from '../support/repository';
import { celMessagesOf, fieldPathsOf, install, objectionsOf, readCrds } from './apiserver/crds';
import { ApiServer } from './apiserver/launch';
import { sampleBodies } from './apiserver/manifests';
import {
  addedInLists,
  fieldPathsIn,
  predictAddedInLists,
  predictCelRefusals,
  predictObjections,
  predictStored,
} from './apiserver/predict';

let server: ApiServer;

beforeAll(async () => {
  server = await ApiServer.start();
}, 180_000);

afterAll(() => server?.stop());

/** Synclint's findings of one rule on a manifest that an Application applies in one of the two ways. */
function findings(rule, manifest, isServerSide) {
  const owner = application('shop', { syncOptions: isServerSide ? ['ServerSideApply=true'] : [] });
  return check({ 'apps/shop.yaml': owner, 'shop/manifest.yaml': manifest }, { only: [rule] });
}

const apply = (manifest, isServerSide) =>
  server.kubectl(isServerSide ? ['apply', '--server-side', '--force-conflicts'] : ['apply'], manifest);

describe('kubernetes/repeated-env', () => {
  const FROM = '{ name: MODE, valueFrom: { configMapKeyRef: { name: shop, key: mode } } }';
  const [ONE, TWO, OTHER] = ['{ name: MODE, value: one }', '{ name: MODE, value: two }', '{ name: mode, value: one }'];
  const withEnv = (name, ...env) => workload('Deployment', name, { container: `env: [${env.join(', ')}]` });
  const verdict = (manifest, isServerSide) => findings('kubernetes/repeated-env', manifest, isServerSide);

  it.each([true, false])('is quiet on names that differ in case, which the server takes (%s)', async (isServerSide) => {
    const manifest = withEnv(`distinct-${isServerSide}`, ONE, OTHER);
    expect((await apply(manifest, isServerSide)).ok).toBe(true);
    expect(verdict(manifest, isServerSide)).toEqual([]);
  });

  it('is an error where server-side apply refuses it, in the same words', async () => {
    const manifest = withEnv('refused', ONE, TWO);
    const words = expect.stringContaining('duplicate entries for key [name="MODE"]');
    expect(await apply(manifest, true)).toEqual({ ok: false, output: words });
    expect(verdict(manifest, true)).toMatchObject([{ severity: 'error', message: words }]);
  });

  it('is a warning where a first install works and an update fails, in the same words', async () => {
    const words = expect.stringContaining('may not be specified when `value` is not empty');
    expect((await apply(withEnv('installed', FROM, ONE), false)).ok).toBe(true);
    expect((await apply(withEnv('updated', FROM), false)).ok).toBe(true);
    expect(await apply(withEnv('updated', FROM, ONE), false)).toEqual({ ok: false, output: words });
    expect(verdict(withEnv('updated', FROM, ONE), false)).toMatchObject([{ severity: 'warning', message: words }]);
  });

  it('is a warning where a later apply drops the variable', async () => {
    const manifest = withEnv('dropped', ONE, TWO);
    expect((await apply(manifest, false)).ok).toBe(true);
    expect((await apply(withEnv('dropped', ONE), false)).ok).toBe(true);
    const { body } = await server.send('GET', '/apis/apps/v1/namespaces/default/deployments/dropped');
    expect(body.spec.template.spec.containers[0].env ?? []).toEqual([]);
    expect(verdict(manifest, false)).toMatchObject([{ severity: 'warning', message: expect.stringMatching(/drop/) }]);
  });
});

describe('kubernetes/too-large-for-client-side-apply', () => {
  const TOO_LONG = 'metadata.annotations: Too long: may not be more than 262144 bytes';
  const configMap = (name, text) =>
    `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n  namespace: default\ndata:\n  text: "${text}"\n`;

  it.each([
    ['just-under', 'a', 261_900, false, true],
    ['just-over', 'a', 262_000, false, false],
    ['escaped-under', '<', 43_600, false, true],
    ['escaped-over', '<', 43_700, false, false],
    ['two-bytes-under', 'é', 130_900, false, true],
    ['two-bytes-over', 'é', 131_000, false, false],
    ['server-side', 'a', 500_000, true, true],
  ])('agrees with the server on %s', async (name, character, count, isServerSide, fits) => {
    const manifest = configMap(name, character.repeat(count));
    const words = expect.stringContaining(TOO_LONG);
    expect(await apply(manifest, isServerSide)).toMatchObject(fits ? { ok: true } : { ok: false, output: words });
    expect(findings('kubernetes/too-large-for-client-side-apply', manifest, isServerSide)).toMatchObject(
      fits ? [] : [{ severity: 'error', message: words }],
    );
  });
});

describe('the rules on Secrets', () => {
  const RULES = ['kubernetes/secret-missing-key', 'kubernetes/secret-invalid-data'];
  const encoded = (text) => Buffer.from(text).toString('base64');
  const TYPES = ['tls', 'dockerconfigjson', 'dockercfg', 'basic-auth', 'ssh-auth', 'service-account-token', 'TLS'];
  const KEY_SETS = [
    [],
    ['tls.crt'],
    ['tls.crt', 'tls.key'],
    ['.dockerconfigjson'],
    ['.dockercfg'],
    ['password'],
    ['ssh-privatekey'],
  ];
  const typed = TYPES.flatMap((type) =>
    KEY_SETS.map((keys) => ({
      type: `kubernetes.io/${type}`,
      stringData: Object.fromEntries(keys.map((key) => [key, '{}'])),
    })),
  );
  const docker = ['', 'null', '[]', '"a"', '{', '{} x', ' {"auths": {}}\n'].flatMap((text) => [
    { type: 'kubernetes.io/dockerconfigjson', stringData: { '.dockerconfigjson': text } },
    { type: 'kubernetes.io/dockercfg', data: { '.dockercfg': encoded(text) } },
  ]);
  const secrets = [
    ...typed,
    ...docker,
    ...['a b', 'a/b', 'é', '', '.', '..', '..a', '.a', 'a..b', '-_.', 'a'.repeat(253), 'a'.repeat(254)].map((key) => ({
      stringData: { [key]: 'a' },
    })),
    ...['', 'YQ==', 'YQ', 'YQ=', 'Y===', 'YR==', 'YW Jj', 'YW\nJj\n', 'a-_b', 'YQ==YQ=='].map((text) => ({
      data: { a: text },
    })),
    { type: 'kubernetes.io/ssh-auth', stringData: { 'ssh-privatekey': '' } },
    { type: 'kubernetes.io/ssh-auth', data: { 'ssh-privatekey': '' }, stringData: { 'ssh-privatekey': 'a' } },
    {
      type: 'kubernetes.io/service-account-token',
      metadata: { name: 'a', annotations: { 'kubernetes.io/service-account.name': 'a' } },
    },
    {
      type: 'kubernetes.io/service-account-token',
      metadata: { name: 'a', annotations: { 'kubernetes.io/service-account.name': '' } },
    },
  ];

  it(`refuse what the server refuses, of ${secrets.length} Secrets`, async () => {
    for (const body of secrets) {
      const manifest = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, ...body };
      const { ok } = await server.send('POST', '/api/v1/namespaces/default/secrets?dryRun=All', manifest);
      const found = RULES.flatMap((rule) =>
        findings(rule, stringify(manifest, { defaultStringType: 'QUOTE_DOUBLE' }), false),
      );
      expect.soft(found.length === 0, JSON.stringify(body)).toBe(ok);
    }
  });
});

const { SYNCLINT_CRDS: folder, SYNCLINT_CRDS_RELEASE: versionText = '' } = process.env;

describe.skipIf(!folder)('the CRDs in SYNCLINT_CRDS', () => {
  if (!folder) return;
  const version = parseVersion(versionText);
  if (!version) throw new Error('Set SYNCLINT_CRDS_RELEASE to the version of those CRDs, such as 1.9.2.');
  const SEED = 20_251;
  const crds = readCrds(folder);
  const tally = { manifests: 0, accepted: 0, refused: 0, onlyCel: 0, withDroppedFields: 0, withListDefaults: 0 };
  afterAll(() => console.log(`${versionText}: ${JSON.stringify(tally)}`));

  const asSet = (paths) => [...new Set(paths)].sort();
  const isOwn = (path) => !/^\.(?:apiVersion|kind|metadata|status)\b/.test(path);
  const served = crds.flatMap((crd) =>
    crd.spec.versions
      .filter((served) => served.served)
      .map((served) => ({ crd, served, kind: crd.spec.names.kind, apiVersion: `${crd.spec.group}/${served.name}` })),
  );

  it('have the scopes and served versions that we record', () => {
    for (const { group, names, scope, versions } of crds.map(({ spec }) => spec)) {
      const on = versions.filter((served) => served.served).map(({ name }) => name);
      expect(servedVersions(group, names.kind, version), names.kind).toEqual(asSet(on));
      expect(isClusterScoped(group, names.kind), names.kind).toBe(scope === 'Cluster');
    }
  });

  it.each(served.filter(({ apiVersion, kind }) => schemaOf(catalog, apiVersion, kind, version)))(
    'judge and default $apiVersion $kind as we do',
    async ({ crd, served, apiVersion, kind }) => {
      const [upstream, ours] = [served.schema.openAPIV3Schema, schemaOf(catalog, apiVersion, kind, version)!];
      const fields = fieldPathsOf(upstream).filter(isOwn);
      expect(asSet(fieldPathsIn(ours).filter(isOwn))).toEqual(asSet(fields));

      const create = await install(server, crd, served);
      const celMessages = celMessagesOf(upstream);
      for (const body of sampleBodies(upstream, Math.min(900, 30 + 3 * fields.length), SEED)) {
        const manifest = { apiVersion, kind, metadata: { name: 'sample' }, ...body };
        const shown = JSON.stringify(manifest);
        const answer = await create(manifest);
        const [actual, predicted] = [objectionsOf(answer, celMessages), predictObjections(ours, manifest)];
        expect.soft(asSet(predicted.dropped), shown).toEqual(asSet(actual.dropped));
        expect.soft(asSet(predicted.refused), shown).toEqual(asSet(actual.refused));

        // The server leaves CEL rules out once the schema has found certain violations.
        if (actual.refused.length === 0)
          expect.soft(asSet(predictCelRefusals(ours, manifest, version)), shown).toEqual(asSet(actual.refusedByCel));

        tally.manifests++;
        tally[answer.ok ? 'accepted' : actual.refused.length === 0 ? 'onlyCel' : 'refused']++;
        if (actual.dropped.length > 0) tally.withDroppedFields++;
        if (!answer.ok) continue;

        const stored = { ...answer.body, metadata: manifest.metadata, status: undefined };
        const added = addedInLists(manifest, JSON.parse(JSON.stringify(stored)));
        expect.soft(predictStored(ours, manifest), shown).toEqual(stored);
        expect
          .soft(predictAddedInLists(listDefaults(catalog, apiVersion, kind, version), manifest), shown)
          .toEqual(added);
        if (Object.keys(added).length > 0) tally.withListDefaults++;
      }
    },
    600_000,
  );
});

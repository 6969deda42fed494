import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import { DROPPED_IN_SCHEMAS, DROPPED_VALUES } from '../../server/src/catalog/dropped-values';
import { commonListDefaults } from '../../server/src/catalog/list-defaults';
import { at } from '../../server/src/document/access';
import { setIn } from '../../server/src/document/update';
import { fromPlain, type Mapping, type Plain, toPlain } from '../../server/src/document/value';
import { widgetCrd } from '../../server/src/rules/argocd/support/examples/crds';
import { ApiServer } from './apiserver/launch';

const CRD = 'apiextensions.k8s.io/CustomResourceDefinition';
const SPEC = 'spec.versions.*.schema.openAPIV3Schema.properties.spec';

const crd = parse(widgetCrd());
crd.spec.versions[0].additionalPrinterColumns = [
  { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
];
const SAMPLES = {
  [CRD]: crd,
  'apiregistration.k8s.io/APIService': {
    apiVersion: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
    metadata: { name: 'v1.example.com' },
    spec: {
      group: 'example.com',
      version: 'v1',
      groupPriorityMinimum: 1,
      versionPriority: 1,
      service: { namespace: 'a', name: 'a' },
    },
  },
};

let server: ApiServer;
beforeAll(async () => void (server = await ApiServer.start()), 150_000);
afterAll(() => server?.stop());

/** What the server makes of one field, under client-side and under server-side apply. */
async function stored(type: string, pattern: string, value: Plain) {
  const path = pattern.split('.').map((step) => (step === '*' ? 0 : step));
  const sample = SAMPLES[type];
  const body = toPlain(setIn(fromPlain(sample) as Mapping, path, fromPlain(value)));
  const url = `/apis/${sample.apiVersion}/${sample.kind.toLowerCase()}s`;
  const answers = [
    await server.send('POST', `${url}?dryRun=All&fieldValidation=Strict`, body),
    await server.send(
      'PATCH',
      `${url}/${sample.metadata.name}?dryRun=All&fieldManager=test`,
      body,
      'application/apply-patch+yaml',
    ),
  ];
  return answers.map((answer) => {
    expect(answer.ok, answer.body.message).toBe(true);
    const kept = at(fromPlain(answer.body), ...path);
    return kept && toPlain(kept);
  });
}

it.each([
  ...Object.entries(DROPPED_VALUES).flatMap(([type, rows]) =>
    Object.entries(rows).map((row) => [type, ...row] as const),
  ),
  ...Object.entries(DROPPED_IN_SCHEMAS).map(([key, value]) => [CRD, `${SPEC}.${key}`, value] as const),
])('the API server drops, from a %s, %s: %j', async (type, pattern, value) => {
  expect(await stored(type, pattern, value)).toEqual([undefined, undefined]);
});

it.each<[string, Plain]>([
  ['spec.versions.*.served', false],
  ['spec.versions.*.subresources', {}],
  [`${SPEC}.minProperties`, 0],
  [`${SPEC}.additionalProperties`, false],
])('it keeps %s: %j', async (pattern, value) => {
  expect(await stored(CRD, pattern, value)).toEqual([value, value]);
});

it("the API server adds to a StatefulSet's claim template what the catalog says", async () => {
  const labels = { app: 'db' };
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const spec = {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [{ name: 'db', image: 'db' }] } },
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
  };
  const { body } = await server.send(
    'PATCH',
    '/apis/apps/v1/namespaces/default/statefulsets/db?dryRun=All&fieldManager=test',
    { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name: 'db' }, spec },
    'application/apply-patch+yaml',
  );
  // Argo CD fills in what is missing from these by itself.
  const others = Object.entries(body.spec.volumeClaimTemplates[0]).filter(
    ([key]) => !/^(metadata|spec|status)$/.test(key),
  );
  const known = commonListDefaults('apps', 'StatefulSet').map(({ path, value }) => [path.at(-1), value]);
  expect(Object.fromEntries(others)).toEqual(Object.fromEntries(known));
});

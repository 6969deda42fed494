import { parseVersion } from '../../../server/src/catalog/version';
import { type FieldSchema, isClusterScoped, splitApiVersion } from '../../../server/src/catalog/schemas';
import type { ApiServer } from './launch';

export interface ServedKind {
  apiVersion: string;
  kind: string;
  namespaced: boolean;
  /** Of the group and version, and of the collection in the namespace `default`. */
  base: string;
  url: string;
}

export async function versionOf(server: ApiServer) {
  return parseVersion((await server.send('GET', '/version')).body.gitVersion)!;
}

/** The kinds that the server stores. */
export async function servedKinds(server: ApiServer): Promise<ServedKind[]> {
  const { groups } = (await server.send('GET', '/apis')).body;
  const bases = ['/api/v1', ...groups.flatMap(({ versions }) => versions.map((one) => `/apis/${one.groupVersion}`))];
  const lists = await Promise.all(bases.map(async (base) => ({ base, ...(await server.send('GET', base)).body })));
  return lists.flatMap(({ base, groupVersion, resources }) =>
    resources
      .filter(({ name, verbs }) => !name.includes('/') && verbs.includes('create') && verbs.includes('list'))
      .map(({ name, kind, namespaced }) => ({
        apiVersion: groupVersion,
        kind,
        namespaced,
        base,
        url: `${base}${namespaced ? '/namespaces/default' : ''}/${name}`,
      })),
  );
}

export const isNamespaced = ({ apiVersion, kind }: ServedKind) =>
  !isClusterScoped(splitApiVersion(apiVersion).group, kind);

/** What the server objects to in a dry run. */
export async function complaintsAbout(server: ApiServer, { url }: ServedKind, manifest): Promise<string[]> {
  const inNamespace = url.replace(
    '/default/',
    () => `/${encodeURIComponent(manifest.metadata?.namespace || 'default')}/`,
  );
  const { ok, body } = await server.send('POST', `${inNamespace}?dryRun=All`, manifest);
  return ok
    ? []
    : (body.details?.causes?.map(({ field, message }) => `${field}: ${message}`) ?? [body.message ?? body]);
}

/** For each format: a text that has it, and those that do not. */
export const SAMPLES: Record<string, string[]> = {
  base64: ['YWJj', 'abc', 'a b='],
  quantity: ['1', '1GB', '1gi', '1K', '1 Gi', '0,5', ''],
  'dns-label': ['a', 'A', 'a.b', 'a_b', 'a-', 'a'.repeat(64)],
  'dns-subdomain': ['a.example.com', 'A.example.com', 'a_b', 'a..b', '-a', 'a'.repeat(254)],
  domain: ['example.com', 'example', 'Example.com'],
  'webhook-name': ['a.example.com', 'example.com', 'A.example.com'],
  'webhook-url': [
    'https://example.com/a',
    'http://example.com',
    'example.com',
    'https://example.com/a?b=c',
    'https://a@example.com',
  ],
  'external-name': ['example.com.', 'https://example.com', 'example.com:5432', 'Example.com', '.'],
  'domain-path': ['example.com/a', 'nginx', 'example.com/', 'Example.com/a'],
  'driver-name': ['Csi.example.com', 'example.com/a', 'a_b'],
  'limit-type': ['Container', 'container', 'PVC'],
  'quota-name': ['pods', 'deployments', 'limits.storage', 'storage', 'limits.hugepages-2Mi'],
  'json-path': ['.spec.a', 'spec.a'],
  share: ['100%', '101%', '1', '2.5%'],
  'descending-path': ['/a..b', '../a', '/a/..'],
  'routable-ip': ['10.0.0.1', '10.0.0', 'example.com', '127.0.0.1', '0.0.0.0', '169.254.0.1', '::1', 'fe80::1'],
  'padded-cidr': [' 10.0.0.0/8', '10.0.0.1', '10.0.0.0/8,11.0.0.0/8'],
  'name-prefix': ['a', 'A', 'a_b'],
  host: ['a.example.com', 'A.example.com', 'a.example.com:80', 'https://a.example.com', '*', 'a.*.com', 'example.com.'],
  'path-segment': ['a', 'a/b', 'a%b', '..'],
  'label-key': ['example.com/a', 'a b', 'a/b/c', 'Example.com/a', '/a', 'a'.repeat(64)],
  'annotation-key': ['Example.com/a', 'a b', 'a/b/c', 'a.', 'a'.repeat(64)],
  'label-value': ['A_b.c', 'a b', '1.0+2', 'a/b', '-a', 'a'.repeat(64)],
  'data-key': ['.a_b', 'a/b', 'a b', '..a'],
  'resource-name': ['cpu', 'memry', 'storage', 'CPU'],
  'header-name': ['X-A', 'X_A', 'Host:'],
  'env-name': ['A', 'A=B', 'é'],
  'port-name': ['http', 'HTTP', '80', 'a--b', 'a_b', 'a'.repeat(16)],
  percentage: ['25%', '1', '2.5%', 'all'],
  'relative-path': ['a/b', '/a', 'a/../b'],
  'absolute-path': ['/a', 'a'],
  'field-path': ['metadata.name', 'metadata.nme', 'spec.nodename', 'status.phase'],
  'container-resource': ['limits.cpu', 'limit.cpu', 'limits.memry', 'cpu'],
  'time-zone': [
    'Europe/Paris',
    'Europe/Pars',
    'Central Europe',
    'PST',
    'IST',
    'UTC+2',
    'utc',
    'Local',
    'europe/berlin',
    'Europe/BERLIN',
    'us/eastern',
    'Asia/Beijing',
  ],
  'cluster-ip': ['None', 'none', '10.0.0'],
  ip: ['10.0.0.1', '10.0.0', '10.0.0.256', 'example.com', '10.0.0.1/32'],
  cidr: ['10.0.0.0/8', '10.0.0.0', '10.0.0.0/33'],
};

const BACKEND = { service: { name: 'a', port: { number: 1 } } };

/** By Go type: what the server wants before it looks at the other fields. */
const CONTEXT = {
  Container: { restartPolicy: 'Always' },
  CustomResourceConversion: { strategy: 'Webhook' },
  IngressBackend: BACKEND,
  IngressSpec: { defaultBackend: BACKEND },
  ResourceFieldSelector: { containerName: 'a' },
  ServiceBackendPort: { number: 1 },
  ServiceSpec: { type: 'NodePort' },
  Toleration: { key: 'a' },
  VolumeResourceRequirements: { requests: { storage: '1' } },
  WebhookClientConfig: { service: { name: 'a', namespace: 'a' } },
};

/** What a field changes in that context. */
const RIVALS = {
  'IngressBackend.resource': { service: undefined },
  'ServiceSpec.externalName': { type: 'ExternalName' },
  'ServiceSpec.loadBalancerSourceRanges': { type: 'LoadBalancer' },
  'ServiceSpec.sessionAffinityConfig': { sessionAffinity: 'ClientIP' },
  'SeccompProfile.localhostProfile': { type: 'Localhost' },
  'WebhookClientConfig.url': { service: undefined },
  'ServiceBackendPort.name': { number: undefined },
};

/** A value with what is required. */
export function sampleOf(schema: FieldSchema) {
  const { type, enum: choices, format = '', minimum = 1, required = [] } = schema.facts;
  if (choices) return choices.find(Boolean);
  if (type === 'integer' || type === 'number' || type === 'int-or-string') return Math.max(1, minimum);
  if (type === 'boolean') return true;
  if (type === 'array') return [sampleOf(schema.items!)];
  if (type !== 'object') return SAMPLES[format]?.[0] ?? 'a';
  if (schema.values) return { [SAMPLES[schema.facts.keyFormat ?? '']?.[0] ?? 'a']: sampleOf(schema.values) };
  const { typeName = '' } = schema.facts;
  return {
    ...Object.fromEntries(required.map((name) => [name, sampleOf(schema.fields.get(name)!)])),
    ...CONTEXT[typeName],
  };
}

export interface Place {
  schema: FieldSchema;
  /** The Go type and field that hold it, and the whole path. */
  owner: string;
  path: string;
  /** The manifest with a value there. */
  fill: (value: unknown) => unknown;
}

/** Every place in a kind. The type that holds itself is entered once. */
export function* placesIn(place: Place, above: FieldSchema[] = []): Generator<Place> {
  const { schema, path, fill } = place;
  if (above.includes(schema) && schema.facts.typeName) return;
  yield place;
  const below = (child: FieldSchema, step: string, owner: string, wrap) =>
    placesIn({ schema: child, owner, path: `${path}.${step}`, fill: (value) => fill(wrap(value)) }, [...above, schema]);
  for (const [name, field] of schema.fields)
    yield* below(field, name, `${schema.facts.typeName}.${name}`, (value) => ({
      ...sampleOf(schema),
      ...RIVALS[`${schema.facts.typeName}.${name}`],
      [name]: value,
    }));
  if (schema.items) yield* below(schema.items, '*', place.owner, (value) => [value]);
  if (schema.values)
    yield* below(schema.values, '*', place.owner, (value) => ({ [Object.keys(sampleOf(schema))[0]]: value }));
}

/** For each thing that a schema demands of a value: its name, and values that break it. */
export function* violationsOf(schema: FieldSchema): Generator<[string, unknown[]]> {
  const { required = [], enum: choices, format = '', keyFormat, minimum, maximum, minLength, maxLength } = schema.facts;
  for (const name of required) {
    const zeros = { string: [''], array: [[]] }[schema.fields.get(name)!.facts.type as string] ?? [];
    yield [
      `required ${schema.facts.typeName}.${name}`,
      [undefined, ...zeros].map((zero) => ({ ...sampleOf(schema), [name]: zero })),
    ];
  }
  if (choices) yield ['enum', ['Bogus']];
  if (SAMPLES[format]) yield [format, SAMPLES[format].slice(1)];
  if (keyFormat) yield [keyFormat, SAMPLES[keyFormat].slice(1).map((key) => ({ [key]: sampleOf(schema.values!) }))];
  if (minimum !== undefined) yield ['minimum', [minimum - 1]];
  if (maximum !== undefined) yield ['maximum', [maximum + 1]];
  if (minLength) yield ['minLength', ['']];
  if (maxLength !== undefined) yield ['maxLength', ['a'.repeat(maxLength + 1)]];
}

import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import type { Version } from '../../server/src/catalog/version';
import { type FieldSchema, schemaFromCrd, schemaOf, validate } from '../../server/src/catalog/schemas';
import { fromPlain } from '../../server/src/document/value';
import { COMBINATIONS } from '../rules/schema/combinations';
import { EXCLUSIVE, EXCLUSIVE_SPECS, REPEATS, widget, WIDGETS } from '../rules/schema/widgets';
import { catalog, workload } from '../support/repository';
import {
  violationsOf,
  complaintsAbout,
  isNamespaced,
  placesIn,
  versionOf,
  sampleOf,
  type ServedKind,
  servedKinds,
} from './apiserver/built-ins';
import { install, objectionsOf } from './apiserver/crds';
import { ApiServer } from './apiserver/launch';
import { sampleBodies } from './apiserver/manifests';
import { predictObjections } from './apiserver/predict';

let server: ApiServer;
let version: Version;
let kinds: ServedKind[];

beforeAll(async () => {
  server = await ApiServer.start();
  [version, kinds] = [await versionOf(server), await servedKinds(server)];
}, 180_000);

afterAll(() => server?.stop());

const rootOf = ({ apiVersion, kind }: ServedKind) => schemaOf(catalog, apiVersion, kind, version)!;

/**
 * What a dry run of creating the object cannot show. The server names a LimitRange itself, though nothing can apply one
 * without a name. A StatefulSet's claims are validated when they are made, and the rules skip the names of its pods.
 */
const NOT_ON_CREATE =
  /^LimitRange(?:\.metadata)? required|^StatefulSet\.spec\.(?:volumeClaimTemplates\.\*\.metadata|template\.spec\.(?:hostname|subdomain) )/;

describe('the schemas of built-in kinds', () => {
  it('cover every kind that the server stores, with its scope', () => {
    expect(kinds.length).toBeGreaterThan(45);
    expect(kinds.filter((kind) => !rootOf(kind) || isNamespaced(kind) !== kind.namespaced)).toEqual([]);
  });

  it("have the fields and types of the server's OpenAPI", async () => {
    const differences: string[] = [];
    for (const served of kinds) {
      const { schemas } = (await server.send('GET', `/openapi/v3${served.base}`)).body.components;
      const seen = new Set();
      const compare = (ours: FieldSchema, use, path: string) => {
        const theirs = schemas[(use.allOf?.[0] ?? use).$ref?.split('/').at(-1)] ?? use;
        if (seen.has(ours) || !ours.facts.type || !(theirs.type ?? theirs.oneOf)) return;
        seen.add(ours);
        const type = theirs.type ?? (theirs.format === 'int-or-string' ? theirs.format : 'quantity');
        const names = Object.keys(theirs.properties ?? {}).filter((name) => name !== 'status' || path !== served.kind);
        const isSameWidth = theirs.format === 'int32' ? !!ours.facts.format : ours.facts.format !== 'go-int32';
        if (type !== ours.facts.type || !isSameWidth || names.sort().join() !== [...ours.fields.keys()].sort().join())
          differences.push(path);
        for (const [name, field] of ours.fields) compare(field, theirs.properties?.[name] ?? {}, `${path}.${name}`);
        const member = ours.items ?? ours.values;
        if (member) compare(member, theirs.items ?? theirs.additionalProperties ?? {}, `${path}.*`);
      };
      const isIt = ({ group, version, kind }) =>
        kind === served.kind && [group, version].filter(Boolean).join('/') === served.apiVersion;
      compare(
        rootOf(served),
        Object.values<object>(schemas).find((one) => one['x-kubernetes-group-version-kind']?.some(isIt)),
        served.kind,
      );
    }
    expect(differences).toEqual([]);
  }, 120_000);

  it('demand nothing, at any place, that the server does not', async () => {
    const unconfirmed: string[] = [];
    let confirmed = 0;
    for (const served of kinds) {
      const { apiVersion, kind } = served;
      const top = {
        schema: rootOf(served),
        owner: kind,
        path: kind,
        fill: (value) => ({ ...value, apiVersion, kind }),
      };
      for (const { schema, path, fill } of placesIn(top)) {
        const violations = [...violationsOf(schema)].filter(([demand]) => !NOT_ON_CREATE.test(`${path} ${demand}`));
        const before = violations.length > 0 ? await complaintsAbout(server, served, fill(sampleOf(schema))) : [];
        for (const [demand, values] of violations) {
          const answers = await Promise.all(values.map((value) => complaintsAbout(server, served, fill(value))));
          for (const [index, value] of values.entries()) {
            const gained = answers[index].filter((complaint) => !before.includes(complaint));
            const offered = /supported values: (.*)/.exec(gained.join('\n'))?.[1].match(/[^", ]+/g) ?? [];
            const hasChoices = demand !== 'enum' || offered.every((choice) => schema.facts.enum!.includes(choice));
            const isOurs = validate(schema, fromPlain(JSON.parse(JSON.stringify(value)))).length > 0;
            if (isOurs && gained.length > 0 && hasChoices) confirmed++;
            else unconfirmed.push(`${path} ${demand}: ${JSON.stringify(value).slice(0, 40)} ${offered.join()}`);
          }
        }
      }
    }
    expect(unconfirmed).toEqual([]);
    expect(confirmed).toBeGreaterThan(10_000);
  }, 900_000);
});

const apply = (text, ...flags) => server.kubectl(['apply', '--dry-run=server', ...flags], text);

describe('the table of combinations', () => {
  it.each(COMBINATIONS)('agrees with the server on $refused', async ({ refused, accepted }) => {
    expect(await apply(accepted, '--server-side'), accepted).toMatchObject({ ok: true });
    expect(await apply(refused, '--server-side'), refused).toMatchObject({ ok: false });
  });
});

it('a number beyond 32 bits is refused by a built-in kind, and not by a CRD', async () => {
  const web = (replicas) => workload('Deployment', 'web').replace('spec:', `spec:\n  replicas: ${replicas}`);
  expect(await apply(web(2 ** 31 - 1), '--server-side')).toMatchObject({ ok: true });
  expect(await apply(web(2 ** 31), '--server-side')).toMatchObject({ ok: false });
  const crd = parse(WIDGETS.replace('type: number', 'type: integer, format: int32'));
  const create = await install(server, crd, crd.spec.versions[0]);
  const sample = (ratio) => ({
    apiVersion: 'example.com/v1',
    kind: 'Widget',
    metadata: { name: 'a' },
    spec: { colour: 'red', ratio },
  });
  expect([(await create(sample(2 ** 31 - 1))).ok, (await create(sample(2 ** 31))).ok]).toEqual([true, true]);
});

describe('an unknown field', () => {
  const misspelt = workload('Deployment', 'web', { container: 'imagePullPolcy: Always' });

  it('is refused by server-side apply, and dropped by a client-side apply that does not validate', async () => {
    const words = expect.stringContaining('field not declared in schema');
    expect(await apply(misspelt, '--server-side', '--validate=ignore')).toEqual({ ok: false, output: words });
    expect(await apply(misspelt, '--validate=ignore')).toMatchObject({ ok: true });
  });

  it("is dropped by server-side apply only under the `items` of a CRD's schema", async () => {
    // Another test installs the CRD under its own name.
    const crd = WIDGETS.replaceAll('example.com', 'other.example.com');
    const isTaken = async (right, wrong) =>
      (await apply(crd.replace(right, wrong), '--server-side', '--validate=ignore')).ok;
    expect(await isTaken('required: [name]', 'requird: [name]')).toBe(true);
    expect(await isTaken('required: [colour', 'requird: [colour')).toBe(false);
  });
});

describe('the schema that is read from a CRD', () => {
  it('has the alternatives that the server holds a resource to', async () => {
    const crd = parse(EXCLUSIVE);
    const create = await install(server, crd, crd.spec.versions[0]);
    for (const [lines, isValid] of EXCLUSIVE_SPECS)
      expect((await create(parse(widget(`colour: red, ${lines}`)))).ok, lines).toBe(isValid);
    for (const [lines, repeat] of REPEATS)
      expect((await create(parse(widget(`colour: red, ${lines}`)))).ok, lines).toBe(repeat === undefined);
  });

  it('drops and refuses what the server does', async () => {
    const crd = parse(WIDGETS);
    const [served] = crd.spec.versions;
    const ours = schemaFromCrd(fromPlain(served.schema.openAPIV3Schema), false)!;
    const create = await install(server, crd, served);
    const asSets = ({ dropped, refused }) => [new Set(dropped), new Set(refused)];
    let refusals = 0;
    for (const body of sampleBodies(served.schema.openAPIV3Schema, 600, 20_251)) {
      const manifest = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'sample' }, ...body };
      const answer = await create(manifest);
      expect(asSets(predictObjections(ours, manifest)), JSON.stringify(body)).toEqual(asSets(objectionsOf(answer, [])));
      if (!answer.ok) refusals++;
    }
    expect(refusals).toBeGreaterThan(100);
    expect(refusals).toBeLessThan(500);
  }, 120_000);
});

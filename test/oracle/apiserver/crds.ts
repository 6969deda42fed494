import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { until } from '../programs';
import type { Answer, ApiServer } from './launch';

export function readCrds(folder: string) {
  const crds = readdirSync(folder)
    .filter((name) => /\.ya?ml$/.test(name))
    .flatMap((name) => parseAllDocuments(readFileSync(join(folder, name), 'utf8')).map((one) => one.toJS()))
    .filter((document) => document?.kind === 'CustomResourceDefinition');
  if (crds.length === 0) throw new Error(`${folder} has no CRD.`);
  return crds;
}

/** Installs one API version of a CRD alone, so that nothing is converted, and returns a dry run of creating one. */
export async function install(server: ApiServer, crd, version): Promise<(manifest: object) => Promise<Answer>> {
  const definitions = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
  const { group, names, scope } = crd.spec;
  const namespace = scope === 'Cluster' ? '' : '/namespaces/default';
  const collection = `/apis/${group}/${version.name}${namespace}/${names.plural}`;

  await server.send('DELETE', `${definitions}/${crd.metadata.name}`);
  await until(async () => !(await server.send('GET', `${definitions}/${crd.metadata.name}`)).ok, 'a CRD to go');
  const spec = { group, names, scope, versions: [{ ...version, storage: true }] };
  const answer = await server.send('POST', definitions, { ...crd, spec, status: undefined });
  if (!answer.ok) throw new Error(answer.body.message);
  await until(async () => (await server.send('GET', collection)).ok, `${collection} to be served`);
  return (manifest) => server.send('POST', `${collection}?dryRun=All&fieldValidation=Warn`, manifest);
}

/** What the CEL rules of a schema say when they fail. */
export function celMessagesOf(schema): string[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const own = (schema['x-kubernetes-validations'] ?? []).map(({ message, rule }) => message ?? rule);
  return [...own, ...Object.values(schema).flatMap(celMessagesOf)];
}

/** The server's objections, as paths. */
export function objectionsOf({ ok, status, body, warnings }: Answer, celMessages: string[]) {
  if (!ok && status !== 422) throw new Error(`The server answered ${status}: ${body.message}`);
  const causes = ok ? [] : body.details.causes;
  const isCel = ({ message }) => celMessages.some((text) => message.includes(text));
  // The server also calls unknown whatever is in a value of the wrong type, which to us is the one mistake.
  const mistyped = causes.filter(({ message }) => message.includes('must be of type')).map(({ field }) => field);
  const isInMistyped = (path) => mistyped.some((field) => path.startsWith(`${field}.`) || path.startsWith(`${field}[`));
  const unknown = warnings.flatMap((warning) => /unknown field \\"(.*)\\"/.exec(warning)?.[1] ?? []);
  return {
    dropped: unknown.filter((path) => !isInMistyped(path)),
    // A cause without a field sums up others.
    refused: causes.filter((cause) => !isCel(cause) && cause.field !== '<nil>').map(({ field }) => field),
    refusedByCel: causes.filter(isCel).map(({ field }) => field),
  };
}

/** The paths of all the fields that an OpenAPI schema names. */
export function fieldPathsOf(schema, path = ''): string[] {
  const each = schema.items ?? schema.additionalProperties;
  const children = [...Object.entries(schema.properties ?? {}), ...(each ? [['*', each]] : [])];
  return children.flatMap(([name, child]) => [`${path}.${name}`, ...fieldPathsOf(child, `${path}.${name}`)]);
}

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { importSource } from '../import-source.mjs';

/** The newest that runs on Node 20. */
export const PEER = 'yaml-language-server@1.25.0';

function toJsonSchema({ facts, fields, items, values, isClosed }) {
  return {
    type: facts.type === 'int-or-string' ? ['integer', 'string'] : facts.type,
    enum: facts.enum,
    required: facts.required?.filter((name) => !('default' in (fields.get(name)?.facts ?? {}))),
    properties:
      fields.size > 0 ? Object.fromEntries([...fields].map(([name, field]) => [name, toJsonSchema(field)])) : undefined,
    items: items && toJsonSchema(items),
    additionalProperties: isClosed ? false : values && toJsonSchema(values),
  };
}

/** Installs the peer in a scratch folder. It gets our schemas for the kinds in a text, and stays off the network. */
export async function installPeer(scratch) {
  execFileSync(
    'npm',
    ['install', '--prefix', join(scratch, 'peer'), '--no-audit', '--no-fund', '--ignore-scripts', PEER],
    { stdio: 'pipe' },
  );
  const { catalogAt, componentOf, schemaOf, supportedMinors } = await importSource(`
    export { catalogAt } from './server/src/host/repository';
    export { componentOf, schemaOf } from './server/src/catalog/schemas';
    export { supportedMinors } from './server/src/catalog/version';
  `);
  const catalog = catalogAt(fileURLToPath(new URL('../../schemas', import.meta.url)));
  return {
    parameters: [join(scratch, 'peer/node_modules/yaml-language-server/bin/yaml-language-server')],
    settingsFor(text) {
      const kinds = new Map(
        [...text.matchAll(/^apiVersion: (.*)\nkind: (.*)/gm)].map(([, apiVersion, kind]) => [kind, apiVersion]),
      );
      const allOf = [...kinds].map(([kind, apiVersion]) => {
        const release = supportedMinors(componentOf(apiVersion.split('/')[0])).at(-1);
        return {
          if: { properties: { kind: { const: kind } } },
          then: toJsonSchema(schemaOf(catalog, apiVersion, kind, release)),
        };
      });
      const path = join(scratch, `schema-${kinds.size}.json`);
      writeFileSync(path, JSON.stringify(kinds.size === 1 ? allOf[0].then : { allOf }));
      const off = { enable: false };
      return { yaml: { validate: true, schemaStore: off, kubernetesCRDStore: off, schemas: { [path]: '**/*.yaml' } } };
    },
  };
}

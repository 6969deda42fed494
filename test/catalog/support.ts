import { readFileSync } from 'node:fs';
import { Catalog } from '../../server/src/catalog/catalog';
import { parseVersion } from '../../server/src/catalog/version';

export const readSchemaFile = (path) =>
  JSON.parse(readFileSync(new URL(`../../schemas/${path}`, import.meta.url), 'utf8'));

export const catalog = new Catalog(readSchemaFile);

export const version = (text) => parseVersion(text)!;

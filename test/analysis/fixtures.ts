import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ALL_RULES } from '../../server/src/rules/index';
import type { Files } from '../support/repository';

const folder = fileURLToPath(new URL('../../examples', import.meta.url));
const EXAMPLES: Files = Object.fromEntries(
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter(({ name }) => name.endsWith('.yaml'))
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => [relative(folder, path).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
);

/** The example repository, and each rule's bad example. */
export const FIXTURES = [
  { name: 'examples', files: EXAMPLES, base: undefined },
  ...ALL_RULES.map(({ id, docs }) => ({ name: id, files: { ...docs.base, ...docs.bad } as Files, base: docs.base })),
];

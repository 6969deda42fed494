import { fileStart } from '../document/origin';
import { readDocuments, type YamlDocument } from '../document/read';
import type { Dialect } from '../document/syntax';
import { fileText } from '../document/traced-text';
import { type Mapping, mapping, type Value } from '../document/value';
import type { ParsedTemplate, TemplateSyntaxError } from '../template/ast';
import { parseTemplate } from '../template/parser';
import { type Query, query, type Snapshot } from './snapshot';

function documentsQuery(dialect: Dialect): Query<string, readonly YamlDocument[] | undefined> {
  return query((snapshot, path) => {
    const file = snapshot.file(path);
    if (!file || 'text' in file) return file && readDocuments(fileText(path, file.text), dialect, snapshot.cache);
    const problem = {
      at: fileStart(path),
      message: `This file cannot be read: ${file.reason}`,
      cause: 'limit',
    } as const;
    return [{ problem, repeatedKeys: [], maybe: false, nodes: 0, start: 0, end: 0 }];
  });
}

const DOCUMENTS = { kubectl: documentsQuery('kubectl'), kustomize: documentsQuery('kustomize') };

/** The YAML documents of a file; `undefined` if there is no such file. */
export function documentsOf(
  snapshot: Snapshot,
  path: string,
  dialect: Dialect = 'kubectl',
): readonly YamlDocument[] | undefined {
  return snapshot.ask(DOCUMENTS[dialect], path);
}

/** A document's value, or where Go's reader drops the end of it without a word, the part before. */
export function asGoReads(snapshot: Snapshot, { value, problem, start }: YamlDocument): Value | undefined {
  if (!problem?.isIgnored) return value;
  const { file, start: end } = problem.at;
  return readDocuments(fileText(file, snapshot.text(file)?.slice(start, end) ?? '', start))[0]?.value;
}

/** The map that a file such as a values file holds: empty if it is blank, and open if it cannot be parsed. */
export function mappingIn(documents: readonly YamlDocument[], file: string): Mapping {
  const [first] = documents;
  return first?.value?.kind === 'map' ? first.value : mapping([], fileStart(file), first !== undefined);
}

const template = query((snapshot, path) => {
  const text = snapshot.text(path);
  return text === undefined ? undefined : parseTemplate(fileText(path, text));
});

export function templateOf(snapshot: Snapshot, path: string): ParsedTemplate | TemplateSyntaxError | undefined {
  return snapshot.ask(template, path);
}

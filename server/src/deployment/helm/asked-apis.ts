import { componentOf } from '../../catalog/schemas';
import { at, textAt } from '../../document/access';
import type { YamlDocument } from '../../document/read';
import { setIn } from '../../document/update';
import { scalar } from '../../document/value';
import { isBuiltInGroup } from '../kinds';

const API = /^([\w.-]+)\/(v(\d+)(?:(alpha|beta)(\d+))?)\/(\w+)$/;

/**
 * A chart may choose a custom resource's `apiVersion` by asking which ones the cluster serves. The resource is there
 * whatever the answer, so it is kept, in doubt, under the most mature version that was asked about.
 */
export function withAskedVersion(document: YamlDocument, asked: ReadonlySet<string>): YamlDocument {
  const { value } = document;
  const written = at(value, 'apiVersion');
  if (value?.kind !== 'map' || written?.kind !== 'unknown') return document;
  const choices = [...asked].flatMap((name) => {
    const [, group = '', version, major = '', stage = 'stable', minor = '', kind] = API.exec(name) ?? [];
    return kind !== undefined && kind === textAt(value, 'kind')
      ? { group, version, rank: [stage, major, minor].join() }
      : [];
  });
  const best = choices.sort((a, b) => a.rank.localeCompare(b.rank, 'en', { numeric: true })).at(-1);
  // What is said of the kinds that we know depends on their version.
  if (
    !best ||
    isBuiltInGroup(best.group) ||
    componentOf(best.group) ||
    choices.some(({ group }) => group !== best.group)
  )
    return document;
  const guess = scalar(`${best.group}/${best.version}`, { ...written.origin, maybe: true });
  return { ...document, value: setIn(value, ['apiVersion'], guess), maybe: true };
}

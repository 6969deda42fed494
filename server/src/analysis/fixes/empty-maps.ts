import type { ChartUse, Subject } from '../../deployment/model';
import { at } from '../../document/access';
import { applyChanges, type Change, takesAway } from '../../document/edit/change';
import { isNull, type Mapping, type Path } from '../../document/value';

// `automated: {}` turns automated sync on, and an empty selector selects all. So a map that a fix empties stays,
// unless it is known to mean nothing.

const METADATA = /^(?!matchLabels$)(?:metadata|\w*(?:annotation|label)s?)$/i;
const FREE_FORM = /^(?:(?:data|stringData|parameters)(?:\/|$)|spec\/disks$)/;

/** Whether the map at a path, if it is empty, is the same as none. */
export function isIdleWhenEmpty(subject: Subject, path: Path): boolean {
  const { rendered } = subject as Partial<ChartUse>;
  // An empty map adds nothing to a chart's defaults, but the repository's own templates may range over its key.
  if (rendered === false) return true;
  if (rendered === undefined && FREE_FORM.test(path.join('/'))) return true;
  const isTemplateMetadata = path.at(-1) === 'metadata' && path.at(-2) === 'template' && path.length === 3;
  return METADATA.test(String(path.at(-1))) && !isTemplateMetadata;
}

/** Whether a map that the changes only empty has vanished, or has become a null, which erases a chart's defaults. */
export function losesEmptiedMap(subject: Subject, changes: readonly Change[], after: Mapping | undefined): boolean {
  const expected = applyChanges(subject.value, changes);
  const isLost = (path: Path): boolean => {
    const actual = at(after, ...path);
    if (at(expected, ...path)?.kind !== 'map' || (actual && !isNull(actual))) return false;
    return !isIdleWhenEmpty(subject, path) || (actual !== undefined && 'rendered' in subject);
  };
  return changes.filter(takesAway).some(({ path }) => path.some((_, length) => isLost(path.slice(0, length))));
}

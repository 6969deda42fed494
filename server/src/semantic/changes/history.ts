import type { RenderUnit, RepositoryModel } from '../../deployment/model';
import { modelOf } from '../../deployment/repository-model';
import { groupBy } from '../../util/group-by';
import { rootOf } from '../../workspace/paths';

/**
 * The repository before the last commits that changed the same lines of some files as the working tree does, or that
 * forced a sync, newest first. Where such a commit was refused, that is what is still live.
 */
export function* modelsBefore(old: RenderUnit, now: RenderUnit, files: readonly string[]): Generator<RepositoryModel> {
  const [base, current] = [old.tree.model.snapshot, now.tree.model.snapshot];
  const paths = [...new Set(files)].filter((file) => file !== '' && rootOf(file) === '').sort();
  const changed = new Set(paths.flatMap((file) => changedLines(base.text(file), current.text(file))));
  const isRelevant = (line: string): boolean => changed.has(line) || line.includes('Force=true');
  if (changed.size > 0) for (const snapshot of base.inputs.before?.(paths, isRelevant) ?? []) yield modelOf(snapshot);
}

function changedLines(before = '', after = ''): string[] {
  const linesOf = (text: string): Map<string, string[]> => groupBy(text.split('\n'), (line) => line.trim());
  const [old, now] = [linesOf(before), linesOf(after)];
  return [...old.keys(), ...now.keys()].filter((line) => line && old.get(line)?.length !== now.get(line)?.length);
}

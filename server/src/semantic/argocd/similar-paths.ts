import { isApp, type RepositoryModel } from '../../deployment/model';
import { at, textAt } from '../../document/access';
import { lineAt, lineStartOf } from '../../document/lines';
import { type Location, locationKey, type Origin } from '../../document/origin';
import { memoize } from '../../util/memoize';
import { didYouMean } from '../../util/spelling';
import { isInside, joinPath, nameOf, resolvePath, rootOf, withoutRoot } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { namesNear } from '../many-names';

const namesOf = memoize((entries: readonly { readonly name: string }[]) => entries.map(({ name }) => name));

/** The path that exists and differs from this one only by typos. */
export function similarPath(snapshot: Snapshot, path: string): string | undefined {
  let found = '';
  for (const step of path.split('/')) {
    const names = namesNear(step, namesOf(snapshot.list(found) ?? []));
    const name = names.includes(step) ? step : meantByTypo(step, names);
    if (name === undefined) return undefined;
    found = joinPath(found, name);
  }
  return found === path ? undefined : found;
}

/** The pattern with the folders before its first wildcard respelt. */
export function similarPattern(snapshot: Snapshot, pattern: string): string | undefined {
  const literal = pattern.replace(/(?:^|\/)[^/]*[*?[].*/, '');
  const similar = literal === '' ? undefined : similarPath(snapshot, literal);
  return similar && similar + pattern.slice(literal.length);
}

/** `production` among `eu-production` and `production-old` was split or renamed, not misspelt. */
function meantByTypo(step: string, names: readonly string[]): string | undefined {
  return names.filter((name) => name.includes(step)).length > 1 ? undefined : didYouMean(step, names);
}

/** A path up to its first step that does not exist. */
export function firstMissing(snapshot: Snapshot, path: string): string {
  const steps = path.split('/');
  const length = steps.findIndex((_, index) => !snapshot.kindOf(steps.slice(0, index + 1).join('/'))) + 1;
  return length === 0 ? path : steps.slice(0, length).join('/');
}

/** For each template action that gives apps their `path`: the steps that are missing, with '' for a path that exists. */
const missingByAction = memoize(({ units, snapshot }: RepositoryModel) => {
  const steps = new Map<string, Set<string>>();
  for (const { value, folder } of units.flatMap((unit) => (isApp(unit) && !unit.isPartial ? unit.sources : []))) {
    const [via, path] = [at(value, 'path')?.origin.via, resolvePath('', textAt(value, 'path') ?? '')];
    if (!via || !path) continue;
    const step = folder === undefined ? nameOf(firstMissing(snapshot, path)) : '';
    steps.set(locationKey(via), (steps.get(locationKey(via)) ?? new Set<string>()).add(step));
  }
  return steps;
});

/** Where a template itself writes the step of a source's path that all its apps miss. */
export function missingInTemplate(model: RepositoryModel, path: string, { via }: Origin): Location | undefined {
  const [step, other] = (via && missingByAction(model).get(locationKey(via))) ?? [];
  if (!via || !step || other !== undefined || rootOf(via.file) !== '') return undefined;
  if (path.split('/').filter((one) => one === step).length !== 1) return undefined;
  const text = model.snapshot.text(via.file) ?? '';
  const literal = lineAt(text, via.start).replace(/\{\{.*?\}\}|(?<=\s)#.*/g, (part) => '*'.repeat(part.length));
  const [word, rival] = [...literal.matchAll(/[^\s'"/,{}]+/g)].filter(([one]) => one === step);
  const start = lineStartOf(text, via.start) + (word?.index ?? 0);
  return word && !rival ? { file: via.file, start, end: start + step.length } : undefined;
}

/** A submodule's files are there for Argo CD even if they are not checked out here. */
export function isInSubmodule(snapshot: Snapshot, path: string): boolean {
  const modules = (snapshot.text(joinPath(rootOf(path), '.gitmodules')) ?? '').matchAll(/^\s*path\s*=\s*(\S.*)$/gm);
  return [...modules].some(([, folder = '']) => isInside(withoutRoot(path), folder.trim()));
}

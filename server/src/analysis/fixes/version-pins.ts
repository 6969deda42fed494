import { at, textAt } from '../../document/access';
import type { Change } from '../../document/edit/change';
import { planEdits } from '../../document/edit/plan';
import { combineEdits } from '../../document/edit/text-edit';
import { locationKey } from '../../document/origin';
import type { Analysis } from '../analysis';
import type { Draft } from './draft';
import { editableTextIn } from './trial';

/**
 * A draft that changes an API version, carried through to the kustomize patches and selectors that name the old one.
 * A selector may serve other manifests too, so it either gets the new version or loses its version.
 */
export function withVersionPins(analysis: Analysis, draft: Draft): Draft[] {
  const outcome = draft.outcomes.find(({ changes }) => changes.some(({ path }) => String(path) === 'apiVersion'));
  const [old, apiVersion] = [at(outcome?.subject.value, 'apiVersion'), textAt(outcome?.after, 'apiVersion')];
  if (!old || !apiVersion) return [draft];
  const pins = analysis
    .units()
    .flatMap(({ versionPins }) => versionPins)
    .filter(({ pinned }) => locationKey((at(pinned, 'apiVersion') ?? pinned).origin) === locationKey(old.origin));
  if (pins.length === 0) return [draft];
  const inSelector: Change[] = [
    { op: 'set', path: ['version'], value: apiVersion.slice(apiVersion.indexOf('/') + 1) },
    { op: 'remove', path: ['version'] },
  ];
  return inSelector.slice(0, pins.some(({ key }) => key === 'version') ? 2 : 1).flatMap((selectorChange) => {
    const more = pins.flatMap(({ holder, key }) => {
      const change: Change = key === 'version' ? selectorChange : { op: 'set', path: [key], value: apiVersion };
      return planEdits(holder, [change], editableTextIn(analysis)) ?? [];
    });
    const edits = combineEdits([...draft.edits, ...more]);
    return edits ? { ...draft, edits } : [];
  });
}

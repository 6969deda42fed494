import type { Subject } from '../../deployment/model';
import { locationKey } from '../../document/origin';
import type { Fix } from '../../rules/fix';

/** The fixes of one finding, each with an id that says what it does. `checked` is what the rule was given. */
export function withIds(fixes: readonly Fix[], checked: Subject | undefined): Fix[] {
  const stepOf = (intent: Fix['intents'][number]): string => {
    if (intent.op === 'rewrite') return JSON.stringify([locationKey(intent.at), intent.text]);
    // An overlay may rename what is checked, and put an item at another index.
    const { subject, path, ...change } = intent;
    const keys = [...path, ...('to' in change ? change.to : [])].filter((step) => typeof step === 'string');
    return JSON.stringify([subject === checked ? '' : subject.name, keys, { ...change, to: undefined }]);
  };
  const ids = fixes.map(({ id, intents }) => id ?? [...new Set(intents.map(stepOf))].join());
  return fixes.map((fix, rank) => {
    const earlier = ids.slice(0, rank).filter((id) => id === ids[rank]);
    return { ...fix, id: `${ids[rank]} ${earlier.length}` };
  });
}

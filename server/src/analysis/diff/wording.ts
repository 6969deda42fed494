import type { ResourceReport } from './report';

type Described = Pick<
  ResourceReport,
  'fate' | 'reason' | 'isDoubtful' | 'isManual' | 'restartsPods' | 'loss' | 'replaces'
>;

/** "updated; pods restart; not applied until a manual sync". */
export function describeFate({ fate, reason, isDoubtful, isManual, restartsPods, loss, replaces }: Described): string {
  const what = `${isDoubtful ? 'perhaps ' : ''}${fate.replace('-', ' ')}${replaces === undefined ? '' : ` in place of ${replaces}`}`;
  return [
    reason === undefined ? what : `${what} (${reason})`,
    loss !== undefined && `loses ${loss}`,
    restartsPods && 'pods restart',
    isManual && 'not applied until a manual sync',
  ]
    .filter(Boolean)
    .join('; ');
}

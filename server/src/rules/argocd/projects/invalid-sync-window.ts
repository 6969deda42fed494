import { argoDocs } from '../../../catalog/argocd-annotations';
import { at, isBlank, isClosed, itemsAt, keyOriginAt, select, textAt, textOr } from '../../../document/access';
import { APP_PROJECT } from '../../../semantic/references/fields';
import { CRON_SHORTHANDS, parseCron } from '../../../util/cron';
import { parseDuration } from '../../../util/duration';
import { isTimeZone } from '../../../util/time-zones';
import { set } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { inProject, WEB } from '../support/examples/apps';
import { changeToGuess } from '../support/respelling';

const TARGETS = ['applications', 'namespaces', 'clusters'];
const FAILS = 'so the apps that this window matches cannot sync';

const lasting = (duration: string): Record<string, string> =>
  inProject({
    more: `syncWindows:\n  - kind: deny\n    schedule: 0 0 * * 6\n    duration: ${duration}\n    applications: ["*"]`,
  });

export const invalidSyncWindow: Rule = {
  id: 'argocd/invalid-sync-window',
  severity: 'error',
  types: [APP_PROJECT],
  docs: {
    summary: 'A sync window has a schedule or duration that Argo CD cannot read, or applies to nothing.',
    why: `Only Argo CD's own API checks windows, so from Git a bad one is stored. A schedule has five cron fields and no \`@daily\`; a duration
is Go's, with no days. A window whose \`kind\` is not exactly \`allow\` or \`deny\`, or that lists no applications, namespaces or clusters,
neither allows nor denies anything, which is a warning. So is an unknown \`timeZone\`, for which UTC is used.`,
    fix: 'Writes a shorthand as five fields, days as hours, or the kind in lower case. The window then takes effect.',
    bad: { ...WEB, ...lasting('2d') },
    good: lasting('48h'),
    references: [argoDocs('user-guide/sync_windows/')],
  },

  *checkManifest(project) {
    for (const { value: window, path } of select(project.value, 'spec.syncWindows.*')) {
      if (window.kind !== 'map') continue;
      const mistake = (field: string, message: string, meant?: string): Problem => ({
        at: at(window, field)?.origin ?? keyOriginAt(window),
        message,
        fixes: meant ? [changeToGuess(meant, set(project, [...path, field], meant))] : [],
        restsOnAbsence: isBlank(window, field),
      });
      const [kind, schedule, duration] = ['kind', 'schedule', 'duration'].map((field) => textOr('', window, field));
      const error = schedule === undefined ? undefined : scheduleError(schedule);
      if (error)
        yield mistake(
          'schedule',
          `Argo CD cannot read this schedule (${error}), ${FAILS}.`,
          CRON_SHORTHANDS.get(schedule ?? ''),
        );
      if (duration !== undefined && parseDuration(duration) === undefined) {
        const days = /^(\d{1,4})d$/.exec(duration)?.[1];
        yield mistake(
          'duration',
          `A duration is hours, minutes and seconds, such as 1h30m; this is not, ${FAILS}.`,
          days && `${Number(days) * 24}h`,
        );
      }
      const zone = textAt(window, 'timeZone');
      if (zone && zone !== 'Local' && !isTimeZone(zone))
        yield { ...mistake('timeZone', 'There is no such time zone, so the window runs on UTC.'), severity: 'warning' };
      if (kind !== undefined && kind !== 'allow' && kind !== 'deny') {
        const meant = /^(?:allow|deny)$/i.test(kind) ? kind.toLowerCase() : undefined;
        yield {
          ...mistake('kind', 'A window that is not exactly allow or deny has no effect.', meant),
          severity: 'warning',
        };
      } else if (TARGETS.every((field) => isClosed(window, field) && itemsAt(window, field).length === 0)) {
        const message =
          'This window lists no applications, namespaces or clusters, so it applies to nothing. For all, write applications: ["*"].';
        yield { at: keyOriginAt(window), severity: 'warning', message, restsOnAbsence: true };
      }
    }
  },
};

function scheduleError(schedule: string): string | undefined {
  const fields = schedule.replace(/^(?:CRON_)?TZ=\S+ +/, '');
  if (fields.startsWith('@')) return 'it takes five fields, not a shorthand';
  const cron = parseCron(fields);
  return 'error' in cron ? cron.error : undefined;
}

import { lineageOf } from '../../deployment/model';
import { modelOf } from '../../deployment/repository-model';
import { Secrets } from '../../semantic/sensitivity/secrets';
import type { Snapshot } from '../../workspace/snapshot';
import type { Finding } from './finding';

/** The secrets of the base revision, which a finding about a change may quote. */
export function secretsOfBase(base: Snapshot): Secrets {
  return new Secrets(base, (file) =>
    modelOf(base).units.filter((unit) => lineageOf(unit).some(({ files }) => files.has(file))),
  );
}

/** A finding as it may be printed. Rules quote what they like, and every finding passes through here. */
export function withoutSecrets(finding: Finding, secrets: Secrets, before?: Secrets): Finding {
  const places = [finding.at, ...finding.related.map(({ at }) => at)];
  const files = places.map(({ file }) => ({ file, start: 0, end: Infinity }));
  const hide = (text: string): string => secrets.hide(before ? before.hide(text, files) : text, places);
  return {
    ...finding,
    message: hide(finding.message),
    ...(finding.commonCause && { commonCause: { ...finding.commonCause, message: hide(finding.commonCause.message) } }),
    related: finding.related.map((one) => ({ ...one, message: hide(one.message) })),
    fixes: finding.fixes.map((fix) => {
      const title = hide(fix.title);
      return title === fix.title ? fix : { ...fix, title };
    }),
  };
}

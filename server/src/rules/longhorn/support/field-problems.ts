import type { Subject } from '../../../deployment/model';
import { formatPath, keyOriginAt, textOr } from '../../../document/access';
import type { Path, Plain } from '../../../document/value';
import type { Field } from '../../../semantic/longhorn/fields';
import type { InvalidValue } from '../../../semantic/longhorn/invalid-value';
import type { DeclaredSetting } from '../../../semantic/longhorn/settings';
import type { VolumeSpec } from '../../../semantic/longhorn/volume-specs';
import { type Fix, set, unsafeFix } from '../../fix';
import type { Problem } from '../../rule';

export function changing({ label, subject, path }: Field, to: string | number | boolean): Fix {
  return unsafeFix(`Change ${label} to ${String(to)}`, set(subject, path, to));
}

export const REFUSED = "Longhorn's webhook refuses this.";
export const RENAMED = 'Longhorn does not keep this name.';

/** The problem of a field's text, if the grammar finds one. */
export function judged(
  field: Field | undefined,
  grammar: (text: string) => InvalidValue | undefined,
  refusal = REFUSED,
): Problem[] {
  const invalid = field?.text === undefined ? undefined : grammar(field.text);
  if (!field || !invalid) return [];
  return [
    {
      at: field.origin,
      severity: invalid.isAccepted ? 'warning' : 'error',
      message: `${field.label} ${invalid.reason}.${invalid.isAccepted ? '' : ` ${refusal}`}`,
      fixes: invalid.corrected === undefined ? [] : [changing(field, invalid.corrected)],
    },
  ];
}

/** The problem of a field that the webhook needs and the schema does not. */
export function required(
  subject: Subject & { readonly maybe: boolean },
  path: Path,
  needer: string,
  fill?: string,
): Problem[] {
  if (subject.maybe || textOr('', subject.value, ...path) !== '') return [];
  const name = formatPath(path);
  return [
    {
      at: keyOriginAt(subject.value, ...path),
      severity: 'error',
      restsOnAbsence: true,
      message: `${needer} needs ${name}. Longhorn's webhook refuses it without.`,
      fixes: fill === undefined ? [] : [unsafeFix(`Set ${name} to ${fill}`, set(subject, path, fill))],
    },
  ];
}

export function refusalFor({ source }: VolumeSpec): string {
  return source === 'volume' ? REFUSED : 'Claims of this class stay Pending.';
}

export function settingFix({ home }: DeclaredSetting, title: string, value: Plain): Fix[] {
  return home ? [unsafeFix(title, set(home.subject, home.path, value))] : [];
}

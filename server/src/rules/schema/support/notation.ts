import { rawTextAt, spellingAt } from '../../../document/access';
import { safeFix, set, unsafeFix } from '../../fix';
import type { Problem } from '../../rule';
import { refusal, subjectName } from '../../support/field-wording';
import type { PlacedViolation, Report } from './violations';

/** The right number written the wrong way: a port in quotes, or a file mode without its leading zero. */
export function misnotated(
  { schema, path, value }: PlacedViolation,
  { resource }: Report,
): Omit<Problem, 'at'> | undefined {
  const { type, format } = schema.facts;
  const subject = subjectName(path);
  const text = rawTextAt(value) ?? '';
  if (schema.isBuiltIn && type === 'int-or-string' && /^(?:0|[1-9]\d{0,4})$/.test(text)) {
    return {
      message: `${subject} is a number in quotes, so ${refusal(resource)}. Write it without them.`,
      fixes: [safeFix('Remove the quotes', set(resource, path, Number(text)))],
    };
  }
  if (format !== 'file-mode') return undefined;
  const digits = spellingAt(value) ?? '';
  const message = `${subject} must be from 0 to 0777 in octal, which is 511, or ${refusal(resource)}.`;
  if (!/^[0-7]{3}$/.test(digits)) return { message };
  const mode = parseInt(digits, 8);
  return {
    message: `${message} Without a leading zero the number is decimal.`,
    fixes: [unsafeFix(`Change to ${mode}, which is 0${digits}`, set(resource, path, mode))],
  };
}

import type { SettingFacts } from '../../catalog/longhorn-settings';
import { isInRange, type Version } from '../../catalog/version';
import { goJson } from '../../document/json';
import { fromPlain } from '../../document/value';
import { listed } from '../wording';
import { maskOfCpuList, SETTING_GRAMMARS } from './grammars';
import {
  boolError,
  choiceError,
  type InvalidValue,
  isJsonObject,
  numberError,
  parseBool,
  parseJson,
} from './invalid-value';

/** A Setting in one version, and the way in which its value reaches Longhorn. */
export interface SettingReader {
  readonly facts: SettingFacts;
  readonly version: Version;
  /** From the ConfigMap of default settings, which is not tidied by the webhook. */
  readonly isDefault: boolean;
}

const memberText = (member: unknown): string =>
  typeof member === 'string' ? member : member === null ? '' : JSON.stringify(member);
const trimsValues = (version: Version): boolean => isInRange(version, { since: '1.10' });

export function settingError(written: string, reader: SettingReader): InvalidValue | undefined {
  const { facts, version, isDefault } = reader;
  const text = isDefault ? written.replace(/^ +/, '').replace(/(?<! ) +$/, '') : written;
  const isNeeded = facts.required || (facts.type !== 'string' && !facts.unchecked);
  // An empty value for each engine is turned into JSON first, and judged as its members are.
  if (text === '' && (isDefault || !facts.engines))
    return isNeeded && !isDefault ? { reason: 'cannot be empty' } : undefined;
  if (facts.unchecked && !(isDefault && facts.type === 'bool')) return undefined;
  const members = parseJson(text);
  if (facts.engines && isJsonObject(members)) return perEngineError(members, facts.engines, reader);
  if (isJsonObject(members) && (facts.type !== 'string' || facts.choices)) {
    const [only, ...others] = new Set(Object.values(members).map(String));
    const isPlain = only !== undefined && others.length === 0 && !memberError(only, reader);
    return {
      reason: 'takes one value in this version, not one for each engine',
      corrected: isPlain ? only : undefined,
    };
  }
  const invalid =
    memberError(trimsValues(version) ? text.trim() : text, reader) ??
    // A selector is checked trimmed, and used as it is stored.
    (facts.grammar === 'node-selector' ? memberError(text, reader) : undefined);
  if (invalid || facts.engines || facts.type === 'string' || text === text.trim()) return invalid;
  return {
    reason: 'is stored with the white space around it, and then cannot be read',
    corrected: text.trim(),
    isAccepted: true,
  };
}

function memberError(text: string, { facts, version, isDefault }: SettingReader): InvalidValue | undefined {
  if (facts.alsoAccepts?.includes(text)) return undefined;
  if (facts.type === 'bool') return boolError(text, !isDefault && !trimsValues(version));
  const choices = facts.choices?.map(String);
  if (facts.type !== 'string')
    return numberError(text, facts, facts.type) ?? (choices && choiceError(String(Number(text)), choices));
  return choices ? choiceError(text, choices) : facts.grammar && SETTING_GRAMMARS[facts.grammar](text, version);
}

function perEngineError(
  members: Record<string, unknown>,
  engines: readonly string[],
  reader: SettingReader,
): InvalidValue | undefined {
  const texts = Object.fromEntries(Object.entries(members).map(([engine, member]) => [engine, memberText(member)]));
  if (Object.values(members).some((member) => typeof member !== 'string' && member !== null)) {
    const corrected = JSON.stringify(texts);
    return {
      reason: 'must have a string for each engine, so quote them',
      corrected: settingError(corrected, reader) ? undefined : corrected,
    };
  }
  const missing = engines.filter((engine) => !(engine in members));
  const extra = reader.isDefault ? Object.keys(members).filter((engine) => !engines.includes(engine)) : [];
  if (missing.length > 0 || extra.length > 0) {
    const defaults = parseJson(reader.facts.default ?? '');
    const filled = engines.map((engine) => [engine, texts[engine] ?? (isJsonObject(defaults) ? defaults[engine] : '')]);
    const corrected = JSON.stringify(Object.fromEntries(filled));
    // A member under a wrong name says nothing of what the right one should be.
    const isEvident = missing.length === 0 || Object.keys(members).every((engine) => engines.includes(engine));
    return {
      reason: `must have ${engines.length > 1 ? 'the members' : 'just the member'} ${listed(engines)}`,
      corrected: isEvident && !settingError(corrected, reader) ? corrected : undefined,
    };
  }
  for (const engine of engines) {
    const invalid = memberError(texts[engine] ?? '', reader);
    if (!invalid) continue;
    const fixed = invalid.corrected && JSON.stringify({ ...texts, [engine]: invalid.corrected });
    const left = fixed ? settingError(fixed, reader) : undefined;
    return { ...invalid, reason: `for ${engine} ${invalid.reason}`, corrected: left ? left.corrected : fixed };
  }
  return undefined;
}

/** The text that Longhorn stores for a value; `undefined` if it does not take the value. */
export function storedValue(text: string, reader: SettingReader): string | undefined {
  const { facts, version, isDefault } = reader;
  if (settingError(text, reader)) return undefined;
  const tidied = (member: string): string => {
    if (facts.type !== 'string') return String(facts.type === 'bool' ? parseBool(member) : Number(member));
    const takesList = facts.grammar === 'cpu-mask' && isInRange(version, { since: '1.12' });
    return takesList ? (maskOfCpuList(member) ?? member.trim()) : member;
  };
  if (!facts.engines) return isDefault && facts.type === 'bool' && text !== '' ? tidied(text.trim()) : text;
  if (text === '' && isDefault) return undefined;
  const members = parseJson(text);
  const stored = facts.engines.map((engine): [string, string] => [
    engine,
    tidied(isJsonObject(members) ? memberText(members[engine]) : text.trim()),
  ]);
  return goJson(fromPlain(Object.fromEntries(stored)));
}

/** What a value, plain or for each engine, says for one engine. */
export function valueForEngine(text: string, engine: string): string {
  const members = parseJson(text);
  return (isJsonObject(members) ? String(members[engine]) : text).trim();
}

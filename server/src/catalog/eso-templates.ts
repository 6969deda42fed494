import stored from '../../../schemas/eso-templates.json';
import { SPRIG_NAMES } from '../template/functions/sprig';
import type { VersionRange } from './version';

const OWN_FUNCTIONS = new Map(Object.entries<VersionRange>(stored.functions));
const RENAMED = new Map(Object.entries(stored.renamedFromEngineV1));
const GENERATED_KEYS = new Map(Object.entries<readonly string[]>(stored.generatedKeys));

/** The versions whose templates have a function; `undefined` if none ever did. */
export function versionsOfFunction(name: string): VersionRange | undefined {
  return OWN_FUNCTIONS.get(name) ?? (SPRIG_NAMES.has(name) ? {} : undefined);
}

/** The functions of any version. */
export function templateFunctionNames(): string[] {
  return [...new Set([...OWN_FUNCTIONS.keys(), ...SPRIG_NAMES])];
}

/** What a function of the first template engine is called in the second. */
export function successorOfFunction(name: string): string | undefined {
  return RENAMED.get(name);
}

/** The keys that a kind of generator gives unless it is told otherwise; none where they depend on what it calls. */
export function keysOfGenerator(kind: string): readonly string[] {
  return GENERATED_KEYS.get(kind) ?? [];
}

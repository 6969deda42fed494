import type { Settings } from './protocol';

export const DEFAULT_SETTINGS: Settings = {
  baseRevision: 'HEAD',
  chartFolders: [],
  repositories: [],
  codeLens: true,
  diagnostics: 'workspace',
  besideYamlServer: false,
  trusted: true,
  showsRendered: false,
};

const isFlag = (value: unknown): boolean => typeof value === 'boolean';
const isList = (value: unknown): boolean => Array.isArray(value) && value.every((one) => typeof one === 'string');

const EXPECTED: Readonly<Record<keyof Settings, readonly [string, (value: unknown) => boolean]>> = {
  baseRevision: ['a string', (value) => typeof value === 'string'],
  chartFolders: ['a list of paths', isList],
  repositories: ['a list of paths', isList],
  codeLens: ['true or false', isFlag],
  diagnostics: ['"workspace" or "openFiles"', (value) => value === 'workspace' || value === 'openFiles'],
  besideYamlServer: ['true or false', isFlag],
  trusted: ['true or false', isFlag],
  showsRendered: ['true or false', isFlag],
};

/** What a client sent, over earlier settings. A value of the wrong type is complained of and left out. */
export function readSettings(sent: unknown, earlier: Settings, complain: (message: string) => void): Settings {
  const given = Object.entries(EXPECTED).flatMap(([name, [expected, isValid]]) => {
    const value = (sent as Record<string, unknown> | null | undefined)?.[name];
    if (value === undefined || value === null) return [];
    if (!isValid(value)) complain(`The setting synclint.${name} must be ${expected}, so it is ignored.`);
    return isValid(value) ? [[name, value] as const] : [];
  });
  return { ...earlier, ...Object.fromEntries(given) };
}

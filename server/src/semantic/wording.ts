import type { App, Resource } from '../deployment/model';

/** "a, b and c", cut short after `most`. */
export function listed(items: Iterable<string>, most = 4, conjunction = 'and'): string {
  const all = [...new Set(items)];
  const shown = all.length > most ? [...all.slice(0, most - 1), `${all.length - most + 1} more`] : all;
  return shown.length <= 1 ? (shown[0] ?? '') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

/** "the app media", or "its app" if the name is not known. */
export function theApp(app: App): string {
  return app.name === undefined ? 'its app' : `the app ${app.name}`;
}

/** "Job migrate", or "a Job" if the name is not known. */
export function kindAndName({ kind, name }: Pick<Resource, 'kind' | 'name'>): string {
  return name === undefined ? `${/^[AEIOU]/.test(kind) ? 'an' : 'a'} ${kind}` : `${kind} ${name}`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

import { listApps } from '../analysis/apps/list';
import { renderApp } from '../analysis/apps/render';
import { listed } from '../semantic/wording';
import { didYouMean } from '../util/spelling';
import { scopeOf } from './scope';
import { openSession, type SessionFlags } from './session';
import { note, printable } from './terminal';
import { UsageError } from './usage-error';

export function render(
  name: string,
  path: string | undefined,
  flags: SessionFlags & { readonly profile?: string },
): void {
  const session = openSession(scopeOf(path ?? '.'), flags);
  const all = listApps(session.analysis.model);
  const anywhere = all.filter(({ app }) => app.name === name);
  const inPath = anywhere.filter(({ app }) => session.covers(app.origin.file));
  const named = inPath.length > 0 ? inPath : anywhere;
  const [first, ...others] = named.filter(
    ({ profiles }) => flags.profile === undefined || profiles.includes(flags.profile),
  );
  if (!first) {
    const meant = didYouMean(
      name,
      all.flatMap(({ app }) => app.name ?? []),
    );
    throw new UsageError(
      named.length > 0
        ? `the app ${name} is not deployed with ${flags.profile}`
        : `there is no app "${name}"; ${meant ? `did you mean ${meant}?` : '`synclint apps` lists them'}`,
    );
  }
  const choices = listed(others.flatMap(({ profiles }) => profiles));
  const hint = choices ? `--profile can choose ${choices}` : 'the path of its Application can choose another';
  if (others.length > 0) note(`${others.length + 1} apps have this name, and this is the first; ${hint}`);
  process.stdout.write(renderApp(first.app).replace(/[^\t\n]+/g, printable));
}

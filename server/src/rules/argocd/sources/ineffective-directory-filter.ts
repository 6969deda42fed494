import { argoDocs } from '../../../catalog/argocd-annotations';
import { filesIn } from '../../../deployment/directory';
import { followsCheckout } from '../../../deployment/sources/location';
import { at } from '../../../document/access';
import { directoryOptionsOf, sourcesInUse } from '../../../semantic/argocd/source-blocks';
import { matchesGlob } from '../../../util/glob';
import { relativeTo } from '../../../workspace/paths';
import { set } from '../../fix';
import type { Rule } from '../../rule';
import { sourcedFrom, WEB } from '../support/examples/apps';
import { changeToGuess } from '../support/respelling';

const including = (pattern: string): Record<string, string> =>
  sourcedFrom(`path: web\ndirectory:\n  include: "${pattern}"`);

export const ineffectiveDirectoryFilter: Rule = {
  id: 'argocd/ineffective-directory-filter',
  severity: 'warning',
  docs: {
    summary: '`directory.include` or `directory.exclude` matches no file.',
    why: `Each is one glob, matched against the whole path of a file below the source's folder. Alternatives need braces and no spaces, a
folder needs \`/*\`, and \`./\` matches nothing. An \`include\` that matches nothing deploys nothing. An \`exclude\` is reported only if the
pattern that was evidently meant would leave a file out.`,
    fix: 'Writes the pattern that was evidently meant, which changes the files that are deployed.',
    bad: { ...WEB, ...including('*.yaml,*.yml') },
    good: including('{*.yaml,*.yml}'),
    references: [argoDocs('user-guide/directory/#includingexcluding-files')],
  },

  *checkApp(app, { snapshot }) {
    for (const source of sourcesInUse(app)) {
      const { folder, tool, merged, path } = source;
      const options = directoryOptionsOf(source);
      if (folder === undefined || tool !== 'directory' || !followsCheckout(source) || !options) continue;
      for (const field of ['include', 'exclude'] as const) {
        const pattern = options[field];
        const origin = at(merged, 'directory', field)?.origin;
        if (pattern === '' || !origin) continue;
        const files = filesIn(snapshot, folder, options.recurse).map((file) => relativeTo(folder, file));
        const meant = meantBy(pattern, folder, files);
        const isFixed = files.some(
          (file) => /\.(?:ya?ml|json|jsonnet)$/.test(file) && matchesGlob(meant, file) && !matchesGlob(pattern, file),
        );
        // A template gives one pattern to many folders, of which some may have nothing to offer.
        const isEmpty =
          field === 'include' &&
          !app.resource.generatedBy &&
          !app.resource.template &&
          !files.some((file) => matchesGlob(pattern, file));
        if (!isFixed && !isEmpty) continue;
        const consequence = field === 'include' ? 'they are not deployed' : 'they are deployed all the same';
        yield {
          at: origin,
          message: isFixed
            ? `This pattern misses the files that it is meant for, so ${consequence}. It is one glob for a path below the source's folder: write ${meant}`
            : `This pattern matches no file in ${folder || 'the root'}${options.recurse ? '' : ' (subfolders need recurse)'}, so the source deploys nothing.`,
          fixes: isFixed ? [changeToGuess(meant, set(app.resource, [...path, 'directory', field], meant))] : [],
        };
      }
    }
  },
};

/** The pattern without the habits of shells and .gitignore. */
function meantBy(pattern: string, folder: string, files: readonly string[]): string {
  const list = /^\{([^{}]*)\}$/.exec(pattern.trim())?.[1] ?? pattern;
  if (list.includes('{')) return pattern;
  const alternatives = list
    .split(/[,|\s]+/)
    .filter(Boolean)
    .map((one) => {
      const bare = one.replace(/^\.?\//, '').replace(/\/$/, '');
      const isFromRoot = bare.startsWith(`${folder}/`) && !files.some((file) => file.startsWith(`${folder}/`));
      const relative = isFromRoot ? relativeTo(folder, bare) : bare;
      return files.some((file) => file.startsWith(`${relative}/`)) ? `${relative}/*` : relative;
    });
  return alternatives.length === 1 ? alternatives.join('') : `{${alternatives.join(',')}}`;
}

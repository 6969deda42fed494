import { argoDocs } from '../../../catalog/argocd-annotations';
import type { App, Source } from '../../../deployment/model';
import {
  at,
  flagAt,
  isAbsent,
  isBlank,
  isClosed,
  isFilled,
  itemsAt,
  keyOriginAt,
  type Match,
  select,
  spellingAt,
  textAt,
  textOr,
} from '../../../document/access';
import { textOf } from '../../../document/read';
import { normalizeRepository } from '../../../semantic/argocd/project-limits';
import { isAmongSeveral, sourcesInUse } from '../../../semantic/argocd/source-blocks';
import { isCertain } from '../../../semantic/certainty';
import { listed } from '../../../semantic/wording';
import { didYouMean } from '../../../util/spelling';
import { set } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { chartWithValues } from '../support/examples/apps';

const FILE = 'settings/web.yaml';

export const invalidValuesRef: Rule = {
  id: 'argocd/invalid-values-ref',
  severity: 'error',
  docs: {
    summary: 'A `$name/…` values file has no source with that `ref`, or the `ref` cannot be used.',
    symptoms: ['cannot reference a different revision of the same repository'],
    why: `Rendering fails. A \`ref\` is letters, digits, \`_\` and \`-\`, is unique, and belongs to a Git source, not a chart. \`$name\` works only
among \`sources\` and only at the start of a path; elsewhere it is read as an environment variable and becomes empty. Values taken from the
chart's own repository must be at the chart's revision, which is a warning because two names may lead to one commit.`,
    fix: 'Changes the name to the only `ref` that there is, or to one much like it.',
    bad: { [FILE]: 'replicas: 2\n', ...chartWithValues(`$values/${FILE}`, 'settings') },
    good: chartWithValues(`$values/${FILE}`),
    references: [argoDocs('user-guide/multiple_sources/#helm-value-files-from-external-git-repository')],
  },

  *checkApp(app) {
    const sources = sourcesInUse(app);
    yield* badNames(sources.filter(isAmongSeveral));
    for (const source of sources) {
      const files = ['helm.valueFiles.*', 'helm.fileParameters.*.path'].flatMap((pattern) =>
        select(source.merged, pattern),
      );
      // A source with only a ref is never rendered.
      if (isBlank(source.value, 'path') && isBlank(source.value, 'chart')) continue;
      for (const file of files) yield* badUse(file, source, app);
    }
  },
};

function* badNames(sources: readonly Source[]): Generator<Problem> {
  const seen = new Set<string>();
  for (const { value } of sources) {
    const ref = at(value, 'ref');
    const name = textAt(ref);
    if (!ref || !name || ref.origin.maybe) continue;
    if (!/^[\w-]+$/.test(name))
      yield {
        at: ref.origin,
        message:
          'A ref is a name of letters, digits, _ and -, so rendering fails. A branch or tag goes in targetRevision.',
      };
    else if (seen.has(name))
      yield { at: ref.origin, message: `Another source has the ref ${name}, so rendering fails.` };
    seen.add(name);
  }
}

function* badUse({ value: file, path }: Match, source: Source, app: App): Generator<Problem> {
  // The start of a path is known even where a parameter in the rest is not.
  const text = textOf(file)?.text ?? '';
  const place = file.origin.layout === 'derived' ? keyOriginAt(source.merged, ...path.slice(0, 2)) : file.origin;
  const [, before = '', name] = /^(\.?\/)?\$([a-z][\w-]*|[A-Z]\w*[a-z]\w*)(?:\/|$)/.exec(text) ?? [];
  if (name === undefined) return;
  const changeTo = (meant: string, safe: boolean): Problem['fixes'] =>
    textAt(file) === undefined
      ? []
      : [
          {
            title: `Change to ${meant}${safe ? '' : ', whose values then apply'}`,
            safe,
            intents: [set(app.resource, [...source.path, ...path], meant)],
          },
        ];
  if (!isAmongSeveral(source)) {
    const message = `$${name} works only among sources. In a single source it is an empty environment variable, so the path starts at the root of this source.`;
    // From the root of the chart's own repository the file may well be found.
    yield { at: place, message, severity: isFilled(source.value, 'chart') ? 'error' : 'info' };
    return;
  }
  const refs = app.sources.map(({ value }) => textOr('', value, 'ref'));
  const target = app.sources[refs.indexOf(name)];
  const list = at(app.resource.value, 'spec', 'sources');
  if (before !== '') {
    if (target)
      yield {
        at: place,
        message: `$${name} counts only at the very start of a path, so this file is not found.`,
        // A file that was skipped would start to apply.
        fixes: changeTo(text.slice(before.length), flagAt(source.value, 'helm', 'ignoreMissingValueFiles') === false),
      };
  } else if (target) yield* badTarget(name, target, source);
  else if (
    isCertain(app.resource, 'values') &&
    isClosed(list) &&
    itemsAt(list).length === refs.length &&
    !refs.includes(undefined)
  ) {
    const names = refs.flatMap((ref) => ref || []);
    const similar = didYouMean(name, names);
    const meant = similar ?? (names.length === 1 ? names[0] : undefined);
    const fixes = meant ? changeTo(`$${meant}${text.slice(name.length + 1)}`, false) : [];
    const remedy =
      names.length > 0
        ? `The sources have ${listed(names.map((one) => `$${one}`))}.`
        : `Add a Git source with ref: ${name}.`;
    yield {
      at: place,
      message: `No source has ref: ${name}, so rendering fails. ${remedy}`,
      // An unlike name may stand for a source that is yet to be added, and the usual name is no typo.
      fixes: fixes?.map((fix) => ({ ...fix, needsJudgement: !similar || name === 'values' })),
    };
  }
}

function* badTarget(name: string, target: Source, user: Source): Generator<Problem> {
  if (isFilled(target.value, 'chart')) {
    const message = `Values are taken from $${name}, and a source with chart cannot be a ref, so rendering fails. Put ref on a Git source.`;
    yield { at: keyOriginAt(target.value, 'ref'), message, cause: name };
    return;
  }
  const [url, otherUrl] = [user, target].map(({ value }) => textAt(value, 'repoURL'));
  if (!url || !otherUrl || !isBlank(user.value, 'chart') || normalizeRepository(url) !== normalizeRepository(otherUrl))
    return;
  const [own, other] = [user, target].map(({ value }) =>
    isAbsent(value, 'targetRevision') ? '' : spellingAt(value, 'targetRevision'),
  );
  const isHead = (revision: string): boolean => revision === '' || revision === 'HEAD';
  if (own === undefined || other === undefined || own === other) return;
  // HEAD is some branch, and which one is not known.
  if ((isHead(own) || isHead(other)) && ![own, other].some((revision) => /^v?\d+\.\d|^[\da-f]{40}$/.test(revision)))
    return;
  yield {
    at: keyOriginAt(target.value, 'targetRevision'),
    severity: 'warning',
    message: `The chart is at ${own || 'HEAD'} of this same repository. Whenever that is another commit, rendering fails with "cannot reference a different revision of the same repository".`,
    cause: name,
  };
}

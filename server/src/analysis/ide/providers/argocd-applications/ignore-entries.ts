import { messagesOf } from '../../../../deployment/gaps';
import type { App, Resource } from '../../../../deployment/model';
import { declaredAt } from '../../../../deployment/sync/field-paths';
import { appIgnoreRules, type IgnoredField, type IgnoreRule } from '../../../../deployment/sync/ignore-rules';
import { hasAppOption, RESPECT_IGNORED } from '../../../../deployment/sync/options';
import { formatPath } from '../../../../document/access';
import { nameOrigin } from '../../../../semantic/argocd/identities';
import { resourcesMatching } from '../../../../semantic/argocd/ignore-reach';
import { kindAndName } from '../../../../semantic/wording';
import { codeList, remarks } from '../phrases';
import { code, type CursorContext, type Provider } from '../provider';

/** What an entry of `ignoreDifferences` matches among the app's resources. */
export const ignoreEntriesProvider: Provider = {
  hover(cursor) {
    const { app, rule } = ignoreEntryAt(cursor) ?? {};
    if (!app || !rule) return undefined;
    const matched = resourcesMatching(rule, app);
    const field = rule.fields.find(({ list, index }) => list === cursor.path[3] && index === cursor.path[4]);
    return remarks(matchesOf(matched, app), field && matched.length > 0 && selectionOf(field, matched, app));
  },

  complete(cursor) {
    const { app, rule } = ignoreEntryAt(cursor) ?? {};
    const field = cursor.path[3];
    if (!app || !rule || cursor.on !== 'value' || (field !== 'group' && field !== 'kind' && field !== 'name'))
      return [];
    const fitting = app.resources.filter(({ kind }) => field === 'kind' || !rule.kind || kind === rule.kind);
    return fitting.flatMap((resource) =>
      resource[field] ? { label: resource[field], detail: `The app deploys ${code(kindAndName(resource))}.` } : [],
    );
  },

  definition(cursor) {
    const { app, rule } = ignoreEntryAt(cursor) ?? {};
    const namesResource = cursor.on === 'value' && (cursor.path[3] === 'kind' || cursor.path[3] === 'name');
    return app && rule && namesResource ? resourcesMatching(rule, app).map(nameOrigin) : [];
  },
};

function ignoreEntryAt({ resource, path }: CursorContext): { app: App; rule: IgnoreRule } | undefined {
  const app = path[0] === 'spec' && path[1] === 'ignoreDifferences' && path.length > 3 ? resource?.app : undefined;
  const rule = app && appIgnoreRules(app).find((one) => one.path?.[2] === path[2]);
  return app && rule && { app, rule };
}

function matchesOf(matched: readonly Resource[], { name, incomplete }: App): string {
  const scope = name === undefined ? 'In this app' : `In the app ${code(name)}`;
  if (matched.length > 0)
    return `${scope} the entry matches ${codeList(matched.map(kindAndName))}${incomplete.length > 0 ? ', and perhaps more' : ''}.`;
  return incomplete.length > 0
    ? `${scope} what the entry matches is not known: ${codeList(messagesOf(incomplete))}.`
    : `${scope} the entry matches no resource.`;
}

function selectionOf({ paths }: IgnoredField, matched: readonly Resource[], app: App): string {
  if (!paths) return 'Synclint cannot tell which fields this selects, and takes it to cover any.';
  const declared = paths
    .flatMap(({ steps }) => matched.flatMap(({ value }) => declaredAt(value, steps)))
    .map(({ path }) => formatPath(path));
  if (declared.length === 0) return 'Git declares nothing at this path.';
  const isRespected = hasAppOption(app, RESPECT_IGNORED);
  const effect = isRespected
    ? ' A sync keeps the live value.'
    : isRespected === false
      ? ' A sync still writes the value in Git.'
      : '';
  return `${paths.some(({ isFiltered }) => isFiltered) ? 'Before its `select`, it reaches' : 'It hides'} ${codeList(declared)}, which Git declares.${effect}`;
}

import { argoDocs } from '../../../catalog/argocd-annotations';
import { APPLICATION_SET } from '../../../deployment/kinds';
import type { Resource } from '../../../deployment/model';
import { flagAt, keyOriginAt } from '../../../document/access';
import { parsedText, type TemplateText, templateTextsOf } from '../../../semantic/argocd/set-templates';
import { nodesIn, TemplateSyntaxError } from '../../../template/ast';
import { type Fix, set, unsafeFix } from '../../fix';
import type { Problem, Related, Rule } from '../../rule';
import { applicationSet } from '../support/examples/apps';
import {
  goReference,
  isBareName,
  mayBeForeignTemplate,
  oldTagsInGo,
  placeOf,
  replacing,
  type Tag,
  tagsIn,
} from '../support/set-templates';

const GO_TEMPLATE = ['spec', 'goTemplate'];

export const appsetDialect: Rule = {
  id: 'argocd/appset-dialect',
  severity: 'error',
  types: [APPLICATION_SET],
  docs: {
    summary: 'An ApplicationSet writes a parameter in the template dialect that it does not use.',
    why: `Without \`goTemplate: true\` a parameter is \`{{name}}\`, and \`{{.name}}\` stays as literal text with no error. With it \`{{name}}\` is an
unknown function, and a git generator's \`.path\` is a map whose folder is \`.path.path\`. In Helm values and annotations, braces may be meant
for another program, so there a Go action counts only if it reads one of the set's parameters, and is advice if the older tags are used too.`,
    fix: 'Turns `goTemplate` on where nothing in the set needs the older dialect, or rewrites the tags. Either changes the Applications that are made.',
    bad: applicationSet({ spec: '' }),
    good: applicationSet(),
    references: [argoDocs('operator-manual/applicationset/GoTemplate/#migration-guide')],
  },

  *checkResource(resource) {
    const isGo = flagAt(resource.value, ...GO_TEMPLATE);
    if (isGo === undefined || mayBeForeignTemplate(resource)) return;
    yield* isGo ? [...oldInGo(resource), ...printedMaps(resource)] : goInOld(resource);
  },
};

interface Found {
  readonly text: TemplateText;
  readonly tag: Tag;
}

const spelling = ({ text, tag }: Found): string => text.source.text.slice(tag.start, tag.end).slice(0, 80);

const others = (found: readonly Found[]): Related[] =>
  found.map(({ text, tag }) => ({ at: placeOf(text, tag), message: 'The same holds here' }));

/** One fix for all the tags, or none. */
function rewriting(title: string, found: readonly Found[], translate: (found: Found) => string | undefined): Fix[] {
  const intents = found.flatMap((one) => {
    const meant = translate(one);
    if (!meant) return [];
    const written = spelling(one).replace(one.tag.name, () => meant);
    return replacing(one.text, one.tag, written) ?? [];
  });
  return intents.length === found.length && found.every(({ tag }) => tag.end - tag.start <= 80)
    ? [unsafeFix(title, intents)]
    : [];
}

function* goInOld(resource: Resource): Generator<Problem> {
  const all = templateTextsOf(resource).flatMap((text) => tagsIn(text).map((tag) => ({ text, tag })));
  const readsParameter = ({ text, tag }: Found): boolean =>
    [...tag.name.matchAll(/(?<![\w)$])\.([A-Za-z_]\w*)/g)].some(([, head]) =>
      text.offers.some(({ names }) => [...names].some((name) => name.replace(/[.[].*/, '') === head)),
    );
  const actions = all.filter(({ tag }) => !isBareName(tag.name) && /(?<![\w)$])\.[A-Za-z_]|\|/.test(tag.name));
  const found = actions.filter((one) => one.text.isStructural || readsParameter(one));
  const first = found.find(({ text }) => text.isStructural) ?? found[0];
  if (!first) return;
  const usesOldTags = all.some(({ tag }) => isBareName(tag.name));
  const turnOn = unsafeFix('Set goTemplate: true', set(resource, GO_TEMPLATE, true));
  const toOld = ({ tag }: Found): string | undefined =>
    /^\.([\w.]+)$/.exec(tag.name)?.[1]?.replace(/\bpath\.path$/, 'path');
  const corrected = usesOldTags && first.text.isStructural ? found.filter(({ text }) => text.isStructural) : found;
  yield {
    at: placeOf(first.text, first.tag),
    severity: first.text.isStructural ? 'error' : usesOldTags ? 'info' : 'warning',
    message: `Without goTemplate: true, ${spelling(first)} is not filled in and stays as literal text. Turn goTemplate on, or write parameters with no leading dot.`,
    related: others(found.filter((one) => one !== first)),
    fixes: [
      // Actions that are passed on to another program would then be evaluated here.
      ...(usesOldTags || found.length < actions.length ? [] : [turnOn]),
      ...rewriting('Write the parameters with no leading dot', corrected, toOld),
    ],
    restsOnAbsence: true,
  };
}

function asGo({ text, tag: { name } }: Found): string | undefined {
  const [, base, index] = /^(.*path)\[(\d+)\]$/.exec(name) ?? [];
  if (base) return `index .${base}.segments ${index}`;
  const [, map, key] = /^(metadata\.(?:labels|annotations)|values)\.(.+)$/.exec(name) ?? [];
  if (map && key) return goReference([...map.split('.'), key]);
  if (text.offers.some(({ names }) => names.has(`${name}.basename`))) return `.${name}.path`;
  return text.offers.some(({ names }) => names.has(name)) ? goReference(name.split('.')) : undefined;
}

function* oldInGo(resource: Resource): Generator<Problem> {
  const found = templateTextsOf(resource).flatMap((text) => oldTagsInGo(text).map((tag) => ({ text, tag })));
  const [first, ...rest] = found;
  if (!first) return;
  const meant = asGo(first);
  // A chart escapes these tags with backquotes, which must not nest.
  const translate = (one: Found): string | undefined =>
    resource.template && asGo(one)?.includes('`') ? undefined : asGo(one);
  const wayOut = meant
    ? `Write {{ ${meant} }}.`
    : 'A parameter starts with a dot; braces for another program go in a string, as {{ `{{x}}` }}.';
  yield {
    at: placeOf(first.text, first.tag),
    message: `With goTemplate: true, ${spelling(first)} calls a function, so the template fails and no Application is made. ${wayOut}`,
    related: [{ at: keyOriginAt(resource.value, ...GO_TEMPLATE), message: 'Go templates are on' }, ...others(rest)],
    fixes: rewriting('Write the parameters as Go does', found, translate),
  };
}

function* printedMaps(resource: Resource): Generator<Problem> {
  for (const text of templateTextsOf(resource)) {
    const template = parsedText(text);
    if (template instanceof TemplateSyntaxError) continue;
    // Inside `range` and `with` the dot is something else.
    const rebinds = [...nodesIn(template.body)].some(
      (node) => node.type === 'range' || (node.type === 'choice' && node.branches.some(({ rebindsDot }) => rebindsDot)),
    );
    const actions = new Set(
      (rebinds ? template.body : [...nodesIn(template.body)]).map(({ type, start }) => type === 'action' && start),
    );
    for (const tag of tagsIn(text)) {
      const name = /^\.((?:\w+\.)?path)$/.exec(tag.name)?.[1];
      const isMap =
        name !== undefined &&
        text.offers.length > 0 &&
        text.offers.every(({ names, openBelow }) => names.has(`${name}.basename`) && !openBelow.includes(''));
      if (!isMap || !actions.has(tag.start)) continue;
      // The files may have a key of that name, which the generator overwrites.
      const needsJudgement = text.offers.some(({ names }) => names.has(`${name}.filename`));
      yield {
        at: placeOf(text, tag),
        severity: text.isStructural ? 'error' : 'warning',
        message: `With goTemplate: true, .${name} is a map and prints as map[basename:…]. The folder is .${name}.path.`,
        fixes: rewriting(`Change to .${name}.path`, [{ text, tag }], () => `.${name}.path`).map((fix) => ({
          ...fix,
          needsJudgement,
        })),
      };
    }
  }
}

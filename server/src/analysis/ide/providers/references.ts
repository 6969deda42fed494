import { CRD } from '../../../deployment/kinds';
import { isApp } from '../../../deployment/model';
import { formatPath, type Match, spellingAt } from '../../../document/access';
import { covers } from '../../../document/origin';
import { EXTERNAL_SECRET_TYPES, STORE_TYPES } from '../../../semantic/eso/kinds';
import type { Scope } from '../../../semantic/lookup';
import { maybeInNamespace, maybeOnClusterOf } from '../../../semantic/narrowing';
import { type Declaration, declarationsByName } from '../../../semantic/references/declarations';
import { APP_PROJECT, GATEWAY } from '../../../semantic/references/fields';
import { BUILT_IN } from '../../../semantic/references/makers';
import { namedPartsOf, ownersOf, partsMeantBy, type PartUse, partUsesIn } from '../../../semantic/references/parts';
import { kindOf, type Reference, referencesOf } from '../../../semantic/references/references';
import { partsOf, resolve } from '../../../semantic/references/resolve';
import { codeList } from './phrases';
import { code, type CursorContext, type Explanation, type Provider } from './provider';

const MAX_PLACES = 5;

/** Any field that names an object, or one of its keys, ports or listeners. */
export const referenceProvider: Provider = {
  hover(cursor) {
    const { reference } = referenceAt(cursor) ?? {};
    const { type, name } = reference?.target ?? {};
    if (!reference || !type || !name || type === CRD) return undefined;
    const targets = resolve(reference);
    const [first] = targets;
    if (!first) return reference.basis === 'guess' ? undefined : undeclared(reference, type, name);
    if (hasOwnProvider(type) || EXTERNAL_SECRET_TYPES.includes(first.resource.type)) return undefined;
    const places = [...new Set(targets.map((target) => `- ${describe(target)}`))].slice(0, MAX_PLACES);
    const parts = [...partsOf(first, type === GATEWAY ? ['name'] : []).known.keys()];
    const label = type === GATEWAY ? 'Listeners' : type === 'Secret' || type === 'ConfigMap' ? 'Keys' : 'Ports';
    return {
      title: `${kindOf(type)} ${code(name)}`,
      paragraphs: [places.join('\n'), parts.length > 0 ? `${label}: ${codeList(parts)}.` : ''],
    };
  },

  complete(cursor) {
    const [use] = usesAt(cursor);
    if (use) {
      const replaces = use.reference?.isInText ? /[-\w.]*$/.exec(cursor.before)?.[0].length : undefined;
      return ownersOf(use)
        .flatMap(namedPartsOf)
        .map(({ name, owner }) => ({
          label: name,
          detail: describe(owner),
          replaces,
          unquoted: use.reference?.isInText,
        }));
    }
    const { reference, part } = referenceAt(cursor) ?? {};
    const type = reference?.target.type;
    if (!reference || !type || type === CRD || reference.isInText || hasOwnProvider(type)) return [];
    if (part)
      return resolve(reference).flatMap((target) =>
        [...partsOf(target, part.path).known.keys()].map((label) => ({
          label,
          detail: describe(target),
          unquoted: /^(?:port|number)$/.test(String(part.path.at(-1))),
        })),
      );
    const { unit } = reference.from;
    const all = (scope: Scope): readonly Declaration[] =>
      maybeInNamespace([...declarationsByName(scope, type).values()].flat(), reference.target.namespace);
    const near = maybeOnClusterOf({ owner: isApp(unit) ? unit : undefined }, all(unit.tree));
    return (near.length > 0 ? near : all(unit.tree.model)).flatMap((one) =>
      one.name === undefined ? [] : { label: one.name, detail: describe(one) },
    );
  },

  definition(cursor) {
    const { reference, part } = referenceAt(cursor) ?? {};
    const uses = usesAt(cursor);
    const named = uses.flatMap(partsMeantBy).map(({ origin }) => origin);
    // `$secret:key` as a whole refers to the Secret too.
    if (uses.length > 0 && !(reference?.isInText && (cursor.before === '' || named.length === 0))) return named;
    const others = (reference ? resolve(reference) : []).flatMap((target) =>
      part ? (partsOf(target, part.path).known.get(spellingAt(part.value) ?? '') ?? []) : target.origin,
    );
    return [...others, ...named];
  },
};

const hasOwnProvider = (type: string): boolean => type === APP_PROJECT || STORE_TYPES.includes(type);

export function referenceAt(cursor: CursorContext): { reference: Reference; part?: Match } | undefined {
  const { resource, chart, path, on, value, before } = cursor;
  const from = resource ?? chart;
  if (!from || on !== 'value') return undefined;
  const here = formatPath(path);
  for (const reference of referencesOf(from)) {
    const isHere = formatPath(reference.path) === here;
    if (
      isHere &&
      (!reference.isInText ||
        before === '' ||
        covers(reference.origin, value.origin.file, value.origin.start + before.length))
    )
      return { reference };
    const part = reference.isInText ? undefined : reference.parts.find((one) => formatPath(one.path) === here);
    if (part) return { reference, part };
  }
  return undefined;
}

/** The fields at the cursor that name a key, port or listener. One text may hold several `$secret:key`. */
function usesAt({ resource, chart, path, on, value, before }: CursorContext): PartUse[] {
  const from = resource ?? chart;
  const isOnKey = ({ origin }: PartUse): boolean =>
    before === '' ||
    (/\$[-a-z0-9.]+:[-\w.]*$/.test(before) && covers(origin, value.origin.file, value.origin.start + before.length));
  return (from && on === 'value' ? partUsesIn(from) : []).filter(
    (use) => formatPath(use.path) === formatPath(path) && (!use.reference?.isInText || isOnKey(use)),
  );
}

function describe({ resource, type, namespace }: Declaration): string {
  const maker = resource.type === type ? 'Declared' : `Made by ${resource.kind} ${code(resource.name ?? '')}`;
  return `${maker} in ${code(resource.file)}${namespace ? `, for the namespace ${code(namespace)}` : ''}`;
}

function undeclared({ target }: Reference, type: string, name: string): Explanation | undefined {
  if (type === 'Namespace' || BUILT_IN.get(type)?.test(name)) return undefined;
  const where = target.namespace ? ` for the namespace ${code(target.namespace)}` : '';
  return {
    title: `${kindOf(type)} ${code(name)}`,
    paragraphs: [
      `Not declared in this repository${where}. It may be made by hand, by an operator, or by a chart that is not rendered.`,
    ],
  };
}

import { parametersOfGenerator } from '../../../../catalog/argocd-generators';
import { APPLICATION_SET } from '../../../../deployment/kinds';
import { flagAt, walk } from '../../../../document/access';
import { offersOf } from '../../../../semantic/argocd/set-parameters';
import type { Provider } from '../provider';

const MOST_SUGGESTIONS = 200;

/** The parameters that an ApplicationSet's generators give, inside the braces of its template. */
export const parametersProvider: Provider = {
  complete({ resource, path, before, on }) {
    const isInTemplate = path[0] === 'spec' && (path[1] === 'template' || path[1] === 'templatePatch');
    const typed = /\{\{(?:[^{}]*[\s(-])?([\w.]*)$/.exec(before.slice(-300))?.[1];
    if (resource?.type !== APPLICATION_SET || !isInTemplate || on !== 'value' || typed === undefined) return [];
    const isGo = flagAt(resource.value, 'spec', 'goTemplate') === true;
    const offers = offersOf(resource);
    const kinds = [...new Set(offers.map(({ generator }) => generator))].flatMap((generator) =>
      walk(generator).map((match) => String(match.path.at(-1))),
    );
    const meanings = new Map([...new Set(kinds)].flatMap((kind) => [...(parametersOfGenerator(kind) ?? [])]));
    return [...new Set(offers.flatMap(({ names }) => [...names]))]
      .filter((name) => (isGo ? /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*$/.test(name) : !/\[(?:[4-9]|\d\d)\]$/.test(name)))
      .slice(0, MOST_SUGGESTIONS)
      .map((name) => ({ label: isGo ? `.${name}` : name, detail: meanings.get(name), replaces: typed.length }));
  },
};

import { CRD } from '../../deployment/kinds';
import { type Location, locationKey } from '../../document/origin';
import { declaredBy } from '../../semantic/references/declarations';
import { kindOf } from '../../semantic/references/references';
import type { Analysis } from '../analysis';

const MAX_SYMBOLS = 500;

export interface ObjectSymbol {
  readonly name: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly at: Location;
}

/** The objects that the repository deploys, by their rendered names. Each word of the query fits a kind, name or namespace. */
export function symbolsMatching(analysis: Analysis, query: string): ObjectSymbol[] {
  const words = query.toLowerCase().split(/\s+/);
  const symbols = new Map<string, ObjectSymbol>();
  const resources = analysis
    .units()
    .flatMap((unit) => (unit.isPartial ? [] : unit.resources.flatMap((one) => [one, ...one.generated])));
  for (const declaration of resources.flatMap(declaredBy)) {
    const { type, namespace, resource } = declaration;
    const [name, kind] = [type === CRD ? resource.name : declaration.name, kindOf(type)];
    if (
      !name ||
      !words.every((word) => [name, kind, namespace ?? ''].some((text) => hasInOrder(text.toLowerCase(), word)))
    )
      continue;
    const at = [declaration.origin, resource.origin].find(({ file }) => analysis.isOwn(file));
    if (at && analysis.secrets.hide(name, [at]) === name)
      symbols.set(`${locationKey(at)} ${type} ${name} ${namespace}`, { name, kind, namespace, at });
    if (symbols.size === MAX_SYMBOLS) break;
  }
  return [...symbols.values()];
}

function hasInOrder(text: string, letters: string): boolean {
  let from = 0;
  return [...letters].every((letter) => (from = text.indexOf(letter, from) + 1) > 0);
}

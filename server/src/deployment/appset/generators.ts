import { at, entriesAt, isClosed, itemsAt, mapAt, textAt, textsAt } from '../../document/access';
import { readEmbedded } from '../../document/read';
import { setIn } from '../../document/update';
import { type Mapping, mapping, sameValue, type Value } from '../../document/value';
import type { Snapshot } from '../../workspace/snapshot';
import { layer } from '../helm/values';
import { isThisRepository } from '../repository';
import { matchesSelector } from '../selectors';
import { flattened, gitParameters, selectedPaths } from './git-generator';
import type { Substituter } from './substitute';

export const MAX_GENERATED = 2000;

export interface ParameterSet {
  /** Open where a generator that we cannot run adds more. */
  readonly parameters: Mapping;
  /** It stands for any number of Applications, perhaps none. */
  readonly maybe: boolean;
}

export class Generators {
  /** Why the parameter sets may not be all. */
  readonly incomplete = new Set<string>();
  /** The files that parameters were read from. */
  readonly files = new Set<string>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly substituter: Substituter,
  ) {}

  run(generator: Value): ParameterSet[] {
    const { key = 'unknown', value: body = generator } =
      entriesAt(generator).find((one) => one.key !== 'selector') ?? {};
    return this.setsOf(key, body).flatMap(({ parameters, maybe }) => {
      const completed = this.withValues(parameters, at(body, 'values'));
      const selector = at(generator, 'selector');
      const isSelected = selector ? matchesSelector(selector, flattened(completed)) : true;
      return isSelected === false
        ? []
        : { parameters: completed, maybe: maybe || !isSelected || generator.origin.maybe === true };
    });
  }

  private setsOf(kind: string, body: Value): ParameterSet[] {
    if (kind === 'list') return this.list(body);
    if (kind === 'matrix') return this.matrix(itemsAt(body, 'generators'));
    if (kind === 'merge') return this.merge(itemsAt(body, 'generators'), textsAt(body, 'mergeKeys'));
    if (kind === 'git' && this.readsThisRepository(body)) {
      for (const file of selectedPaths(this.snapshot, body, 'files').keys()) this.files.add(file);
      return gitParameters(this.snapshot, body, this.substituter.isGoTemplate).map((parameters) => ({
        parameters,
        maybe: false,
      }));
    }
    return this.unknown(
      kind === 'git'
        ? 'its git generator reads paths that are not known to be here'
        : `its ${kind} generator cannot be run offline`,
    );
  }

  private unknown(reason: string): ParameterSet[] {
    this.incomplete.add(reason);
    return [{ parameters: mapping([], undefined, true), maybe: true }];
  }

  private readsThisRepository(git: Value): boolean {
    const patterns = [...itemsAt(git, 'directories'), ...itemsAt(git, 'files')].map((item) => textAt(item, 'path'));
    if (patterns.includes(undefined) || !isClosed(git, 'directories') || !isClosed(git, 'files')) return false;
    const isTelling = patterns.some((pattern) => /^[\w-]/.test(pattern ?? ''));
    const found = isTelling
      ? [
          ...selectedPaths(this.snapshot, git, 'directories').keys(),
          ...selectedPaths(this.snapshot, git, 'files').keys(),
        ]
      : [];
    return isThisRepository(this.snapshot, at(git, 'repoURL'), () => found.slice(0, 2));
  }

  private list(body: Value): ParameterSet[] {
    const text = at(body, 'elementsYaml');
    const embedded = text && readEmbedded(text)[0]?.value;
    const sets = [...itemsAt(body, 'elements'), ...itemsAt(embedded)].flatMap((element): ParameterSet[] => {
      if (element.kind !== 'map') return this.unknown('an element of its list is not known');
      return [
        {
          parameters: this.substituter.isGoTemplate ? element : flattened(element),
          maybe: element.origin.maybe === true,
        },
      ];
    });
    const isWhole = isClosed(body, 'elements') && (!text || (embedded?.kind === 'list' && !embedded.open));
    return isWhole ? sets : [...sets, ...this.unknown('the elements of its list are not all known')];
  }

  /** The second generator may use the parameters of the first, which win where both give one. */
  private matrix([first, second]: readonly Value[]): ParameterSet[] {
    if (!first || !second) return this.unknown('its matrix does not have two generators');
    const sets: ParameterSet[] = [];
    for (const outer of this.run(first)) {
      if (sets.length > MAX_GENERATED) break;
      for (const inner of this.run(this.filledGenerator(second, outer.parameters))) {
        const parameters = layer({ ...inner.parameters, open: false }, { ...outer.parameters, open: false });
        sets.push({
          parameters: { ...parameters, open: inner.parameters.open || outer.parameters.open },
          maybe: outer.maybe || inner.maybe,
        });
      }
    }
    return sets;
  }

  /** A generator's `values` refer to its own parameters, so they are filled later. */
  private filledGenerator(generator: Value, parameters: Mapping): Value {
    const filled = this.substituter.fill(generator, parameters);
    return entriesAt(generator).reduce(
      (result, { key, value }) =>
        result.kind === 'map' && mapAt(value, 'values') ? setIn(result, [key, 'values'], at(value, 'values')) : result,
      filled,
    );
  }

  private merge([first, ...others]: readonly Value[], keys: readonly string[]): ParameterSet[] {
    if (!first) return this.unknown('its merge has no generators');
    const overrides = others.flatMap((other) => this.run(other));
    return this.run(first).flatMap((base) => {
      const keyOf = ({ parameters }: ParameterSet, key: string): Value | undefined =>
        at(parameters, key) ?? at(parameters, ...key.split('.'));
      const agrees = (other: ParameterSet, key: string): boolean | undefined =>
        [base, other].some((set) => keyOf(set, key)?.kind === 'unknown')
          ? undefined
          : sameValue(keyOf(base, key), keyOf(other, key));
      const over = (set: ParameterSet, other: ParameterSet): Mapping => ({
        ...layer({ ...set.parameters, open: false }, { ...other.parameters, open: false }),
        open: set.parameters.open || other.parameters.open,
      });
      const merged = overrides
        .filter((other) => keys.every((key) => agrees(other, key)))
        .reduce((set, other) => ({ ...set, parameters: over(set, other) }), base);
      // An override that may or may not match gives a variant of its own.
      const variants = overrides.filter(
        (other) =>
          keys.some((key) => agrees(other, key) === undefined) && keys.every((key) => agrees(other, key) !== false),
      );
      return [
        merged,
        ...variants
          .filter(({ parameters }) => parameters.entries.size > 0)
          .map((other) => ({ parameters: over(merged, other), maybe: true })),
      ];
    });
  }

  private withValues(parameters: Mapping, values: Value | undefined): Mapping {
    return entriesAt(values).reduce((result, { key, keyOrigin, value }) => {
      const path = this.substituter.isGoTemplate ? ['values', key] : [`values.${key}`];
      return setIn(result, path, this.substituter.fill(value, parameters), keyOrigin);
    }, parameters);
  }
}

import { type AppTree, lineageOf, type RenderUnit } from '../../deployment/model';
import { rawTextAt, search } from '../../document/access';
import { type Location, locationKey } from '../../document/origin';
import { type Path, type Scalar, scalar, type Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { hideCredentials } from './credentials';
import { flowOf, MIN_TRACED_LENGTH, type SecretValue } from './flow';
import { secretsInString } from './in-text';
import { mapScalars, textOfScalar, zonesOfChildren } from './in-values';
import { isChecksum, isSecretKey, kindOfKey } from './keys';
import { masked, type Range } from './ranges';
import { isSecret, topZone, type Zone } from './zone';

export const HIDDEN_VALUE = '<hidden>';

const SITE = /^https?:\/\/[a-z\d.-]+(?::\d+)?\/?$/;
const WORDS_OR_ADDRESS = /^(?:[\p{L}_ ]*|(?:\w+:\/\/)?[a-z\d-]+(?:\.[a-z\d-]+)+(?::\d+)?\/?)$/u;

const idOf = (value: Value): string => `${locationKey(value.origin)} ${rawTextAt(value)}`;
const isWordCharacter = (character: string | undefined): boolean => /[\p{L}\p{N}]/u.test(character ?? '');

/** What a chart prints as the key of a `secretKeyRef` is a name, even if it is written as `DB_PASSWORD: db-password`. */
const keyNamesIn = memoize(({ resources }: RenderUnit) => {
  const isKeyName = (_: Value, path: Path): boolean => path.at(-1) === 'key' && path.at(-2) === 'secretKeyRef';
  const found = resources.flatMap(({ chart, value }) => (chart ? search(value, isKeyName) : []));
  return new Set(found.map(({ value }) => idOf(value)));
});

/** The secrets of some units, and the way to print anything without them. */
export class KnownSecrets {
  readonly zone: Zone;
  readonly names: ReadonlySet<string>;
  readonly origins: readonly Location[];
  private readonly originKeys: ReadonlySet<string>;
  /** Those that can be told from other text, by their first characters. */
  private readonly byStart: ReadonlyMap<string, readonly string[]>;

  /** `written` are more, which need not be deployed. */
  constructor(
    private readonly units: readonly RenderUnit[],
    written: readonly SecretValue[] = [],
  ) {
    const flows = units.map(flowOf);
    const values = [...new Set(flows.flatMap((flow) => flow.values)), ...written];
    this.zone = topZone(new Set(flows.flatMap(({ paths }) => paths)));
    this.names = new Set(flows.flatMap(({ names }) => names));
    this.origins = values.flatMap(({ origin }) => origin ?? []);
    this.originKeys = new Set(this.origins.map(locationKey));
    // A parser that takes the first character for an indicator quotes the rest.
    const spellings = values.flatMap((value) => [value, { ...value, text: value.text.replace(/^[*&!|>]+/, '') }]);
    const texts = new Set(spellings.filter((value) => this.isDistinctive(value)).map(({ text }) => text));
    this.byStart = groupBy(texts, (text) => text.slice(0, MIN_TRACED_LENGTH));
  }

  /** A message without these secrets, and without credentials in URLs. */
  hide(text: string): string {
    return hideCredentials(masked(text, this.rangesIn(text)));
  }

  isQuotedIn(text: string): boolean {
    return this.rangesIn(text).length > 0;
  }

  /** A manifest or a chart's values, with the secrets replaced. */
  shown(root: Value): Value {
    const isSecretManifest = zonesOfChildren(root, this.zone)('data').level === 'secret';
    const hide = (one: Scalar, zone: Zone): Value => {
      // A Secret's data is no template, whatever it looks like.
      const isData = zone.level === 'secret' || zone.key.endsWith('/last-applied-configuration');
      if (isSecretManifest && isData) return scalar(HIDDEN_VALUE);
      const text = textOfScalar(one);
      if (isChecksum(zone.key, text)) return scalar(HIDDEN_VALUE);
      if (zone.level !== 'secret' && isSecret(zone) && this.units.some((unit) => keyNamesIn(unit).has(idOf(one))))
        zone = { ...zone, level: 'names' };
      const mayRepeat = zone.level === 'open' && kindOfKey(zone.key) !== 'setting' && !this.names.has(text);
      const flows = mayRepeat && this.originKeys.has(locationKey(one.origin));
      const ranges: Range[] = secretsInString(text, flows ? { ...zone, level: 'scalar' } : zone);
      const all = isSecret(zone) || zone.level === 'names' ? ranges : [...ranges, ...this.rangesIn(text)];
      return all.length > 0 ? scalar(masked(text, all, HIDDEN_VALUE)) : one;
    };
    return mapScalars(root, this.zone, hide, scalar(HIDDEN_VALUE));
  }

  /** Hiding a word or a name wherever it stands would garble a message, and so give the secret away. */
  private isDistinctive({ text, key, isPart }: SecretValue): boolean {
    if (isPart || text.length < MIN_TRACED_LENGTH || this.names.has(text) || SITE.test(text)) return false;
    if (key === '' || isSecretKey(key)) return !/^\p{L}{0,10}$/u.test(text);
    const isPlain = kindOfKey(key) !== 'other' && !/key$/i.test(key);
    return !isPlain && !WORDS_OR_ADDRESS.test(text);
  }

  private rangesIn(text: string): Range[] {
    const ranges: Range[] = [];
    for (let start = 0; this.byStart.size > 0 && start <= text.length - MIN_TRACED_LENGTH; start++)
      for (const secret of this.byStart.get(text.slice(start, start + MIN_TRACED_LENGTH)) ?? []) {
        // A long one may have been cut short.
        const cut = text.slice(start, start + secret.length).indexOf('…');
        const quoted = cut < MIN_TRACED_LENGTH ? secret : secret.slice(0, cut);
        const end = start + quoted.length;
        if (text.startsWith(quoted, start) && !(isWordCharacter(text[start - 1]) && isWordCharacter(text[end])))
          ranges.push({ start, end });
      }
    return ranges;
  }
}

const appsBelow = memoize(({ apps }: AppTree) =>
  groupBy(
    apps.flatMap((app) => lineageOf(app).map((above) => ({ app, above }))),
    ({ above }) => above,
  ),
);

/** What to hide in some units' manifests and values: those come from above, and may become secrets in the apps below. */
export function secretsAround(units: readonly RenderUnit[]): KnownSecrets {
  const below = units.flatMap((unit) => appsBelow(unit.tree).get(unit) ?? []).map(({ app }) => app);
  return new KnownSecrets([...new Set([...units.flatMap(lineageOf), ...below])]);
}

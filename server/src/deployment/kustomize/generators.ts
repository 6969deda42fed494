import { isUtf8 } from 'node:buffer';
import { at, entriesAt, flagAt, itemsAt, keyOriginAt, rawTextAt, textOr } from '../../document/access';
import { derivedFrom, fileStart, type Origin } from '../../document/origin';
import { fileText } from '../../document/traced-text';
import { setIn, withoutKey } from '../../document/update';
import { type Entry, entry, mapping, record, scalar, unknown, type Value } from '../../document/value';
import { stringOf } from '../../template/data';
import { groupBy } from '../../util/group-by';
import { nameOf } from '../../workspace/paths';
import { typeOf } from '../kinds';
import type { Accumulator } from './accumulator';
import { changed, hasIdOf, isIdCertain, type Item, nameOfItem, namesOf } from './item';

export function runGenerators(build: Accumulator, kustomization: Value): void {
  for (const [field, kind] of [
    ['configMapGenerator', 'ConfigMap'],
    ['secretGenerator', 'Secret'],
  ] as const) {
    for (const generator of itemsAt(kustomization, field)) {
      const made = generate(build, kind, generator, [at(kustomization, 'generatorOptions'), at(generator, 'options')]);
      place(build, made, generator);
    }
  }
}

function place(build: Accumulator, made: Item, generator: Value): void {
  const behavior = textOr('create', generator, 'behavior');
  const isAdded = behavior !== 'merge' && behavior !== 'replace';
  const [kind, name] = [typeOf(made.value), nameOfItem(made)];
  const namesakes = build.items.filter((item) => typeOf(item.value) === kind && namesOf(item).includes(name));
  const same = namesakes.find((item) => hasIdOf(item, made.value));
  const isCertain = (): boolean => behavior !== undefined && build.isClosed && isIdCertain(made.value, namesakes);
  const at = made.value.origin;
  const related = namesakes.map(({ value }) => ({
    at: keyOriginAt(value, 'metadata', 'name'),
    message: `This ${kind} has the name`,
  }));
  if (isAdded) {
    if (same && isCertain())
      return build.fail({
        at,
        problem: `there is already a ${kind} ${name}`,
        error: 'exists; behavior must be merge or replace',
        related,
      });
    build.items = [...build.items, made];
    return;
  }
  if (!same && isCertain()) {
    const advice = namesakes.length > 0 ? 'The namespace must match too.' : undefined;
    const problem = `there is no ${kind} ${name} to ${behavior === 'merge' ? 'merge into' : 'replace'}`;
    return build.fail({ at, problem, error: 'does not exist; cannot merge or replace', advice, related });
  }
  const old = same ?? namesakes[0];
  if (old) build.change((item) => (item === old ? absorb(old, made, behavior === 'merge') : item));
  else if (build.hasUnseenItems || build.notes.incomplete.length === 0)
    build.items = [...build.items, { ...made, maybe: true, needsHash: false }];
}

function generate(build: Accumulator, kind: string, generator: Value, options: readonly (Value | undefined)[]): Item {
  const origin = derivedFrom((at(generator, 'name') ?? generator).origin);
  const { entries: all, open, binary } = dataOf(build, generator);
  const isBinary = (one: Entry): boolean => kind === 'ConfigMap' && binary.has(one.key);
  const entries = all.filter((one) => !isBinary(one));
  const encoded = (value: Value): Value =>
    kind === 'Secret' && value.kind === 'scalar'
      ? scalar(Buffer.from(String(value.value)).toString('base64'), derivedFrom(value.origin))
      : value;
  let value = record({ apiVersion: scalar('v1', origin), kind: scalar(kind, origin) }, origin);
  for (const key of ['name', 'namespace']) value = setIn(value, ['metadata', key], at(generator, key));
  if (entries.length > 0 || open)
    value = setIn(
      value,
      ['data'],
      mapping(
        entries.map((one) => ({ ...one, value: encoded(one.value) })),
        origin,
        open,
      ),
    );
  for (const one of all.filter(isBinary)) value = setIn(value, ['binaryData', one.key], one.value, one.keyOrigin);
  if (kind === 'Secret') value = setIn(value, ['type'], at(generator, 'type') ?? scalar('Opaque', origin));
  for (const given of options) {
    for (const field of ['labels', 'annotations']) {
      for (const one of entriesAt(given, field))
        value = setIn(value, ['metadata', field, one.key], one.value, one.keyOrigin);
    }
    if (flagAt(given, 'immutable')) value = setIn(value, ['immutable'], scalar(true, origin));
  }
  return {
    value,
    file: origin.file,
    maybe: false,
    needsHash: !options.some((given) => flagAt(given, 'disableNameSuffixHash')),
  };
}

const NAMES_A_VARIABLE = /^(?:export )?[\w.-]+ *=(?!=*$)|^(?:[A-Z_][A-Z\d_]*|[a-z_.-]+)=?$/;

function dataOf(build: Accumulator, generator: Value): { entries: Entry[]; open: boolean; binary: Set<string> } {
  const entries: Entry[] = [];
  const binary = new Set<string>();
  let open = false;
  const addPair = (pair: string, origin: Origin, unquotes: boolean): void => {
    const [, key = '', text = ''] = /^([^=]*)=?([^]*)$/.exec(pair) ?? [];
    entries.push(entry(key, scalar(unquotes ? text.replace(/^(["'])([^]*)\1$/, '$2') : text, derivedFrom(origin))));
  };
  const read = (reference: Value, name?: string): [path: string, text?: string] | undefined => {
    const path = build.fileOf(reference, name);
    const text = path === undefined ? undefined : build.snapshot.text(path);
    if (path !== undefined) build.notes.files.add(path);
    return path === undefined || text === undefined ? undefined : [path, text.includes('\uFFFD') ? undefined : text];
  };
  for (const reference of [...itemsAt(generator, 'envs'), at(generator, 'env') ?? []].flat()) {
    const [path = '', text] = read(reference) ?? [];
    open ||= text === undefined;
    for (const [index, line] of (text?.split(/\r\n?|\n/) ?? []).map((one) => one.trimStart()).entries()) {
      if (line === '' || line.startsWith('#')) continue;
      // Any other line may be a secret, or a part of one, and so must not become a key.
      if (NAMES_A_VARIABLE.test(line)) addPair(line, reference.origin, false);
      else if (/^[\w.-]+=*$/.test(line)) open = true;
      else addPair(`(line ${index + 1} of ${nameOf(path)})`, reference.origin, false);
    }
  }
  for (const literal of itemsAt(generator, 'literals')) {
    const pair = rawTextAt(literal) ?? '';
    // Kustomize refuses one without `=`, which may be a bare secret and so must not become a key.
    if (pair.includes('=')) addPair(pair, literal.origin, true);
    else open = true;
  }
  for (const reference of itemsAt(generator, 'files')) {
    const [key = '', named] = rawTextAt(reference)?.split('=') ?? [];
    const [path, text] = read(reference, named ?? key) ?? [];
    const content =
      path === undefined || text === undefined
        ? unknown(reference.origin)
        : stringOf(fileText(path, text), fileStart(path));
    const name = named === undefined ? nameOf(key) : key;
    const bytes = path !== undefined && text === undefined && build.snapshot.bytes(path);
    if (bytes instanceof Uint8Array && !isUtf8(bytes)) binary.add(name);
    entries.push(entry(name, content, derivedFrom(reference.origin)));
  }
  const [, repeated] = [...groupBy(entries, ({ key }) => key).values()].find(({ length }) => length > 1) ?? [];
  if (repeated)
    build.fail({
      at: repeated.keyOrigin,
      problem: 'this generator has a key twice',
      error: 'illegally repeats the key',
    });
  return { entries, open, binary };
}

function absorb(old: Item, made: Item, keepsData: boolean): Item {
  let value = keepsData ? old.value : ['data', 'binaryData'].reduce(withoutKey, old.value);
  for (const path of [['data'], ['binaryData'], ['metadata', 'labels'], ['metadata', 'annotations']]) {
    for (const one of entriesAt(made.value, ...path))
      value = setIn(value, [...path, one.key], one.value, one.keyOrigin);
  }
  return { ...changed(old, value), needsHash: old.needsHash && made.needsHash };
}

import type { Resource } from '../../deployment/model';
import { at, isAbsent, select, textAt, textOr } from '../../document/access';
import type { Path, Value } from '../../document/value';
import { isCertain } from '../../semantic/certainty';
import { EXTERNAL_SECRET_TYPES, inSpec, PUSH_SECRET_TYPES, STORE_TYPES } from '../../semantic/eso/kinds';
import { nameValueOf, storesOf, storeUsesOf } from '../../semantic/eso/stores';
import { MAX_RELATED } from '../../semantic/many-names';
import { type Fix, judgementFix, set, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { store } from './support/examples';

const mounting = (path: string): string =>
  store('ClusterSecretStore', 'vault', {
    provider: `vault:\n  server: https://vault.example.com\n  path: ${path}\n  auth:\n    kubernetes: { role: reader }`,
  });

export const vaultPath: Rule = {
  id: 'eso/vault-path',
  severity: 'warning',
  types: [...STORE_TYPES, ...EXTERNAL_SECRET_TYPES, ...PUSH_SECRET_TYPES],
  docs: {
    summary: "A store or a remote key spells out a part of Vault's address that the operator adds itself.",
    why: `For Vault and OpenBao, the operator asks for \`PATH/data/KEY\`, even if \`path\` already has \`data\`. The store is Ready, and no key is
found. So \`path\` is the mount alone, and folders belong in the keys. Vault's provider drops a leading \`PATH/\` or \`PATH/data/\` from a key,
but no other form of the address; with no \`path\`, each key has to start with the mount. A key that starts with \`data/\` may mean a
folder of that name, so it is only advice. If the engine really is mounted at a path such as \`teams/data\`, suppress the finding.
Likewise \`/v1\` is put after the server, and \`auth/\` before the mount of a login method.`,
    fix: 'Removes the part that the operator adds, so other secrets are read. Folders that follow it in `path` are left for you to move into the keys. The server and the login mount are never changed in bulk.',
    bad: { 'secrets/vault.yaml': mounting('kv/data') },
    good: { 'secrets/vault.yaml': mounting('kv') },
    references: [
      'https://external-secrets.io/latest/provider/hashicorp-vault/',
      'https://developer.hashicorp.com/vault/api-docs/secret/kv/kv-v2',
    ],
  },

  checkResource: (resource) =>
    STORE_TYPES.includes(resource.type)
      ? [...doubledSteps(resource), ...overlongMount(resource)]
      : unknownKeys(resource),
};

/** A key-value engine of version 2, as a store addresses it. */
interface Engine {
  readonly provider: 'vault' | 'openBao';
  /** Empty if the store gives none. */
  readonly path: string;
}

function engineOf(store: Resource): Engine | undefined {
  const provider = (['vault', 'openBao'] as const).find((name) => at(store.value, 'spec', 'provider', name));
  const settings = provider && at(store.value, 'spec', 'provider', provider);
  const path = textOr(provider === 'openBao' ? 'kv' : '', settings, 'path');
  if (!provider || path === undefined || textOr('v2', settings, 'version') !== 'v2') return undefined;
  const usesDefaults = isAbsent(settings, 'version') || isAbsent(settings, 'path');
  return store.maybe || (usesDefaults && !isCertain(store, 'fields')) ? undefined : { provider, path };
}

const stepsOf = (path: string): string[] => path.split('/').filter(Boolean);
const isApiStep = (step: string | undefined): boolean => step === 'data' || step === 'metadata';

function change(resource: Resource, path: Path, text: string): Fix {
  const intent = set(resource, path, text);
  return resource.kind.endsWith('PushSecret')
    ? judgementFix(`Change to ${text}, which overwrites what is there`, intent)
    : unsafeFix(`Change to ${text}, which reads another path`, intent);
}

/** The steps of an address that Vault's client adds to these fields. */
const ADDED_STEPS = [
  { field: 'server', written: /(?<=^https?:\/\/[^/]+)\/v1\/?$/, added: '/v1 after the server' },
  { field: 'auth.kubernetes.mountPath', written: /^\/?auth\/(?=\w)/, added: 'auth/ before the mount' },
  { field: 'auth.*.path', written: /^\/?auth\/(?=\w)/, added: 'auth/ before the mount' },
];

function* doubledSteps(store: Resource): Generator<Problem> {
  for (const { field, written, added } of ADDED_STEPS)
    for (const { path, value } of select(store.value, `spec.provider.vault.${field}`)) {
      const text = textAt(value) ?? '';
      if (!written.test(text)) continue;
      yield {
        at: value.origin,
        message: `The operator adds ${added} itself, so the login goes to a path that has it twice. Unless Vault is set up that way, leave it out.`,
        fixes: [judgementFix('Remove what the operator adds', set(store, path, text.replace(written, '')))],
      };
    }
}

function* overlongMount(store: Resource): Generator<Problem> {
  const engine = engineOf(store);
  const steps = stepsOf(engine?.path ?? '');
  const index = steps.findIndex((step, place) => place > 0 && isApiStep(step));
  if (!engine || index < 0) return;
  const path = ['spec', 'provider', engine.provider, 'path'];
  const [mount, folder] = [steps.slice(0, index).join('/'), steps.slice(index + 1).join('/')];
  yield {
    at: (at(store.value, ...path) ?? store).origin,
    message: `The operator adds data/ to this path, and looks for each key under ${steps.join('/')}/data/. Unless the engine is mounted at all of this path, give only the mount, ${mount}${folder && `, and start the keys with ${folder}/`}.`,
    fixes: folder ? [] : [change(store, path, mount)],
  };
}

/** Where the items of each list name a remote key. */
const KEYS = [
  { list: 'data', fields: ['remoteRef.key', 'match.remoteRef.remoteKey'] },
  { list: 'dataFrom', fields: ['extract.key', 'find.path'] },
];

function* unknownKeys(resource: Resource): Generator<Problem> {
  for (const { list, fields } of KEYS)
    for (const item of select(resource.value, inSpec(resource, list, '*')))
      for (const field of fields) {
        const steps = field.split('.');
        const written = at(item.value, ...steps);
        const key = textAt(written);
        // Most keys are cleared here, with no look at the stores.
        if (!written || !key || (key.includes('/') && !stepsOf(key).some(isApiStep))) continue;
        const engine = engineFor(resource, item.value);
        const mistake = engine && errorOf(key, engine, field === 'find.path');
        if (!mistake) continue;
        const { meant, ...problem } = mistake;
        const fix = meant && change(resource, [...item.path, ...steps], meant);
        yield {
          ...problem,
          at: written.origin,
          fixes: fix ? [{ ...fix, needsJudgement: problem.severity === 'info' }] : [],
        };
      }
}

/** The engine behind an item, if every store that it may go through has the same one. */
function engineFor(resource: Resource, item: Value): Engine | undefined {
  const own = at(item, 'sourceRef', 'storeRef', 'name');
  const uses = storeUsesOf(resource).filter((use) =>
    isAbsent(item, 'sourceRef') ? use.path.at(-1) !== 'storeRef' : nameValueOf(resource, use) === own,
  );
  const engines = uses.flatMap((use) => {
    const stores = storesOf(resource, use);
    return stores.length === 0 || stores.length > MAX_RELATED ? [undefined] : stores.map(engineOf);
  });
  const [first] = engines;
  return engines.every((one) => one?.provider === first?.provider && one?.path === first?.path) ? first : undefined;
}

type Mistake = Pick<Problem, 'message' | 'severity'> & { readonly meant?: string };

function errorOf(key: string, { provider, path }: Engine, isSearch: boolean): Mistake | undefined {
  const [steps, mount] = [stepsOf(key), stepsOf(path)];
  if (path === '') return isSearch ? undefined : errorWithoutMount(key, steps);
  // A path that is too long is reported on the store.
  if (mount.slice(1).some(isApiStep)) return undefined;
  const dropsMount = provider === 'vault' && !isSearch && key.startsWith(`${path}/`);
  if (dropsMount && key.startsWith(`${path}/data/`)) return undefined;
  const sought = [...mount, isSearch ? 'metadata' : 'data', ...steps.slice(dropsMount ? mount.length : 0)].join('/');
  const address = steps[0] === 'v1' && mount[0] !== 'v1' ? steps.slice(1) : steps;
  const isAddress = mount.every((step, index) => step === address[index]) && isApiStep(address[mount.length]);
  const meant = (isAddress ? address.slice(mount.length + 1) : steps.slice(1)).join('/');
  const consequence = `The operator puts the store's mount before this, and asks for ${sought}.`;
  if (meant === '') return undefined;
  if (isAddress) return { message: `${consequence} Write only ${meant}.`, meant };
  return steps[0] === 'data'
    ? { severity: 'info', message: `${consequence} Unless data is a folder of yours, write only ${meant}.`, meant }
    : undefined;
}

function errorWithoutMount(key: string, [mount, second, ...rest]: readonly string[]): Mistake | undefined {
  if (second === undefined)
    return {
      message: `The store has no path, so ${mount} is taken for the mount and no secret is named. Start the key with the mount, or give the store a path.`,
    };
  if (second !== 'metadata' || rest.length === 0 || key.includes('/data/')) return undefined;
  const meant = [mount, ...rest].join('/');
  return { message: `The operator asks for ${mount}/data/metadata/${rest.join('/')}. Write only ${meant}.`, meant };
}

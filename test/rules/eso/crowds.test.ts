import { describe, expect, it } from 'vitest';
import { application, check, EXAMPLE_REPOSITORY, type Files, workload } from '../../support/repository';
import { fetching, inShop, readingKey, secretFrom, store } from './support';

// The rules look these up in indexes, which must give the answers that comparing each pair would.

const messagesOf = (rule: string, files: Files) => check(files, { only: [rule] }).map(({ message }) => message);
const merging = (name: string, ...keys: string[]) =>
  secretFrom(name, { target: 'name: env\ncreationPolicy: Merge', fetches: fetching(...keys) });
const reading = (key: string) => workload('Deployment', 'web', { container: readingKey('db', key) });

/** An app that deploys to the namespace `shop` of the cluster of its name. */
const onCluster = (name: string, ...manifests: string[]): Files => ({
  [`apps/${name}.yaml`]: application('shop', { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: ${name}` })
    .replace('name: shop', `name: ${name}`)
    .replace('kubernetes.default.svc', `${name}.example.com`),
  [`${name}/all.yaml`]: manifests.join('---\n'),
});

describe('several writers of one Secret', () => {
  it('pairs only those that share a key', () => {
    const files = inShop(merging('a', 'one'), merging('b', 'two'), merging('c', 'three'), merging('d', 'four', 'two'));
    expect(messagesOf('eso/two-writers', files)).toEqual([
      expect.stringMatching(/^ExternalSecret b also writes .* overwriting two\./),
    ]);
  });

  it('sets an owner against the writers before it and after it', () => {
    const files = inShop(merging('a', 'one'), secretFrom('b', { target: 'name: env' }), merging('c', 'three'));
    expect(messagesOf('eso/two-writers', files)).toEqual([
      expect.stringMatching(/^ExternalSecret a also/),
      expect.stringMatching(/^ExternalSecret b also/),
    ]);
  });
});

describe('namesakes on several clusters', () => {
  it("judges a reader by its own cluster's Secret", () => {
    const files = {
      ...onCluster('east', secretFrom('db', { fetches: fetching('token') }), reading('token')),
      ...onCluster('west', secretFrom('db'), reading('token')),
    };
    expect(check(files, { only: ['eso/key-not-produced'] }).map(({ file }) => file)).toEqual(['west/all.yaml']);
  });

  it("judges a user by its own cluster's store", () => {
    const serving = (namespace: string) =>
      store('ClusterSecretStore', 'vault', { spec: `conditions: [{ namespaces: [${namespace}] }]` });
    const files = {
      ...onCluster('east', serving('shop'), secretFrom('db')),
      ...onCluster('west', serving('billing'), secretFrom('db')),
      ...onCluster('north', secretFrom('db')),
    };
    expect(check(files, { only: ['eso/store-denies-namespace'] }).map(({ file }) => file)).toEqual(['west/all.yaml']);
  });

  it('lets each have a writer of its own', () => {
    const files = { ...onCluster('east', merging('a', 'one')), ...onCluster('west', merging('b', 'one')) };
    expect(messagesOf('eso/two-writers', files)).toEqual([]);
  });
});

describe('advice among many keys', () => {
  const among = (count: number) => {
    const keys = ['password', ...Array.from({ length: count - 1 }, (_, index) => `key${index}`)];
    return messagesOf(
      'eso/key-not-produced',
      inShop(secretFrom('db', { fetches: fetching(...keys) }), reading('pasword')),
    );
  };

  it('guesses among 300, and beyond that still reports the key', () => {
    expect(among(300)).toEqual([expect.stringContaining('Did you mean password?')]);
    expect(among(301)).toEqual([expect.stringContaining('It has password, key0, key1, key2, key3 and 296 more.')]);
  });
});

it('places each read in a template, where one key starts like another and is read twice', () => {
  const template = 'data:\n  env: |\n    A={{ .hostname }}\n    B={{ .host }}\n    C={{ .host }}';
  const files = inShop(secretFrom('db', { template, fetches: fetching('hostname') }));
  const text = files['shop/all.yaml'];
  expect(
    check(files, { only: ['eso/template-undefined-key'] }).map(({ at }) => text.slice(at.start - 5, at.end)),
  ).toEqual(['B={{ .host', 'C={{ .host']);
});

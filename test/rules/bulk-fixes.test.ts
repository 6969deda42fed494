import { expect, it } from 'vitest';
import { fixAll } from '../../server/src/analysis/fixes/fix-all';
import { resolveFixes } from '../../server/src/analysis/fixes/resolve';
import { analyse, application, chart } from '../support/repository';
import { inShop, object } from './references/support';

const fetching = (source) =>
  object(
    'external-secrets.io/v1',
    'ExternalSecret',
    'db',
    `spec:\n  secretStoreRef: { name: vault }\n  target:\n    template:\n      data: { url: a }\n  dataFrom:\n    - ${source}`,
  );
const leftToAPerson = (files, rule) =>
  analyse(files, { only: [rule] })
    .findings()
    .flatMap(({ fixes }) => fixes.map(({ needsJudgement }) => needsJudgement === true));

it('does not put all that a search finds into a Secret', () => {
  const rule = 'eso/template-drops-keys';
  expect(leftToAPerson(inShop(fetching('find: { name: { regexp: .* } }')), rule)).toEqual([true]);
  expect(leftToAPerson(inShop(fetching('extract: { key: db }')), rule)).toEqual([false]);
});

it('steps back to an older API version only in a file that an app deploys', () => {
  const rule = 'schema/unserved-api-version';
  const secret = fetching('extract: { key: db }');
  const old = { '.synclint.yaml': 'versions: { eso: "0.15" }\n' };
  expect(leftToAPerson({ ...old, 'setup/db.yaml': secret }, rule)).toEqual([true]);
  expect(leftToAPerson({ ...old, ...inShop(secret) }, rule)).toEqual([false]);
});

it('offers the move to a newer API in each file, although the others then lag behind', () => {
  const secret = fetching('extract: { key: db }').replace('io/v1', 'io/v1beta1');
  const files = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.yaml`, secret]));
  const analysis = analyse(files, { only: ['schema/unserved-api-version'] });
  expect(analysis.findings().map((finding) => resolveFixes(analysis, finding).length)).toEqual([1, 1, 1, 1]);
});

it("does not ignore every route's weight for the sake of a subchart's route", () => {
  const route = (name, weight) =>
    object(
      'gateway.networking.k8s.io/v1',
      'HTTPRoute',
      name,
      `spec:\n  rules:\n    - matches: [{ path: { type: PathPrefix, value: / } }]\n      backendRefs: [{ name: web, port: 80, group: "", kind: Service${weight} }]`,
    );
  const files = {
    '.synclint.yaml': 'versions: { argocd: "3.2" }\n',
    'apps/shop.yaml': application('shop', { syncOptions: ['ServerSideApply=true'] }),
    ...chart('shop', { 'canary.yaml': route('canary', ', weight: 10') }),
    ...chart('shop/charts/wiki', { 'route.yaml': route('wiki', '') }),
  };
  const analysis = analyse(files, { only: ['argocd/crd-defaults-drift'] });
  const { texts } = fixAll(analysis, { findingsOf: (one) => one.findings(), allowsUnsafe: true });
  expect(texts.get('apps/shop.yaml')).toContain('ServerSideDiff=true');
  expect(texts.get('apps/shop.yaml')).not.toContain('ignoreDifferences');
});

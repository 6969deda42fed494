import { describe, expect, it } from 'vitest';
import {
  clusterWide,
  EXTRACT,
  fetching,
  inApp,
  inChart,
  inShop,
  readingKey,
  secretFrom,
  SHOP,
} from '../../../rules/eso/support';
import { completionLabels, definitions, hover, references } from '../../../support/cursor';
import { workload } from '../../../support/repository';

const LOGIN = secretFrom('db', { target: 'name: db-login', fetches: fetching('username', 'password') });
const reading = (secret, key) => workload('Deployment', 'shop', { container: readingKey(secret, key) });

describe('the hover on an ExternalSecret', () => {
  it('lists the Secret and its keys', () => {
    expect(hover(inShop(LOGIN.replace('kind: Ext', 'kind: E‸xt')))).toContain(
      [
        '**Secret `db-login` in `shop`**',
        'Written by ExternalSecret `db`, from `vault`.',
        '- `username`: from `shop/username`\n- `password`: from `shop/password`',
        'It is refreshed every `1h`. It is deleted with the ExternalSecret',
      ].join('\n\n'),
    );
  });

  it("tells the template's keys from its input, and shows none of its text", () => {
    const text = hover(
      inShop(secretFrom('d‸b', { template: 'type: Opaque\ndata:\n  url: "hunter2:{{ .password }}"' })),
    );
    expect(text).toContain('- `url`: from the template\n\nOnly for the template, and not in the Secret: `password`.');
    expect(text).not.toContain('hunter2');
  });

  it('admits that the keys of dataFrom are not known', () => {
    expect(hover(inShop(secretFrom('d‸b', { fetches: EXTRACT })))).toContain('Its keys cannot be known offline');
  });

  it.each([
    [{ spec: 'refreshInterval: "0"' }, 'fetched once'],
    [{ spec: 'refreshPolicy: OnChange' }, 'when the ExternalSecret is edited'],
    [{ target: 'creationPolicy: Merge' }, 'must exist already'],
  ])('explains %j', (options, words) => {
    expect(hover(inShop(secretFrom('d‸b', options)))).toContain(words);
  });

  it('names the namespaces of a ClusterExternalSecret', () => {
    const files = inShop(clusterWide(secretFrom('d‸b'), 'namespaces: [a]\n  namespaceSelectors: [{}]'));
    expect(hover(files)).toContain('**Secret `db` in `a` and each selected namespace**');
  });

  it('shows what a chart renders', () => {
    const template = secretFrom('db', { target: 'name: "{{ .Values.secret }}"' }).replace('target:', 'tar‸get:');
    expect(hover(inChart(template, 'secret: rendered\n'))).toContain('**Secret `rendered` in `shop`**');
  });

  it('claims no Secret where none is written', () => {
    expect(hover(inShop(secretFrom('d‸b', { target: 'creationPolicy: None' }))) ?? '').not.toContain('Written by');
  });

  it('keeps a remote key from becoming Markdown', () => {
    const fetches = 'data:\n  - { secretKey: a, remoteRef: { key: "`[x](command:y)" } }';
    expect(hover(inShop(secretFrom('d‸b', { fetches })))).toContain('`` `[x](command:y) ``');
  });
});

describe("a workload's Secret", () => {
  it('leads to the ExternalSecret in its namespace, and its key to the item', () => {
    const elsewhere = inApp('billing', LOGIN);
    expect(definitions({ ...elsewhere, ...inShop(LOGIN, reading('db-lo‸gin', 'password')) })).toEqual([`${SHOP}:8`]);
    expect(definitions({ ...elsewhere, ...inShop(LOGIN, reading('db-login', 'pass‸word')) })).toEqual([`${SHOP}:11`]);
    expect(definitions({ ...elsewhere, ...inShop(reading('db-lo‸gin', 'password')) })).toEqual([]);
  });

  it('has the same hover', () => {
    expect(hover(inShop(LOGIN, reading('db-lo‸gin', 'password')))).toContain('Written by ExternalSecret `db`');
  });

  it('is completed, and so is its key', () => {
    expect(completionLabels(inShop(LOGIN, reading('‸', 'password')))).toEqual(['db-login']);
    expect(completionLabels(inShop(LOGIN, reading('db-login', '‸')))).toEqual(['username', 'password']);
  });

  it('is found from the target', () => {
    const volume = workload('Job', 'backup', { pod: 'volumes:\n  - { name: db, secret: { secretName: db-login } }' });
    const files = {
      ...inShop(LOGIN.replace('db-login', 'db-lo‸gin')),
      'shop/backup.yaml': volume,
      'shop/shop.yaml': reading('db-login', 'password'),
    };
    expect(new Set(references(files).map((place) => place.split(':')[0]))).toEqual(
      new Set(['shop/backup.yaml', 'shop/shop.yaml']),
    );
  });
});

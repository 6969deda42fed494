import { describe, expect, it } from 'vitest';
import {
  EXTRACT,
  fetching,
  generating,
  generator,
  inChart,
  inShop,
  secretFrom,
  SHOP,
} from '../../../rules/eso/support';
import { complete, completionLabels, definitions, hover } from '../../../support/cursor';
import { check, versions } from '../../../support/repository';

const writing = (value, fetches = fetching('password', 'api-token')) =>
  secretFrom('db', { template: `data:\n  url: ${value}`, fetches });

describe('completion in a template', () => {
  it.each([
    ["'{{ .‸ }}'", '.password', "'{{ .password }}'"],
    ["'x{{ ‸ }}'", '.password', "'x{{ .password }}'"],
    ['"{{ .pa‸ss }}"', '.password', '"{{ .password }}"'],
    ['|\n    a = {{ .‸ }}', '.password', 'a = {{ .password }}'],
    ["'{{ .ap‸ }}'", 'index . "api-token"', `'{{ index . "api-token" }}'`],
    ['"{{ .ap‸ }}"', 'index . `api-token`', '"{{ index . `api-token` }}"'],
    ["'{{ b64enc .‸ }}'", '(index . "api-token")', `'{{ b64enc (index . "api-token") }}'`],
    [`'{{ index . "a‸" }}'`, 'api-token', `'{{ index . "api-token" }}'`],
    ["'{{ .password | b6‸ }}'", 'b64dec', "'{{ .password | b64dec }}'"],
  ])('completes %j with %s', (typed, label, result) => {
    const text = complete(inShop(writing(typed)), label);
    expect(text).toContain(result);
    expect(check({ ...inShop(), [SHOP]: text! }).filter(({ severity }) => severity === 'error')).toEqual([]);
  });

  it('works before the braces are closed', () => {
    expect(completionLabels(inShop(writing("'{{ .‸'")))).toEqual(['.password', 'index . "api-token"']);
  });

  it("works inside Helm's escape, and not in Helm's own action", () => {
    expect(complete(inChart(writing('"{{ `{{ .‸ }}` }}"')), 'index . \\"api-token\\"')).toContain(
      '`{{ index . \\"api-token\\" }}`',
    );
    expect(completionLabels(inChart(writing('"{{ .‸ }}"')))).not.toContain('.password');
  });

  it('offers nothing outside the braces, or in a field that is no template', () => {
    expect(completionLabels(inShop(writing("'{{ .password }} .‸'")))).toEqual([]);
    expect(completionLabels(inShop(secretFrom('db', { target: "name: '{{ .‸ }}'" })))).toEqual([]);
  });

  it("offers a generator's keys, as it is configured", () => {
    const typed = writing("'{{ .‸ }}'", generating('kind: Password, name: db'));
    expect(completionLabels(inShop(typed))).toEqual(['.password']);
    expect(completionLabels(inShop(typed, generator('Password', 'db', '{ secretKeys: [admin, app] }')))).toEqual([
      '.admin',
      '.app',
    ]);
  });

  it('offers only .value in a transform', () => {
    const fetches = `${EXTRACT}\n    rewrite:\n      - transform: { template: '{{ upper .‸ }}' }`;
    expect(completionLabels(inShop(secretFrom('db', { fetches })))).toEqual(['.value']);
  });

  it('offers the functions of the version in use', () => {
    const labels = (eso) => completionLabels({ ...versions({ eso }), ...inShop(writing("'{{ .password | ‸ }}'")) });
    expect(labels('2.9')).toEqual(expect.arrayContaining(['certSANs', 'toYaml', 'b64enc']));
    expect(labels('2.9')).not.toContain('env');
    expect(labels('1.3')).not.toContain('certSANs');
  });
});

describe('a key in a template', () => {
  it('says where it is fetched from, and leads there', () => {
    const files = inShop(writing(`'{{ .password }}:{{ index . "api-‸token" }}'`));
    expect(hover(files)).toContain('**Key `api-token`**\n\nFetched: from `shop/api-token`.');
    expect(definitions(files)).toEqual([`${SHOP}:13`]);
  });

  it('says when it is not fetched, and when that cannot be known', () => {
    expect(hover(inShop(writing("'{{ .us‸er }}'")))).toContain('does not fetch it');
    expect(hover(inShop(writing("'{{ .us‸er }}'", EXTRACT)))).toContain('must come from `dataFrom`');
  });

  it('leads nowhere from the text around it', () => {
    expect(definitions(inShop(writing("'postg‸res://{{ .password }}'")))).toEqual([]);
  });
});

import { describe, expect, it } from 'vitest';
import { at } from '../../server/src/document/access';
import { shown } from '../document/support';
import { analyse, application, chart } from '../support/repository';

const UNKNOWN = 'urlParse "a"';
const CALL = '{{ include "helper" . }}';

/** Helm renders `first`, then `second`. */
function shopWith(helper: string, first: string, second: string) {
  const manifest = (text: string) => `apiVersion: v1\nkind: ConfigMap\nsays: "${text}"\n`;
  const templates = {
    '_helpers.tpl': `{{ define "helper" }}${helper}{{ end }}{{ define "inner" }}old{{ end }}`,
    'b.yaml': manifest(first),
    'a.yaml': manifest(second),
  };
  return analyse({ 'apps/shop.yaml': application('shop'), ...chart('shop', templates, 'size: 1\n') })
    .units()
    .find(({ name }) => name === 'shop');
}

const said = (helper: string, first: string, second = CALL) =>
  shopWith(helper, first, second)
    .resources.map(({ value }) => shown(at(value, 'says')))
    .toReversed();

describe('a helper that is included again', () => {
  it('says the same', () => {
    expect(said('size {{ .Values.size }}', `${CALL}, ${CALL}`)).toEqual(['size 1, size 1', 'size 1']);
  });

  it.each([
    ['by its field', '{{ base .Template.Name }}'],
    ['through a copy', '{{ base (deepCopy (pick . "Template")).Template.Name }}'],
    ['through tpl', '{{ tpl "{{ base .Template.Name }}" . }}'],
  ])('sees the name of each file %s', (_, helper) => {
    expect(said(helper, CALL)).toEqual(['b.yaml', 'a.yaml']);
  });

  it('sees values that have changed since', () => {
    expect(said('{{ .Values.size }}', `${CALL}{{ $_ := set .Values "size" 2 }}${CALL}`)).toEqual(['12', '2']);
  });

  it('changes the values each time', () => {
    const counting = '{{ $_ := set .Values "size" (add1 .Values.size) }}{{ .Values.size }}';
    expect(said(counting, CALL + CALL)).toEqual(['23', '4']);
  });

  it('sees a change to a dict that has been put into the values', () => {
    const first = `{{ $own := dict "n" 1 }}{{ $_ := set .Values "own" $own }}${CALL}{{ $_ := set $own "n" 2 }}${CALL}`;
    expect(said('{{ .Values.own.n }}', first)).toEqual(['12', '2']);
  });

  it('sees what has been added to its dot', () => {
    expect(said('{{ .extra }}', `${CALL}{{ $_ := set . "extra" "x" }}${CALL}`)[0]).toBe('x');
  });

  it('sees a template that tpl has defined', () => {
    const first = `${CALL} {{ tpl "{{ define \\"inner\\" }}new{{ end }}{{ include \\"helper\\" . }}" . }}`;
    expect(said('{{ include "inner" . }}', first)).toEqual(['old new', 'old']);
  });

  it('is not made doubtful by a call that may not happen', () => {
    const helper = '{{ $own := dict }}{{ $_ := set $own "n" 1 }}{{ $own.n }}';
    expect(said(helper, `{{ if ${UNKNOWN} }}${CALL}{{ end }}`)).toEqual(['?', '1']);
  });

  it('counts towards the limit each time', () => {
    const often = '{{ range until 1000 }}{{ include "helper" $ }}{{ end }}';
    expect(shopWith('{{ range until 1000 }}{{ end }}', CALL, often).problems).toMatchObject([{ cause: 'limit' }]);
  });
});

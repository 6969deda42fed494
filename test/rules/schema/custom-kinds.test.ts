import { describe, expect, it } from 'vitest';
import { Analysis } from '../../../server/src/analysis/analysis';
import { application, catalog, chart, check, workspaceOf } from '../../support/repository';
import { deployed, manifest } from './manifests';
import { EXCLUSIVE, EXCLUSIVE_SPECS, REPEATS, widget, WIDGETS } from './widgets';

const found = (files) => check(files).filter(({ rule }) => /^(?:schema|yaml)\//.test(rule));
const summary = (files) => found(files).map(({ severity, rule, text }) => `${severity} ${rule} ${text}`);
const app = (text, crd = WIDGETS) => deployed({ 'crd.yaml': crd, 'a.yaml': text });
const BLUE = widget('colour: blue');
/** Long enough that its schema is left unparsed until it is needed. */
const LARGE = WIDGETS.replace('required: [colour', `description: ${'word '.repeat(4000)}\n              $&`);

describe('a resource whose CRD the repository deploys', () => {
  it.each([
    [BLUE, 'error schema/invalid-value blue'],
    [widget('colour: red, size: "3"'), 'error schema/wrong-type "3"'],
    [widget('size: 3'), 'error schema/missing-field spec'],
    [widget('colour: red, lable: ab'), 'warning schema/unknown-field lable'],
    [widget('colour: red', 'example.com/v2'), 'error schema/unserved-api-version example.com/v2'],
    [widget('colour: red').replace('Widget', 'Widgets'), 'warning schema/unknown-kind Widgets'],
  ])('is checked in %#', (text, expected) => {
    expect(summary(app(text))).toEqual([expected]);
    expect(summary(app(text, LARGE))).toEqual([expected]);
  });

  it.each(EXCLUSIVE_SPECS)('is held to oneOf and anyOf in %s', (lines, isValid) => {
    const expected = isValid ? [] : [`error schema/invalid-value ${lines.split(':')[0]}`];
    expect(summary(app(widget(`colour: red, ${lines}`), EXCLUSIVE))).toEqual(expected);
  });

  it.each([...REPEATS, ['zones: ["${ZONE}", "${ZONE}"]', undefined]])('repeats no unique item in %s', (lines, text) => {
    const expected = text ? [`error schema/invalid-value ${text}`] : [];
    expect(summary(app(widget(`colour: red, ${lines}`), EXCLUSIVE))).toEqual(expected);
  });

  it('says by which fields the items of a list must differ', () => {
    const [{ message }] = found(app(widget('colour: red, ports: [{ port: 53 }, { port: 53 }]'), EXCLUSIVE));
    expect(message).toMatch(/must differ from the items before it in "port" or "protocol"/);
  });

  it('may fit several alternatives if that rests on a placeholder, or on demands that are not evaluated', () => {
    expect(summary(app(widget('colour: red, source: { file: a, url: "${URL}" }'), EXCLUSIVE))).toEqual([]);
    const demanding = EXCLUSIVE.replace('url: {}', 'url: { minLength: 5 }');
    expect(summary(app(widget('colour: red, source: { file: a, url: b }'), demanding))).toEqual([]);
  });

  it('may leave out a default, and hold anything where the CRD keeps it', () => {
    expect(summary(app(widget('colour: red, port: http, extra: { any: [1] }, tags: { a: b }')))).toEqual([]);
  });

  it.each([
    ['required: [any]', []],
    ['minProperties: 1', []],
    ['oneOf: [{ required: [any] }, { required: [id] }]', []],
    ['required: [other]', ['error schema/missing-field extra']],
    ['maxProperties: 0', ['error schema/invalid-value extra']],
  ])('counts the fields that the CRD keeps without naming them, for %s', (demand, expected) => {
    const crd = WIDGETS.replace('extra: { ', `extra: { ${demand}, `);
    expect(summary(app(widget('colour: red, extra: { any: 1 }'), crd))).toEqual(expected);
  });

  it.each([
    ['1h30m', []],
    ['2 days', []],
    ['0', []],
    ['60', ['error schema/invalid-value "60"']],
  ])('is held to the format duration in %s', (text, expected) => {
    const crd = WIDGETS.replace('format: date-time', 'format: duration');
    expect(summary(app(widget(`colour: red, since: "${text}"`), crd))).toEqual(expected);
  });

  it.each([
    [true, []],
    [false, ['error schema/invalid-value blue']],
  ])('is not held to it where a chart that is not downloaded installs the CRD too: %s', (installs, expected) => {
    const [text, crd] = [BLUE, WIDGETS].map((one) => one.replaceAll('example.com', 'argocd-image-updater.argoproj.io'));
    const source = `repoURL: https://charts.example.com\nchart: argocd-image-updater\ntargetRevision: 1.1.5\nhelm: { valuesObject: { crds: { install: ${installs} } } }`;
    expect(summary({ ...app(text, crd), 'apps/updater.yaml': application('updater', { source }) })).toEqual(expected);
  });

  it.each([
    ['acme-operator', '{}', []],
    ['acme-operator', '{ installCRDs: false }', ['error schema/invalid-value blue']],
    ['mail-operator', '{}', ['error schema/invalid-value blue']],
  ])('takes a chart named after its group to install the CRD too: %s %s', (chart, values, expected) => {
    const [text, crd] = [BLUE, WIDGETS].map((one) => one.replaceAll('example.com', 'operator.acme.io'));
    const source = `repoURL: https://charts.acme.example.com\nchart: ${chart}\ntargetRevision: 1.0.0\nhelm: { valuesObject: ${values} }`;
    expect(summary({ ...app(text, crd), 'apps/other.yaml': application('other', { source }) })).toEqual(expected);
  });

  it('points to its CRD', () => {
    expect(found(app(BLUE))[0].related).toMatchObject([{ at: { file: 'shop/crd.yaml' }, message: 'Its CRD' }]);
  });

  it("is checked by a CRD among a chart's templates or in its crds/", () => {
    for (const path of ['shop/templates/crd.yaml', 'shop/crds/crd.yaml'])
      expect(summary({ ...deployed({}), ...chart('shop', { 'a.yaml': BLUE }), [path]: LARGE })).toEqual([
        'error schema/invalid-value blue',
      ]);
  });

  it('is checked by the CRD of another app only on the same cluster', () => {
    const files = (owner) => ({ ...deployed({ 'a.yaml': BLUE }), 'apps/crds.yaml': owner, 'crds/crd.yaml': WIDGETS });
    expect(found(files(application('crds')))).toMatchObject([{ rule: 'schema/invalid-value' }]);
    expect(summary(files(application('crds').replace('kubernetes.default.svc', 'other.example.com')))).toEqual([]);
  });

  it('is not judged by the CRD of an app if nothing deploys it', () => {
    expect(summary({ 'crds/crd.yaml': WIDGETS, 'shop/a.yaml': BLUE })).toEqual(['warning schema/invalid-value blue']);
    expect(summary({ ...deployed({ 'crd.yaml': WIDGETS }), ...{ 'next/a.yaml': BLUE } })).toEqual([]);
  });

  it('is wrong only if every copy of the CRD says so', () => {
    const files = { ...app(BLUE), 'shop/newer.yaml': WIDGETS.replace('[red,', '[blue, red,') };
    expect(summary(files)).toEqual([]);
  });

  it('is not judged by a schema that a patch changes', () => {
    const path = '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/colour/enum/-';
    const kustomization = `resources: [crd.yaml, a.yaml]
patches:
  - target: { kind: CustomResourceDefinition }
    patch: '- { op: add, path: ${path}, value: blue }'
`;
    for (const crd of [WIDGETS, LARGE])
      expect(summary({ ...app(BLUE, crd), 'shop/kustomization.yaml': kustomization })).toEqual([]);
  });

  it("may lack what the operator's webhook can fill in", () => {
    const webhook = manifest(
      'admissionregistration.k8s.io/v1',
      'MutatingWebhookConfiguration',
      `webhooks:
  - name: widgets.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: { service: { name: a, namespace: a } }
    rules: [{ operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [widgets] }]`,
    );
    expect(summary({ ...app(widget('size: 3')), 'shop/webhook.yaml': webhook })).toEqual([]);
  });

  it('follows an edit inside the schema', () => {
    const snapshot = workspaceOf(app(BLUE, LARGE)).snapshot();
    const rules = (crd) =>
      new Analysis(snapshot.withTexts([['shop/crd.yaml', crd]]), { catalog })
        .findings()
        .flatMap(({ rule }) => (rule.startsWith('schema/') ? rule : []));
    expect(rules(LARGE)).toEqual(['schema/invalid-value']);
    expect(rules(LARGE.replace('green', 'blue '))).toEqual([]);
    expect(rules(LARGE.replace('green', 'blue ').replace('minimum', 'minimun'))).toEqual(['schema/unknown-field']);
  });
});

describe('a CRD', () => {
  it.each([
    ['scope: Namespaced', 'scope: namespaced', 'error schema/invalid-value namespaced'],
    ['{ type: number }', '{ type: float }', 'error schema/invalid-value float'],
    ['maxLength', 'maxLenght', 'warning schema/unknown-field maxLenght'],
    ['ratio: { type: number }', 'ratio: { minimum: 0 }', 'error schema/invalid-combination ratio'],
  ])('is checked itself: %s as %s', (right, wrong, expected) => {
    for (const crd of [WIDGETS, LARGE])
      expect(summary(deployed({ 'crd.yaml': crd.replace(right, wrong) }))).toEqual([expected]);
  });

  it('loses an unknown field under `items` in silence, even to server-side apply', () => {
    const files = deployed(
      { 'crd.yaml': WIDGETS.replace('required: [name]', 'requird: [name]') },
      'ServerSideApply=true',
    );
    expect(summary(files)).toEqual(['warning schema/unknown-field requird']);
  });
});

import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { fixAll } from '../../server/src/analysis/fixes/fix-all';
import { fuzzing } from '../support/fuzz';
import { analyse, application, chart, EXAMPLE_REPOSITORY, type Files, versions } from '../support/repository';
import { RealTools } from './rendering/tools';

const tools = new RealTools();
afterAll(() => tools.dispose());

const APPS = ['dev', 'prod'];

/** What safe fixes are meant to change in these repositories, made the same before and after. */
function withoutIntendedChanges(document) {
  const copy = structuredClone(document);
  for (const map of [copy.metadata?.labels, copy.metadata?.annotations])
    for (const key in map) map[key] = String(map[key]);
  if (copy.kind === 'ExternalSecret') {
    copy.apiVersion = 'external-secrets.io/v1';
    // Of two entries for one key the later wins, so the earlier is the one that may go.
    const entries = copy.spec.data.map((item) => JSON.stringify(item));
    copy.spec.data = entries.filter((entry, index) => entries.lastIndexOf(entry) === index);
  }
  return copy;
}

/** Asserts the property, and that its repositories met both fixes that were made and fixes that were held back. */
function expectOnlyIntendedChanges(
  repositories: fc.Arbitrary<Files>,
  build: (folder: string, app: string) => unknown[],
) {
  const seen = { applied: 0, withheld: 0 };
  const builds = (files: Files) => {
    const folder = tools.write('repository', files);
    // kustomize orders its output by API version, among other things.
    const byName = (a, b) => (a.metadata?.name ?? '').localeCompare(b.metadata?.name ?? '');
    return APPS.map((app) => build(folder, app)?.map(withoutIntendedChanges).sort(byName));
  };
  const property = fc.property(repositories, (files) => {
    const { texts, applied, withheld } = fixAll(analyse(files), {
      findingsOf: (one) => one.findings(),
      allowsUnsafe: false,
    });
    seen.withheld += withheld.length;
    if (texts.size === 0) return;
    const before = builds(files);
    fc.pre(!before.includes(undefined));
    seen.applied += applied.length;
    expect(builds({ ...files, ...Object.fromEntries(texts) })).toEqual(before);
  });
  fc.assert(property, fuzzing(25));
  expect(seen.applied).toBeGreaterThan(5);
  expect(seen.withheld).toBeGreaterThan(0);
}

const some = <T>(maxLength: number, ...choices: T[]) =>
  fc.array(fc.constantFrom(...choices), { minLength: 1, maxLength });

it('safe fixes change only the intended fields of every overlay that kustomize builds', () => {
  const manifest = (name: string, version: string, spec: object) => ({
    apiVersion: `external-secrets.io/${version}`,
    kind: 'ExternalSecret',
    metadata: { name },
    spec,
  });
  const secret = fc.record({ version: fc.constantFrom('v1beta1', 'v1'), keys: some(4, 'user', 'user', 'db', 'api') });
  const patch = fc.record({
    which: fc.nat(1),
    index: fc.nat(3),
    style: fc.constantFrom('merge', 'name', 'version', 'both'),
  });
  const overlay = fc.array(patch, { maxLength: 2 });
  const repositories = fc.tuple(fc.tuple(secret, secret), overlay, overlay).map(([secrets, ...overlays]) => {
    const base = secrets.map(({ version, keys }, which) =>
      manifest(`keys${which}`, version, {
        secretStoreRef: { kind: 'ClusterSecretStore', name: 'vault' },
        data: keys.map((key) => ({ secretKey: key, remoteRef: { key: `base/${key}` } })),
      }),
    );
    const entryOf = ({ which, index, style }, app: string) => {
      const [name, { version, keys }] = [`keys${which}`, secrets[which]];
      if (style === 'merge') return { patch: stringify(manifest(name, version, { refreshInterval: '5m' })) };
      const path = `/spec/data/${style === 'version' ? 0 : index % keys.length}/remoteRef/key`;
      const target = { name: { name }, version: { version, kind: 'ExternalSecret' }, both: { name, version } }[style];
      return { target, patch: stringify([{ op: 'replace', path, value: `${app}/key` }]) };
    };
    const kustomizations = APPS.map((app, at) => [
      `${app}/kustomization.yaml`,
      stringify({ resources: ['../base'], patches: overlays[at].map((one) => entryOf(one, app)) }),
    ]);
    return {
      ...versions({ eso: '0.19.2' }),
      'apps.yaml': APPS.map((app) => application(app)).join('---\n'),
      'base/kustomization.yaml': 'resources: [keys.yaml]\n',
      'base/keys.yaml': base.map((one) => stringify(one)).join('---\n'),
      ...Object.fromEntries(kustomizations),
    };
  });
  expectOnlyIntendedChanges(repositories, (folder, app) => tools.kustomizeBuild(join(folder, app)));
});

it('safe fixes change only the intended fields of every install that helm renders', () => {
  const literal = fc.constantFrom('false', 'true', '0', '8080', 'text');
  const value = fc.constantFrom('.Values.labels.a', '.Values.labels.b', '.Values.alias', '.Values.own');
  const labels = fc.constantFrom(
    '{{- toYaml .Values.labels | nindent 4 }}',
    'a: {{ .Values.labels.a }}',
    'b: {{ toJson .Values.labels.b }}',
    'c: {{ toYaml .Values.alias }}',
  );
  const use = fc
    .tuple(value, value)
    .chain(([one, other]) =>
      fc.constantFrom(
        `{{ if ${one} }}open{{ else }}closed{{ end }}`,
        `{{ if and ${one} ${other} }}open{{ else }}closed{{ end }}`,
        `{{ toJson ${one} }}`,
        `{{ ${one} | default "none" }}`,
        `{{ ${one} }}`,
      ),
    );
  const parts = fc.record({
    a: literal,
    b: literal,
    own: fc.tuple(literal, literal),
    labels: fc.tuple(labels, labels),
    uses: fc.array(use, { maxLength: 2 }),
  });
  const repositories = parts.map(({ a, b, own, labels, uses }) => {
    const widget = (lines: string, at: number) =>
      `apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: web${at}\n  labels:\n    ${lines}\nspec:\n  use: ${uses[at] ?? 'none'}\n`;
    const source = (app: string) => `repoURL: ${EXAMPLE_REPOSITORY}\npath: web\nhelm: { valueFiles: [${app}.yaml] }`;
    return {
      'apps.yaml': APPS.map((app) => application(app, { source: source(app) })).join('---\n'),
      ...chart(
        'web',
        { 'web.yaml': labels.map(widget).join('---\n') },
        `labels:\n  a: &a ${a}\n  b: ${b}\nalias: *a\n`,
      ),
      'web/dev.yaml': `own: ${own[0]}\n`,
      'web/prod.yaml': `own: &own ${own[1]}\nlabels:\n  b: *own\n`,
    };
  });
  expectOnlyIntendedChanges(repositories, (folder, app) =>
    tools.helmTemplate(join(folder, 'web'), [join(folder, `web/${app}.yaml`)]),
  );
});

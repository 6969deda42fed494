import { describe, expect, it, vi } from 'vitest';
import { RULES_BY_ID } from '../../server/src/rules/index';
import { analyse, application, chart, check, externalSecret, versions } from '../support/repository';

const HOOK = 'argocd/lasting-hook';
const KEYS = 'media/keys.yaml';
const hooked = (name = 'keys', above = '', beside = '') =>
  externalSecret(name, {
    metadata: `annotations:\n${above && `  ${above}\n`}  argocd.argoproj.io/hook: PreSync${beside}`,
  });
const summary = (files) => check(files).map(({ rule, severity, line }) => `${line} ${severity} ${rule}`);

describe('a suppression comment', () => {
  it.each([
    ['above the line', hooked('keys', `# synclint-ignore ${HOOK} -- needed at bootstrap`)],
    ['on the line', hooked('keys', '', ` # synclint-ignore ${HOOK}`)],
    ['above an enclosing node', hooked().replace('metadata:', `# synclint-ignore ${HOOK}\nmetadata:`)],
    ['above the document', `# synclint-ignore ${HOOK}\n${hooked()}`],
    ['for the file', `${hooked()}---\n${hooked('more')}# synclint-ignore-file ${HOOK}\n`],
    ['with CRLF', hooked('keys', `# synclint-ignore ${HOOK}`).replaceAll('\n', '\r\n')],
  ])('works %s', (_, text) => expect(summary({ [KEYS]: text })).toEqual([]));

  it('does not reach the next document', () => {
    expect(summary({ [KEYS]: `# synclint-ignore ${HOOK}\n${hooked()}---\n${hooked('more')}` })).toEqual([
      `22 warning ${HOOK}`,
    ]);
  });

  it('is reported if it silences nothing', () => {
    const text = hooked().replace('spec:', `# synclint-ignore ${HOOK}\nspec:`);
    expect(summary({ [KEYS]: text })).toEqual([`6 warning ${HOOK}`, '7 info yaml/unused-suppression']);
  });

  it('is not looked at in a file that is none of ours', () => {
    expect(analyse({ 'notes.yaml': '# synclint-ignore no/such-rule\na: 1\n' }).findingsIn('notes.yaml')).toEqual([]);
  });

  it('is fixed if it is misspelt', () => {
    const [misspelt] = check({ [KEYS]: hooked('keys', '# synclint-ignore argocd/lasting-hok') });
    expect(summary(misspelt.fixes[0].files)).toEqual([]);
  });
});

describe('the configuration', () => {
  it('sets the level of a rule, or turns it off', () => {
    const at = (level) => summary({ [KEYS]: hooked(), '.synclint.yaml': `rules:\n  ${HOOK}: ${level}\n` });
    expect([at('error'), at('off')]).toEqual([[`6 error ${HOOK}`], []]);
  });

  it('excludes paths', () => {
    const files = { [KEYS]: hooked(), 'old/a/keys.yaml': hooked(), '.synclint.yaml': 'exclude: [old/**]\n' };
    expect(check(files).map(({ file }) => file)).toEqual([KEYS]);
  });

  it.each([
    ['versions:\n  eso: latest\n', /must be a version/],
    ['rules:\n  lasting-hook: off\n', /did you mean argocd\/lasting-hook/],
    ['exclude: old\n', /must be a list/],
    ['roots:\n  - path: ../elsewhere\n', /in this repository/],
  ])('gets a clear finding for %j', (text, message) => {
    expect(check({ '.synclint.yaml': text })).toMatchObject([
      { rule: 'yaml/invalid-config', message: expect.stringMatching(message) },
    ]);
  });
});

describe('a finding', () => {
  it('that holds in several apps is reported once, naming them', () => {
    const app = (name) =>
      application('media', { syncOptions: ['ServerSideApply=true'] })
        .replace('name: media', `name: ${name}`)
        .replace('namespace: media', `namespace: ${name}`);
    const files = {
      ...versions({ eso: '0.19.2' }),
      'apps/a.yaml': app('east'),
      'apps/b.yaml': app('west'),
      [KEYS]: externalSecret('keys'),
    };
    expect(check(files)).toMatchObject([{ message: expect.stringContaining('Holds in the apps east and west') }]);
  });

  describe('that holds for only some readers of its file', () => {
    const messages = (files) => check(files, { only: ['schema/invalid-value'] }).map(({ message }) => message);
    const service = (type) =>
      `apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  type: ${type}\n  ports: [{ port: 80 }]\n`;
    const overlays = {
      'base/kustomization.yaml': 'resources: [service.yaml]\n',
      'base/service.yaml': service('Cluster'),
      'dev/kustomization.yaml': 'resources: [../base]\n',
      'prod/kustomization.yaml': 'resources: [../base]\npatches: [{ path: patch.yaml }]\n',
      'prod/patch.yaml': service('ClusterIP'),
    };

    it('names the overlay', () => {
      expect(messages(overlays)).toEqual([expect.stringContaining('(Holds in the overlay dev.)')]);
    });

    it('names the app', () => {
      const apps = { 'apps/dev.yaml': application('dev'), 'apps/prod.yaml': application('prod') };
      expect(messages({ ...overlays, ...apps })).toEqual([expect.stringContaining('(Holds in the app dev.)')]);
    });

    it('names the default values, where another profile lacks it', () => {
      const templates = { 'app.yaml': application('web'), 'service.yaml': service('{{ .Values.type }}') };
      const files = { ...chart('root', templates, 'type: Cluster\n'), 'root/values-prod.yaml': 'type: NodePort\n' };
      expect(messages(files)).toEqual([expect.stringContaining('(Holds with values.yaml.)')]);
    });

    it('names nothing where all have it, or the file has one reader', () => {
      const everywhere = { ...overlays, 'prod/kustomization.yaml': 'resources: [../base]\n' };
      const alone = { 'apps/web.yaml': application('web'), 'web/service.yaml': service('Cluster') };
      for (const files of [everywhere, alone]) expect(messages(files)).toEqual([expect.not.stringContaining('Holds')]);
    });
  });

  it('in a SOPS file has no fix, since any edit would break its signature', () => {
    const text = `${hooked()}sops:\n  mac: ENC[AES256_GCM,data:AAAA,type:str]\n`;
    expect(check({ [KEYS]: text }, { only: [HOOK] }).flatMap(({ fixes }) => fixes)).toEqual([]);
  });

  it('in a vendored chart is made only while the file is open', () => {
    const path = 'media/charts/db/templates/keys.yaml';
    const analysis = analyse({ ...chart('media', {}), ...chart('media/charts/db', { 'keys.yaml': hooked() }) });
    expect(analysis.findings()).toEqual([]);
    const opened = new analysis.constructor(analysis.snapshot, { ...analysis.options, openFiles: [path] });
    expect(opened.findingsIn(path)).toMatchObject([{ rule: HOOK }]);
  });
});

it('a rule that throws is recorded, and the others still run', () => {
  const spy = vi.spyOn(RULES_BY_ID.get(HOOK), 'checkResource').mockImplementation(() => {
    throw new Error('broken');
  });
  const analysis = analyse({ [KEYS]: hooked().replace('secretStoreRef', 'refreshIntervl: 1h\n  secretStoreRef') });
  const rules = analysis.findings().map(({ rule }) => rule);
  spy.mockRestore();
  expect([rules, [...analysis.crashes.keys()]]).toEqual([['schema/unknown-field'], [HOOK]]);
});

it('relates a finding in a value to the template action that uses it', () => {
  const files = {
    'apps/media.yaml': application('media'),
    ...chart('media', { 'keys.yaml': hooked().replace('PreSync', '{{ .Values.hook }}') }),
    'media/values.yaml': 'hook: PreSink\n',
  };
  const [finding] = analyse(files).findingsIn('media/values.yaml');
  expect(finding.related.map(({ at, message }) => [at.file, message])).toEqual([
    ['media/templates/keys.yaml', 'The template uses it here'],
  ]);
});

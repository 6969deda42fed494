import { describe, expect, it } from 'vitest';
import { externalSecret, yaml } from '../../server/src/rules/examples';
import { chart } from '../support/repository';
import { lacking, opened } from './editor';
import { APP, DRIFT, DRIFTING, HOOK, hooked, KEYS } from './repository';

describe('quick fixes', () => {
  it('are offered best first, before silencing and explaining', async () => {
    const editor = await opened(DRIFTING, KEYS);
    const actions = await editor.actions(KEYS, 'remoteRef');
    expect(actions.map(({ title }) => title)).toEqual([
      'Write the defaults out',
      'Add an ignoreDifferences entry in the app media · edits apps/media.yaml',
      expect.stringContaining('ServerSideDiff'),
      `Silence ${DRIFT} here`,
      `Explain ${DRIFT}`,
    ]);
    expect(actions.filter(({ isPreferred }) => isPreferred)).toEqual([actions[0]]);
    expect(await editor.actions(KEYS, 'apiVersion')).toEqual([]);
  });

  it.each([undefined, 'resolveSupport'])('are not preferred if they are unsafe (without %s)', async (name) => {
    const editor = await opened({ [KEYS]: hooked() }, KEYS, lacking(name));
    const actions = await editor.actions(KEYS, 'argocd.argoproj.io/hook');
    expect(actions[0].title).toMatch(/^Remove the hook/);
    expect(actions.filter(({ isPreferred }) => isPreferred)).toEqual([]);
  });

  it.each([undefined, 'workspaceEdit', 'resolveSupport', 'codeAction'])(
    'edit another file (without %s)',
    async (name) => {
      const editor = await opened(DRIFTING, KEYS, lacking(name));
      await editor.act(KEYS, 'remoteRef', /ignoreDifferences/);
      expect(editor.textOf(APP)).toContain('.spec.data[]?.remoteRef.decodingStrategy');
      expect(editor.rules(KEYS)).toEqual([]);
    },
  );

  it('keep CRLF line ends', async () => {
    const editor = await opened({ ...DRIFTING, [KEYS]: DRIFTING[KEYS].replaceAll('\n', '\r\n') }, KEYS);
    await editor.act(KEYS, 'remoteRef', /Write the defaults/);
    expect(editor.textOf(KEYS)).toContain('metadataPolicy: None\r\n');
    expect(editor.textOf(KEYS)).not.toMatch(/[^\r]\n/);
  });

  it('open the page of a rule', async () => {
    const editor = await opened(DRIFTING, KEYS);
    await editor.act(KEYS, 'remoteRef', /^Explain/);
    expect(editor.said('window/showDocument')).toMatchObject([
      { uri: expect.stringMatching(/list-defaults-drift\.md$/) },
    ]);
  });
});

describe('source.fixAll', () => {
  it('applies the safe fixes of the file, and no other', async () => {
    const text = [externalSecret('a'), hooked('b'), externalSecret('c')].join('---\n');
    const editor = await opened({ ...DRIFTING, [KEYS]: text, 'media/more.yaml': externalSecret('more') }, KEYS);
    await editor.act(KEYS, 'apiVersion', /all safe/, ['source.fixAll']);
    expect([editor.rules(KEYS), editor.rules('media/more.yaml')]).toEqual([[HOOK], [DRIFT]]);
    expect(await editor.actions(KEYS, 'apiVersion', ['source.fixAll'])).toEqual([]);
  });
});

describe('silencing', () => {
  it('puts a comment above the line', async () => {
    const editor = await opened({ [KEYS]: hooked() }, KEYS);
    await editor.act(KEYS, 'argocd.argoproj.io/hook', /^Silence/);
    expect(editor.textOf(KEYS)).toContain(`    # synclint-ignore ${HOOK}\n    argocd.argoproj.io/hook`);
    expect(editor.rules(KEYS)).toEqual([]);
  });

  it('keeps the comment out of a string', async () => {
    const source =
      'repoURL: https://argoproj.github.io/argo-helm\n    chart: argocd-image-updater\n    targetRevision: 0.12.3';
    const values =
      '\n    helm:\n      values: |\n        extraEnv:\n          - name: ARGOCD_GRPC_WEB\n            value: "true"';
    const editor = await opened({ [APP]: DRIFTING[APP].replace(/repoURL: .*\n.*/, source + values) }, APP);
    await editor.act(APP, 'ARGOCD_GRPC_WEB', /^Silence/);
    expect(editor.textOf(APP)).toContain('      # synclint-ignore kubernetes/repeated-env\n      values: |');
    expect(editor.rules(APP)).toEqual([]);
  });

  it('does not let a template pull a line into the comment', async () => {
    const annotations = yaml`
      annotations:
        {{- if true }}
        argocd.argoproj.io/hook: PreSync
        {{- end }}
    `;
    const path = 'media/templates/keys.yaml';
    const files = {
      [APP]: DRIFTING[APP],
      ...chart('media', { 'keys.yaml': externalSecret('keys', { metadata: annotations }) }),
    };
    const editor = await opened(files, path);
    await editor.act(path, 'argocd.argoproj.io/hook', /^Silence/);
    expect(editor.rules(path)).toEqual([]);
    const [app] = await editor.request('synclint/plan');
    expect(await editor.request('synclint/render', { uri: app.rendered })).toContain('hook: PreSync');
  });
});

describe('a maintenance window', () => {
  it('is started and ended on the drain policy', async () => {
    const path = 'storage/drain.yaml';
    const setting = yaml`
      apiVersion: longhorn.io/v1beta2
      kind: Setting
      metadata:
        name: node-drain-policy
        namespace: longhorn-system
      value: block-if-contains-last-replica
    `;
    const editor = await opened({ [path]: setting }, path);
    await editor.act(path, 'value:', /^Start/);
    expect(editor.rules(path)).toContain('longhorn/maintenance-drain-policy');
    await editor.act(path, 'value:', /^End/, ['refactor']);
    expect(editor.textOf(path)).toBe(setting);
  });
});

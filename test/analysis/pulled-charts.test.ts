import { expect, it } from 'vitest';
import { Analysis } from '../../server/src/analysis/analysis';
import { doubtsAbout } from '../../server/src/analysis/apps/doubts';
import { listApps } from '../../server/src/analysis/apps/list';
import { renderApp } from '../../server/src/analysis/apps/render';
import { hoverAt } from '../../server/src/analysis/ide/hover';
import { Roots } from '../../server/src/host/roots';
import { memoryReader } from '../../server/src/workspace/files';
import { Workspace } from '../../server/src/workspace/workspace';
import { inFolder } from '../support/program';
import { application, catalog, chart, externalSecret } from '../support/repository';

const STORE = 'apiVersion: external-secrets.io/v1\nkind: ClusterSecretStore\nmetadata:\n  name: vault\n';
const FILES = {
  'apps/web.yaml': application('web', {
    source: 'repoURL: https://charts.example.com\nchart: web\ntargetRevision: 0.1.0',
  }),
  'apps/keys.yaml': externalSecret('keys'),
};

it('names the files of a pulled chart by their root', () => {
  const folder = inFolder(chart('web', { 'broken.yaml': '{{ if }}', 'store.yaml': STORE }));
  const roots = new Roots(folder, { chartFolders: [folder] });
  const workspace = new Workspace(roots.beside(memoryReader(FILES)), roots.environment());
  const analysis = new Analysis(workspace.snapshot(), { catalog });
  const [{ app }] = listApps(analysis.model);
  expect(doubtsAbout(app)).toEqual(['<charts>/web/templates/broken.yaml cannot be parsed']);
  expect(renderApp(app)).toContain('\n# <charts>/web/templates/store.yaml\n');
  expect(hoverAt(analysis, 'apps/keys.yaml', FILES['apps/keys.yaml'].indexOf('vault'))?.markdown).toContain(
    '`<charts>/web/templates/store.yaml`',
  );
});

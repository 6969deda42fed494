import { describe, expect, it } from 'vitest';
import { claim } from '../../server/src/rules/examples';
import { pruningApplication } from '../../server/src/rules/support/change-examples';
import { appWith, configMap, web } from '../support/builds/helm';
import { kustomized } from '../support/builds/kustomize';
import { commitAll, git } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { application, type Files } from '../support/repository';
import { synclint } from './support';

const GENERATED = kustomized('secretGenerator: [{ name: db, envs: [db.env] }]', {
  'web/config.yaml': configMap('blue'),
  'web/db.env': 'user=shop\n',
  '.gitignore': '*.env\n',
});

function committed(files: Files) {
  const folder = inFolder(files);
  commitAll(folder);
  return folder;
}

const report = (folder: string, ...args: string[]) => synclint(folder, ['check', ...args]).stdout;

describe('a path that Git ignores', () => {
  it.each([
    ['web/db.env', GENERATED],
    ['web/prod.yaml', web(configMap('blue'), { more: { '.gitignore': 'prod.yaml' } })],
    ['web', { 'apps/web.yaml': application('web'), 'web/a.yaml': configMap('blue'), '.gitignore': 'web/' }],
  ])('is a warning, until it is tracked: %s', (path, files) => {
    const folder = committed(files);
    expect(report(folder)).toContain(`${path} is ignored by Git, so Argo CD will not have it`);
    expect(report(folder)).toContain('fully rendered 0 of 1 app');
    git(folder, 'add', '--force', path);
    expect(report(folder)).toMatch(/^No findings.\n.*fully rendered 1 of 1 app/);
  });

  it('is nothing if it may be missing, or if Git cannot be asked', () => {
    const optional = appWith('valueFiles: [prod.yaml]\nignoreMissingValueFiles: true');
    const files = web(configMap('blue'), { more: { '.gitignore': 'prod.yaml', ...optional } });
    expect(report(committed(files))).toContain('No findings');
    expect(report(inFolder(GENERATED))).toContain('No findings');
  });

  it('is not among the files of a directory, unless the revision holds it', () => {
    const folder = inFolder({
      'apps/web.yaml': pruningApplication('web'),
      'web/a.yaml': configMap('blue'),
      'web/data.yaml': claim('data'),
    });
    commitAll(folder);
    writeFiles(folder, { '.gitignore': 'data.yaml' });
    git(folder, 'rm', '--cached', 'web/data.yaml');
    expect(synclint(folder, ['render', 'web']).stdout).not.toContain('PersistentVolumeClaim');
    expect(report(folder, '--base', 'HEAD')).toContain('argocd/removal-deletes-data');
  });
});

import { describe, expect, it } from 'vitest';
import { storageClass } from '../../server/src/rules/examples';
import { longhornApp, NO_PRE_UPGRADE_JOB } from '../../server/src/rules/longhorn/support/examples';
import { commitAll } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { chart } from '../support/repository';
import { claim } from '../support/servers';
import { findings, SHOP, synclint, versions } from './support';

/** Each state but the last is a commit. */
function after(...states: Record<string, string>[]) {
  const folder = inFolder({ ...SHOP, ...versions({ argocd: '3.1' }) });
  states.forEach((files, index) => {
    if (index > 0) commitAll(folder);
    writeFiles(folder, files);
  });
  return folder;
}

const severities = (folder: string, rule = 'kubernetes/immutable-field-changed') =>
  findings(folder, ['--base=HEAD', '--rule', rule]).map(({ severity }) => severity);

const replicas = (count: number, metadata?: string) => ({
  'shop/class.yaml': storageClass(`numberOfReplicas: "${count}"`, { metadata }),
});
const size = (gibibytes: number) => ({ 'shop/claim.yaml': claim(`${gibibytes}Gi`) });

describe('undoing a refused change', () => {
  it('is info, and no refusal in a diff', () => {
    const folder = after(replicas(3), replicas(2), replicas(3));
    expect(severities(folder)).toEqual(['info']);
    const { apps } = JSON.parse(synclint(folder, ['diff', '--base=HEAD', '--format=json']).stdout);
    expect(apps[0].resources.map(({ fate }) => fate)).toEqual(['updated']);
  });

  it('is seen past other commits to the file, and past a second refused change', () => {
    const labelled = [1, 2, 3, 4].map((n) => replicas(2, `labels: { step: s${n} }`));
    expect(severities(after(replicas(3), replicas(2), ...labelled, replicas(3)))).toEqual(['info']);
    expect(severities(after(replicas(3), replicas(2), replicas(1), replicas(3)))).toEqual(['info']);
  });

  it("is seen in a chart's values", () => {
    const values = (count: number) =>
      chart('shop', { 'a.yaml': storageClass('numberOfReplicas: "{{ .Values.count }}"') }, `count: ${count}\n`);
    expect(severities(after(values(3), values(2), values(3)))).toEqual(['info']);
  });

  it.each([
    ['a third value', [replicas(3), replicas(2), replicas(1)]],
    ['a claim that grew', [size(1), size(2), size(1)]],
    ['a claim that stays below its live size', [size(1), size(3), size(2), size(1)]],
  ])('is not seen in %s', (_, states) => {
    expect(severities(after(...states))).toEqual(['error']);
  });

  it('is not seen where the change was forced', () => {
    const forced = replicas(2, 'annotations: { argocd.argoproj.io/sync-options: "Replace=true,Force=true" }');
    expect(severities(after(replicas(3), forced, replicas(3)))).toEqual(['error']);
    expect(severities(after(replicas(3), forced, replicas(2), replicas(3)))).toEqual(['error']);
  });

  it.each([
    ['1.9.2 1.11.1 1.9.2', 'info'],
    ['1.9.2 1.11.1 1.10.2', 'info'],
    ['1.9.2 1.10.2 1.9.2', 'error'],
  ])('is told from a downgrade of Longhorn: %s', (steps, severity) => {
    const states = steps.split(' ').map((one) => ({ 'apps/longhorn.yaml': longhornApp(NO_PRE_UPGRADE_JOB, one) }));
    expect(severities(after(...states), 'longhorn/version-change-refused')).toEqual([severity]);
  });
});

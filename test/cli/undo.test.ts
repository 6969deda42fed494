import { describe, expect, it } from 'vitest';
import { claim as claimOf, storageClass } from '../../server/src/rules/examples';
import { longhornApp, NO_PRE_UPGRADE_JOB } from '../../server/src/rules/longhorn/support/examples';
import { commitAll, git } from '../support/git';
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

  it("is seen in a claim's size, where its class allows no expansion", () => {
    const sized = (size: string) => ({ 'shop/claim.yaml': claimOf('c', { className: 'replicated', size }) });
    expect(severities(after({ ...replicas(3), ...sized('1Gi') }, sized('2Gi'), sized('1Gi')))).toEqual(['info']);
  });

  it('is seen in a class that a claim was given, unless that is the default', () => {
    const [bare, named] = ['', 'replicated'].map((className) => ({ 'shop/claim.yaml': claimOf('c', { className }) }));
    const byDefault = replicas(3, 'annotations: { storageclass.kubernetes.io/is-default-class: "true" }');
    expect(severities(after({ ...replicas(3), ...bare }, named, bare))).toEqual(['info']);
    expect(severities(after({ ...byDefault, ...bare }, named, bare))).toEqual(['error']);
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

describe('a shallow clone that ends at the base', () => {
  /** The first states are commits up to the base. Each step then commits a state, or reverts the last commit. */
  function verdict(states: Record<string, string>[], ...steps: (Record<string, string> | 'revert')[]) {
    const [folder, clone] = [after(...states), inFolder({})];
    const base = commitAll(folder);
    for (const step of steps) {
      if (step === 'revert') git(folder, 'revert', '--no-commit', 'HEAD');
      else writeFiles(folder, step);
      git(folder, 'commit', '--all', '--allow-empty', step === 'revert' ? '--no-edit' : '--message=Change');
    }
    git(clone, 'clone', `--depth=${steps.length + 1}`, `file://${folder}`, '.');
    const { stdout, stderr } = synclint(clone, ['check', '--base', base, '--format=json']);
    const found = JSON.parse(stdout).findings.filter(({ rule }) => /field-changed|change-refused/.test(rule));
    return [...found.map(({ severity }) => severity), ...(stderr.match(/too shallow/g) ?? [])].join();
  }
  const longhorn = (version: string) => ({ 'apps/longhorn.yaml': longhornApp(NO_PRE_UPGRADE_JOB, version) });

  it('takes the revert of a refused change for its undoing', () => {
    expect(verdict([replicas(3), replicas(2)], 'revert')).toBe('info,too shallow');
    expect(verdict([longhorn('1.9.2'), longhorn('1.11.1')], 'revert')).toBe('info,too shallow');
  });

  it('keeps the error for the revert of a change that went through', () => {
    expect(verdict([size(1), size(2)], 'revert')).toBe('error,too shallow');
    expect(verdict([longhorn('1.9.2'), longhorn('1.10.2')], 'revert')).toBe('error,too shallow');
  });

  it('keeps it for any other change, whatever else is reverted', () => {
    expect(verdict([replicas(3), size(1)], replicas(2))).toBe('error,too shallow');
    expect(verdict([replicas(3), size(1)], replicas(2), replicas(1), 'revert')).toBe('error,too shallow');
    expect(verdict([replicas(3), { ...size(1), 'README.md': 'a' }], 'revert', replicas(2))).toBe('error,too shallow');
  });

  it('is named only where history is missing, and was needed', () => {
    expect(verdict([replicas(3)], replicas(2))).toBe('error');
    expect(verdict([replicas(3), size(1)], size(2))).toBe('');
  });
});

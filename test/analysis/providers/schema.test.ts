import { describe, expect, it } from 'vitest';
import { app, DATA, deployed, manifest, secret, store, volume } from '../../rules/schema/manifests';
import { widget, WIDGETS } from '../../rules/schema/widgets';
import { complete, completionLabels, hover } from '../../support/cursor';
import { versions, workload } from '../../support/repository';

describe('completion from the schema', () => {
  const automated = (lines) => app(`syncPolicy:\n  automated:\n    ${lines}`);

  it('offers the fields of the version that are not there yet', () => {
    const labels = (argocd) => completionLabels({ ...versions({ argocd }), 'a.yaml': automated('prune: true\n    ‸') });
    expect(labels('3.0').sort()).toEqual(['allowEmpty', 'selfHeal']);
    expect(labels('3.1').sort()).toEqual(['allowEmpty', 'enabled', 'selfHeal']);
  });

  it('offers the fields of a new list item', () => {
    expect(completionLabels({ 'a.yaml': secret(`${DATA}\n  - se‸`) })).toContain('secretKey');
  });

  it('offers no second provider', () => {
    expect(completionLabels({ 'a.yaml': store('provider:\n  ‸') })).toContain('vault');
    expect(completionLabels({ 'a.yaml': store('provider:\n  vault: { server: x }\n  ‸') })).toEqual([]);
  });

  it('leaves out the metadata that the server writes', () => {
    const labels = completionLabels({ 'a.yaml': manifest('longhorn.io/v1beta2', 'Volume', '', '‸') });
    expect(labels).toContain('namespace');
    expect(labels).not.toContain('uid');
  });

  it('offers the choices of the version', () => {
    const labels = (longhorn) => completionLabels({ ...versions({ longhorn }), 'a.yaml': volume('accessMode: ‸') });
    expect(labels('1.10').sort()).toEqual(['rwo', 'rwx']);
    expect(labels('1.11')).toContain('rwop');
  });

  it('writes a boolean bare, and a string that looks like a number in quotes', () => {
    expect(complete({ 'a.yaml': automated('prune: ‸') }, 'true')).toMatch(/prune: ?true\n/);
    expect(complete({ 'a.yaml': volume('backupBlockSize: ‸') }, '2097152')).toMatch(/backupBlockSize: ?"2097152"/);
  });

  it('offers the fields and choices of a built-in kind', () => {
    const labels = (container) =>
      completionLabels(deployed({ 'a.yaml': workload('Deployment', 'web', { container }) }));
    expect(labels('live‸')).toContain('livenessProbe');
    expect(labels('live‸')).not.toContain('image');
    expect(labels('imagePullPolicy: ‸')).toEqual(['Always', 'IfNotPresent', 'Never']);
  });

  it('offers the fields and choices of a CRD in the repository', () => {
    const labels = (text) => completionLabels(deployed({ 'crd.yaml': WIDGETS, 'a.yaml': text }));
    expect(labels(widget('colour: red, ‸'))).toContain('parts');
    expect(labels(widget('colour: ‸'))).toEqual(['red', 'green']);
  });

  it('offers the kinds of an API version, and the API versions of a kind', () => {
    const labels = (apiVersion, kind) =>
      completionLabels(deployed({ 'crd.yaml': WIDGETS, 'a.yaml': manifest(apiVersion, kind, '') }));
    expect(labels('batch/v1', '‸')).toEqual(['CronJob', 'Job']);
    expect(labels('example.com/v1', '‸')).toEqual(['Widget']);
    expect(labels('‸', 'Ingress')).toEqual(['networking.k8s.io/v1']);
  });

  it('has nothing for the kinds of others', () => {
    expect(completionLabels({ 'a.yaml': manifest('argoproj.io/v1alpha1', 'Workflow', 'spec:\n  a: 1\n  ‸') })).toEqual(
      [],
    );
  });
});

describe('hover from the schema', () => {
  it('gives the choices of a built-in kind, but not a bare type', () => {
    const on = (container) => hover(deployed({ 'a.yaml': workload('Deployment', 'web', { container }) }));
    expect(on('image‸PullPolicy: Always')).toContain('IfNotPresent');
    expect(on('working‸Dir: /a')).toBeUndefined();
  });

  it('gives type, choices and default', () => {
    expect(hover({ 'a.yaml': secret('target:\n  deletion‸Policy: Retain') })).toContain(
      'Takes a string. Choices: `Delete`, `Merge`, `Retain`. Default: `Retain`.',
    );
  });

  it('says that a field is required', () => {
    expect(hover({ 'a.yaml': secret(DATA.replace('secretKey', 'secret‸Key')) })).toContain('Required.');
  });

  it('gives the versions of a field and of its default', () => {
    expect(hover({ 'a.yaml': secret(`${DATA}\n      nullByte‸Policy: Fail`) })).toContain(
      '`Ignore` before 2.7.0. In External Secrets from 2.3.0.',
    );
  });

  it('says only when a field exists if the version lacks it', () => {
    const text = hover({ ...versions({ longhorn: '1.7' }), 'a.yaml': volume('backupTarget‸Name: default') });
    expect(text).toContain('In Longhorn from 1.8.0.');
    expect(text).not.toContain('Takes');
  });

  it('has nothing on a field that never was', () => {
    expect(hover({ 'a.yaml': volume('col‸our: red') })).toBeUndefined();
  });
});

import { expect, it } from 'vitest';
import { analyse } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { APP, deployedOn, longhornApp, on, storageClass, writes } from './support';

const named = (name: string) => storageClass('numberOfReplicas: "2"', { name });
const OFF = 'persistence:\n  createStorageClass: false';

testRule('longhorn/reserved-class', {
  hits: [
    {
      name: 'the name longhorn',
      files: on('1.9', named('«longhorn»')),
      severity: 'warning',
      fixes: writes('name: longhorn-custom'),
    },
    {
      name: 'a chart that can leave it out',
      files: { ...deployedOn(undefined, named('«longhorn»')), [APP]: longhornApp('', '1.12.1') },
      fixes: [...writes('createStorageClass: false', APP), { title: 'Rename' }],
    },
    {
      name: 'a chart too old for that switch',
      files: { ...deployedOn(undefined, named('«longhorn»')), [APP]: longhornApp(OFF, '1.11.3') },
    },
  ],
  misses: [
    { name: 'another name', files: on('1.9', named('longhorn-fast')) },
    {
      name: 'another provisioner',
      files: on('1.9', named('longhorn').replace('driver.longhorn.io', 'ebs.csi.aws.com')),
    },
    {
      name: 'a chart that leaves it out',
      files: { ...deployedOn(undefined, named('longhorn')), [APP]: longhornApp(OFF, '1.12.1') },
    },
  ],
});

it('leaves the new name to the author', () => {
  const findings = analyse(on('1.9', named('longhorn')), { only: ['longhorn/reserved-class'] }).findings();
  expect(findings).toMatchObject([{ fixes: [{ needsJudgement: true }] }]);
});

import { expect, it } from 'vitest';
import { check, workload } from '../../support/repository';
import { deployed } from './manifests';

const messages = (pod: string) =>
  check(deployed({ 'a.yaml': workload('Deployment', 'web', { pod }) })).map(({ message }) => message);

it('holds a 32-bit field, and no other, to its range', () => {
  expect(messages('priority: 2147483648')).toEqual([expect.stringContaining('between -2147483648 and 2147483647')]);
  expect(messages('priority: 2147483647')).toEqual([]);
  expect(messages('terminationGracePeriodSeconds: 2147483648')).toEqual([]);
});

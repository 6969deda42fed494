import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { application, yaml } from '../../server/src/rules/examples';
import { PROGRAM } from '../support/program';

export { application, versions, yaml } from '../../server/src/rules/examples';

export function synclint(folder: string, args: string[], { env, ...options }: SpawnSyncOptions = {}) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [PROGRAM, ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, SYNCLINT_CACHE: process.env.SYNCLINT_CACHE, ...env },
    input: '',
    ...options,
  });
  if (error && status === null) throw error;
  return { status, stdout: String(stdout), stderr: String(stderr) };
}

export function findings(folder: string, args: string[] = [], options?: SpawnSyncOptions) {
  const { stdout, stderr, status } = synclint(folder, ['check', '--format', 'json', ...args], options);
  expect(status, stderr).not.toBe(2);
  return JSON.parse(stdout).findings;
}

export function expectRefusal({ status, stdout, stderr }: ReturnType<typeof synclint>, message: RegExp | string) {
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^synclint: .+\n$/);
  expect(stderr).toMatch(message);
}

export const read = (folder: string, file: string) => readFileSync(join(folder, file), 'utf8');

export const RULE = 'kubernetes/metadata-not-a-string';

/** With an unquoted wave it gets one error, at line 6, that has a safe fix. */
export const configMap = (name: string, wave: string | number) => yaml`
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: ${name}
    annotations:
      argocd.argoproj.io/sync-wave: ${wave} # early
`;

export const SHOP = { '.synclint.yaml': '', 'apps/shop.yaml': application('shop') };
export const FAULTY = { ...SHOP, 'shop/env.yaml': configMap('env', -1) };
export const CLEAN = { ...SHOP, 'shop/env.yaml': configMap('env', '"-1"') };

/** It gets a warning whose fix is unsafe. */
export const HOOKED_SECRET = yaml`
  apiVersion: v1
  kind: Secret
  metadata:
    name: keys
    annotations:
      argocd.argoproj.io/hook: Sync
  stringData:
    licence: hunter2
`;

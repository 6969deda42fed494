import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { annotations, claim, edited, JOB_FILE, migrationJob, web } from '../rules/argocd/sync-fixtures';
import { check } from '../support/repository';
import { ApiServer } from './apiserver/launch';

let server: ApiServer;

beforeAll(async () => {
  server = await ApiServer.start();
}, 180_000);

afterAll(() => server?.stop());

const findings = (rule, manifest, syncOptions: string[] = []) =>
  check(
    { '.synclint.yaml': 'versions: { argocd: "3.2" }', ...web({ syncOptions }), 'web/manifest.yaml': manifest },
    { only: [rule] },
  );

const generated = (prefix, values = {}) =>
  edited(migrationJob(values), '  name: migrate', `  generateName: ${prefix}`)[JOB_FILE];

describe('what the rules on options and hooks claim of Kubernetes', () => {
  it('a bound claim cannot be replaced, in the same words', async () => {
    const manifest = claim('uploads', { metadata: annotations({ 'sync-options': 'Replace=true' }) });
    const words = expect.stringContaining('spec is immutable after creation');
    expect((await server.kubectl(['create'], `${manifest}  volumeName: bound\n`)).ok).toBe(true);
    expect(await server.kubectl(['replace'], manifest)).toEqual({ ok: false, output: words });
    expect(findings('argocd/replaced-claim', manifest)).toMatchObject([{ message: words }]);
  });

  it('a server-side apply cannot be forced, in the same words', async () => {
    const manifest = migrationJob({ 'sync-options': 'Force=true' })[JOB_FILE];
    const words = expect.stringContaining('--force cannot be used with --server-side');
    expect(await server.kubectl(['apply', '--server-side', '--force'], manifest)).toEqual({ ok: false, output: words });
    expect(findings('argocd/conflicting-options', manifest, ['ServerSideApply=true'])).toMatchObject([
      { message: words },
    ]);
  });

  it.each([[[]], [['--server-side']]])('apply takes no generateName (%j)', async (flags) => {
    expect((await server.kubectl(['apply', ...flags], generated('migrate-'))).ok).toBe(false);
    expect(findings('argocd/generate-name', generated('migrate-'))).toHaveLength(1);
  });

  it.each([37, 38])('a PreSync Job with a prefix of %i is reported only if its name is refused', async (length) => {
    const prefix = `${'m'.repeat(length - 1)}-`;
    const named = migrationJob({})[JOB_FILE].replace('name: migrate', `name: ${prefix}0a1b2c3-presync-1900000000`);
    const { ok } = await server.kubectl(['create'], named);
    expect(findings('argocd/generate-name', generated(prefix, { hook: 'PreSync' }))).toHaveLength(ok ? 0 : 1);
    expect(ok).toBe(length === 37);
  });
});

import { Analysis } from '../analysis/analysis';
import { configuredVersions } from '../deployment/versions/stated';
import { NOWHERE } from '../document/origin';
import { catalogAt } from '../host/repository';
import { unusedSuppression } from '../rules/index';
import { CONFIG_FILE, configOf } from '../workspace/config';
import { MAX_FILE_BYTES, memoryReader } from '../workspace/files';
import { NO_ENVIRONMENT, Workspace } from '../workspace/workspace';
import { scopeOf } from './scope';
import { openSession, Session, type SessionFlags } from './session';
import { systemReason, UsageError } from './usage-error';

const FILE = 'input.yaml';

/** Rendered manifests on their own. Of the repository around the working directory, only `versions` and `rules` count. */
export async function openStandardInput(flags: SessionFlags, name = '<stdin>'): Promise<Session> {
  const { scope, analysis: around } = openSession(scopeOf('.'), flags);
  const rules = Object.fromEntries([...configOf(around.snapshot).rules].map(([id, { level }]) => [id, level]));
  // Helm keeps comments, and one that silences nothing here may be needed in the repository.
  rules[unusedSuppression.id] = 'off';
  const versions = configuredVersions(around.snapshot).map((source) => ({ ...source, at: NOWHERE }));
  const reader = memoryReader({ [FILE]: await readAll(), [CONFIG_FILE]: JSON.stringify({ rules, roots: [FILE] }) });
  const snapshot = new Workspace(reader, { ...NO_ENVIRONMENT, versions }).snapshot();
  const analysis = new Analysis(snapshot, { catalog: catalogAt(), only: flags.rule });
  // A renderer that fails earlier in the pipe must not pass for a clean result.
  if (analysis.units().every(({ resources, problems }) => resources.length + problems.length === 0))
    throw new UsageError('standard input holds no Kubernetes manifest');
  return new Session({ root: scope.root, paths: [FILE], aliases: [] }, analysis, undefined, new Map([[FILE, name]]));
}

async function readAll(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) > MAX_FILE_BYTES) break;
    }
  } catch (error) {
    throw new UsageError(`standard input cannot be read: ${systemReason(error)}`);
  }
  if (size > MAX_FILE_BYTES) throw new UsageError('standard input is larger than 32 MiB');
  return Buffer.concat(chunks);
}

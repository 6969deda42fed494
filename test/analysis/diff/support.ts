import { Analysis } from '../../../server/src/analysis/analysis';
import { reportOn } from '../../../server/src/analysis/diff/report';
import { DIFF_FORMATS } from '../../../server/src/cli/diff/command';
import { Session } from '../../../server/src/cli/session';
import { modelOf } from '../../../server/src/deployment/repository-model';
import { appChangesOf } from '../../../server/src/semantic/changes/app-changes';
import { memoryReader } from '../../../server/src/workspace/files';
import { application, catalog, type Files, workspaceOf } from '../../support/repository';

export { claim } from '../../../server/src/rules/examples';
export { chartApplication, syncOptions } from '../../../server/src/rules/support/change-examples';
export { application, chart, versions, workload } from '../../support/repository';

/** The diff from `base` to that with `edits` laid over it. `undefined` deletes a file. */
export function diffOf(base: Files, edits: Record<string, string | undefined>) {
  const files = Object.fromEntries(Object.entries({ ...base, ...edits }).filter(([, text]) => text !== undefined));
  const workspace = workspaceOf(files);
  const before = workspace.snapshotOf(memoryReader(base));
  const analysis = new Analysis(workspace.snapshot(), { catalog, base: before });
  const all = appChangesOf(modelOf(before))(analysis.model);
  const apps = reportOn(all, all, before, analysis.snapshot);
  const session = new Session({ root: process.cwd(), paths: [''], aliases: [] }, analysis);
  return {
    apps,
    app: (name: string) => apps.find((one) => one.name === name),
    isQuiet: !apps.some(({ isTouched }) => isTouched),
    fates: apps.flatMap(({ name, resources }) =>
      resources.map((one) => `${name}: ${one.kind} ${one.name} ${one.outcome}`),
    ),
    print: (format: keyof typeof DIFF_FORMATS = 'text') =>
      DIFF_FORMATS[format]({ session, base: 'main', apps, findings: [] }),
  };
}

export const AUTOMATED = 'syncPolicy:\n  automated: { prune: true }';

/** An app that syncs and prunes by itself, unless `options` say otherwise. */
export const app = (name: string, options = {}) => ({
  [`apps/${name}.yaml`]: application(name, { spec: AUTOMATED, ...options }),
});

export const configMap = (name: string, data = 'a: b', metadata = '') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${metadata && `${metadata.replace(/^/gm, '  ')}\n`}data:\n${data.replace(/^/gm, '  ')}\n`;

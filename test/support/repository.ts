import { fileURLToPath } from 'node:url';
import { Analysis } from '../../server/src/analysis/analysis';
import { Places } from '../../server/src/analysis/diagnostics/places';
import type { ResolvedFix } from '../../server/src/analysis/fixes/draft';
import { proveTogether, resolveFixes } from '../../server/src/analysis/fixes/resolve';
import { applyEdits } from '../../server/src/document/edit/text-edit';
import { catalogAt } from '../../server/src/host/repository';
import { EXAMPLE_REPOSITORY } from '../../server/src/rules/examples';
import { lazy } from '../../server/src/util/memoize';
import { memoryReader } from '../../server/src/workspace/files';
import { NO_ENVIRONMENT, Workspace } from '../../server/src/workspace/workspace';

export {
  application,
  EXAMPLE_REPOSITORY,
  externalSecret,
  versions,
  workload,
  yaml,
} from '../../server/src/rules/examples';

/** A repository: text by path. */
export type Files = Record<string, string>;

export const catalog = catalogAt(fileURLToPath(new URL('../../schemas', import.meta.url)));

export function workspaceOf(files: Record<string, string | Uint8Array>, environment = {}) {
  return new Workspace(memoryReader(files), {
    ...NO_ENVIRONMENT,
    remotes: [EXAMPLE_REPOSITORY],
    checksUnrelated: true,
    ...environment,
  });
}

export function analyse(
  files: Record<string, string | Uint8Array>,
  { only, base }: { only?: string[]; base?: Files } = {},
) {
  return new Analysis(workspaceOf(files).snapshot(), { catalog, only, base: base && workspaceOf(base).snapshot() });
}

/** The findings, each with its line, the text under it, and its fixes with the repository that each leaves. */
export function check(files: Files, options: Parameters<typeof analyse>[1] = {}) {
  const analysis = analyse(files, options);
  const places = new Places(analysis.snapshot);
  const withFiles = (fix: ResolvedFix) => ({
    ...fix,
    files: { ...files, ...Object.fromEntries(applyEdits(fix.edits, (file) => files[file])) } as Files,
  });
  const throwCrashes = () => {
    for (const error of analysis.crashes.values()) throw error;
  };
  // Proofs cost more than checks, so only a test that reads a fix pays for them.
  const fixes = lazy(() => {
    proveTogether(analysis, analysis.findings());
    const proved = analysis.findings().map((finding) => resolveFixes(analysis, finding).map(withFiles));
    throwCrashes();
    return proved;
  });
  const findings = analysis.findings().map((finding, index) => ({
    ...finding,
    file: finding.at.file,
    line: places.lineOf(finding.at),
    text: analysis.snapshot.text(finding.at.file)?.slice(finding.at.start, finding.at.end),
    get fixes() {
      return fixes()[index];
    },
  }));
  throwCrashes();
  return findings;
}

/** A chart in a folder, with its templates by name. */
export function chart(folder: string, templates: Files, values = '', metadata = ''): Files {
  return {
    [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: ${folder.split('/').at(-1)}\nversion: 0.1.0\n${metadata}`,
    [`${folder}/values.yaml`]: values,
    ...Object.fromEntries(Object.entries(templates).map(([name, text]) => [`${folder}/templates/${name}`, text])),
  };
}

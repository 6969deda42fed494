import { join } from 'node:path';
import {
  type Diagnostic,
  DiagnosticSeverity,
  DiagnosticTag,
  type PublishDiagnosticsParams,
} from 'vscode-languageserver';
import { withAcceptedFaded } from '../analysis/baseline/stored';
import type { Finding } from '../analysis/diagnostics/finding';
import { chartOfTemplate } from '../deployment/entry-point';
import { RULES_BY_ID } from '../rules/index';
import type { Snapshot } from '../workspace/snapshot';
import { type Client, withoutWaiting } from './client';
import type { Project } from './project';
import { canonical, uriOfDiskPath } from './uris';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
} as const;

/** The build puts the rules' pages beside the bundle. */
export function pageOf(rule: string): string {
  return uriOfDiskPath(join(__dirname, 'rules', `${rule}.md`));
}

export function toDiagnostic(
  project: Project,
  { rule, severity, message, at, related }: Finding,
  snapshot?: Snapshot,
): Diagnostic {
  return {
    range: project.locationOf(at, snapshot).range,
    severity: SEVERITIES[severity],
    code: rule,
    codeDescription: { href: pageOf(rule) },
    source: 'synclint',
    message,
    ...(severity === 'hint' && { tags: [DiagnosticTag.Unnecessary] }),
    relatedInformation: related
      .filter((one) => project.canShow(one.at))
      .map((one) => ({ location: project.locationOf(one.at, snapshot), message: one.message })),
  };
}

/** The findings of a file, without the syntax errors that another server shows there, or those of a half-typed word. */
export function shownIn(
  client: Client,
  project: Project,
  file: string,
  findings: readonly Finding[],
): readonly Finding[] {
  const isParsedByAnother =
    client.settings.besideYamlServer &&
    project.documents.get(file)?.languageId === 'yaml' &&
    chartOfTemplate(project.analysis.snapshot, file) === undefined;
  return findings.filter(
    (one) => !project.recovery.isPremature(one) && !(isParsedByAnother && RULES_BY_ID.get(one.rule)?.isParserCheck),
  );
}

interface Sent {
  readonly project: Project;
  readonly file: string;
  readonly uri: string;
  readonly content: string;
}

/** Sends diagnostics, leaving out what the editor has already. */
export class Publisher {
  /** By canonical URI, since a file can pass from one project to another. */
  private readonly sent = new Map<string, Sent>();

  /** Settles once all that was published has been written, which takes several turns of the event loop. */
  written: Promise<unknown> = Promise.resolve();

  constructor(private readonly client: Client) {}

  filesOf(project: Project): string[] {
    return [...this.sent.values()].filter((sent) => sent.project === project).map(({ file }) => file);
  }

  publish(project: Project, file: string, findings: readonly Finding[]): void {
    const { analysis, recovery } = project;
    const { breakage } = recovery;
    const broken = breakage?.findings.filter(({ at }) => at.file === file) ?? [];
    const diagnostics = [
      ...shownIn(this.client, project, file, withAcceptedFaded(analysis, findings)).map((one) =>
        toDiagnostic(project, one),
      ),
      ...shownIn(this.client, project, file, broken).map((one) =>
        toDiagnostic(project, one, breakage?.analysis.snapshot),
      ),
    ];
    const version = project.documents.get(file)?.version;
    const uri = project.uriOf(file);
    const key = canonical(uri);
    const earlier = this.sent.get(key);
    if (version === undefined && diagnostics.length === 0) {
      if (earlier?.project === project) this.withdraw(key, earlier);
      return;
    }
    const content = JSON.stringify([uri, version, diagnostics]);
    if (earlier && earlier.uri !== uri) this.withdraw(key, earlier);
    this.sent.set(key, { project, file, uri, content });
    if (earlier?.content !== content) this.send({ uri, version, diagnostics });
  }

  clear(project: Project): void {
    for (const [key, sent] of this.sent) if (sent.project === project) this.withdraw(key, sent);
  }

  private withdraw(key: string, { uri }: Sent): void {
    this.sent.delete(key);
    this.send({ uri, diagnostics: [] });
  }

  private send(parameters: PublishDiagnosticsParams): void {
    this.written = this.client.connection.sendDiagnostics(parameters);
    withoutWaiting(this.client, this.written);
  }
}

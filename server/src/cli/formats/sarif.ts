import { version } from '../../../../package.json';
import { printableFingerprintOf } from '../../analysis/baseline/fingerprint';
import type { Location } from '../../document/origin';
import { ALL_RULES } from '../../rules/index';
import { ruleReference } from '../../rules/reference';
import type { Rule, Severity } from '../../rules/rule';
import { groupBy } from '../../util/group-by';
import { type Coverage, describeCoverage } from '../coverage';
import type { Session } from '../session';
import { toJson } from '../terminal';
import { describeCause } from './causes';
import { printableFixes, type Reported, tryAllFixes } from './report';

const LEVELS: Readonly<Record<Severity, string>> = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };

/** SARIF 2.1.0. */
export function formatSarif(reported: readonly Reported[], coverage: Coverage): string {
  tryAllFixes(reported);
  const used = new Set(reported.map(({ finding }) => finding.rule));
  const rules = ALL_RULES.filter(({ id }) => used.has(id));
  const notification = { level: 'note', message: messageOf(describeCoverage(coverage).join(' ')) };
  const run = {
    tool: { driver: { name: 'Synclint', version, rules: rules.map(describeRule) } },
    columnKind: 'utf16CodeUnits',
    results: reported.map((one) => resultOf(one, rules)),
    invocations: [
      {
        executionSuccessful: reported.every(({ session }) => session.analysis.crashes.size === 0),
        toolExecutionNotifications: [notification],
      },
    ],
    properties: { coverage },
  };
  return toJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] });
}

function describeRule(rule: Rule): object {
  const { id, severity, docs } = rule;
  return {
    id,
    shortDescription: { text: docs.summary },
    fullDescription: { text: docs.summary },
    help: { text: docs.why, markdown: ruleReference(rule) },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

function resultOf(reported: Reported, rules: readonly Rule[]): object {
  const { session, finding } = reported;
  const physical = (at: Location): object => ({
    physicalLocation: { artifactLocation: artifactOf(session, at.file), region: regionOf(session, at) },
  });
  const fixes = printableFixes(reported).map(({ title, safe, edits }) => ({
    description: messageOf(title),
    properties: { safe },
    artifactChanges: [...groupBy(edits, ({ file }) => file)].map(([file, inFile]) => ({
      artifactLocation: artifactOf(session, file),
      replacements: inFile.map((edit) => ({
        deletedRegion: regionOf(session, edit),
        insertedContent: { text: edit.text },
      })),
    })),
  }));
  return {
    ruleId: finding.rule,
    ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [physical(finding.at)],
    relatedLocations: finding.related.map(({ at, message }, id) => ({
      id,
      ...physical(at),
      message: messageOf(message),
    })),
    partialFingerprints: { 'synclint/v1': printableFingerprintOf(session.analysis, finding) },
    fixes,
    ...(finding.commonCause && { properties: { cause: describeCause(reported) } }),
  };
}

/** In a SARIF message, braces mark placeholders and `[text](target)` is a link. */
function messageOf(text: string): { text: string } {
  const plain = text.replace(/[{}]/g, '$&$&');
  return { text: plain.includes('](') ? plain.replace(/[\\[\]]/g, '\\$&') : plain };
}

function artifactOf(session: Session, file: string): object {
  return { uri: session.display(file).split('/').map(encodeURIComponent).join('/') };
}

function regionOf(session: Session, at: Location): object {
  const { line, column, endLine, endColumn } = session.spanOf(at);
  return { startLine: line, startColumn: column, endLine, endColumn };
}

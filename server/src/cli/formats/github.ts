import { relative, resolve, sep } from 'node:path';
import type { Severity } from '../../rules/rule';
import { type Coverage, describeCoverage, isComplete } from '../coverage';
import { printable } from '../terminal';
import { onePerCause } from './causes';
import type { Reported } from './report';

const COMMANDS: Readonly<Record<Severity, string>> = {
  error: 'error',
  warning: 'warning',
  info: 'notice',
  hint: 'notice',
};

const escaped = (text: string, special: RegExp): string => printable(text).replace(special, encodeURIComponent);

/** Workflow commands, which GitHub Actions shows beside the changed lines. */
export function formatGithub(reported: readonly Reported[], coverage: Coverage): string {
  const ending = `${isComplete(coverage) ? '' : '::notice title=Synclint::'}${describeCoverage(coverage).join(' ')}\n`;
  return onePerCause(reported)
    .map(({ session, finding: { rule, severity, message, at } }) => {
      const { file, line, column, endLine, endColumn } = session.spanOf(at);
      const properties = {
        file: fromWorkspace(file),
        line,
        endLine,
        // GitHub refuses columns on a range of several lines.
        ...(line === endLine && { col: column, endColumn }),
        title: rule,
      };
      const list = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%:,]/g)}`);
      // The log shows only the message, so that has the place too.
      return `::${COMMANDS[severity]} ${list.join()}::${escaped(`${file}:${line}:${column}: ${message}`, /%/g)}\n`;
    })
    .concat(ending)
    .join('');
}

/** GitHub reads paths from the top of the checkout, whatever a step's working directory. */
function fromWorkspace(file: string): string {
  const workspace = process.env.GITHUB_WORKSPACE;
  return workspace ? relative(workspace, resolve(file)).split(sep).join('/') : file;
}

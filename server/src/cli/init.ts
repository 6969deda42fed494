import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { versionsInUse } from '../analysis/apps/list';
import { type Component, COMPONENTS, formatVersion, supportedMinors } from '../catalog/version';
import { errorCode } from '../host/disk';
import { CONFIG_FILE, CONFIG_KEYS } from '../workspace/config';
import { scopeOf } from './scope';
import { openSession, type Session } from './session';
import { printable } from './terminal';
import { systemReason, UsageError } from './usage-error';

export function init(path = '.'): void {
  const session = openSession(scopeOf(path), {});
  const name = session.display(CONFIG_FILE);
  try {
    writeFileSync(join(session.scope.root, CONFIG_FILE), starterFor(session), { flag: 'wx' });
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    throw new UsageError(
      `${name} ${errorCode(error) === 'EEXIST' ? 'already exists' : `cannot be written: ${systemReason(error)}`}`,
    );
  }
  process.stdout.write(
    `Wrote ${printable(name)}. Set the versions that were not found, then run \`synclint check\`.\n`,
  );
}

/** All is commented out: a version that is written down would outlast the next upgrade. */
function starterFor({ analysis }: Session): string {
  const found = versionsInUse(analysis.model);
  const versionLine = (component: Component): string => {
    const source = found.find((one) => one.component === component && !one.orNewer);
    const version = source?.version ?? supportedMinors(component).at(-1);
    const remark = source ? `found in ${source.at.file}, so it need not be set` : 'not found: set yours';
    return printable(`  # ${component}: "${version && formatVersion(version)}" # ${remark}`);
  };
  return [
    `# ${CONFIG_KEYS.versions}`,
    'versions:',
    ...COMPONENTS.map(versionLine),
    '',
    `# ${CONFIG_KEYS.rules}`,
    'rules:',
    '  # argocd/lasting-hook: error',
    '',
    `# ${CONFIG_KEYS.exclude}`,
    'exclude:',
    '  # - archive/**',
    '',
  ].join('\n');
}

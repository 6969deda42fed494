import { type Command, InvalidArgumentError } from 'commander';
import {
  type Component,
  COMPONENT_NAMES,
  COMPONENTS,
  formatRelease,
  isNewerThanKnown,
  isOlderThanKnown,
  parseRelease,
  type Release,
  supportedMinors,
} from '../catalog/version';
import type { VersionSource } from '../catalog/versions';
import { NOWHERE } from '../document/origin';
import { note } from './terminal';

export type VersionFlags = Partial<Readonly<Record<`${Component}Version`, Release>>>;

export function addVersionOptions(command: Command): void {
  for (const component of COMPONENTS) {
    const help = `judge against this release of ${COMPONENT_NAMES[component]}`;
    command.option(`--${component}-version <release>`, help, (text) => readRelease(component, text));
  }
}

function readRelease(component: Component, text: string): Release {
  const release = parseRelease(text);
  const known = supportedMinors(component).map(formatRelease);
  if (!release) throw new InvalidArgumentError(`Give a release such as ${known.at(-1)}.`);
  if (isOlderThanKnown(component, release) || isNewerThanKnown(component, release))
    note(`the rules know ${COMPONENT_NAMES[component]} ${known[0]} to ${known.at(-1)}, and ${text} is not among those`);
  return release;
}

export function versionsFrom(flags: VersionFlags): VersionSource[] {
  return COMPONENTS.flatMap((component) => {
    const release = flags[`${component}Version`];
    return release ? { component, release, at: NOWHERE, evidence: `--${component}-version` } : [];
  });
}

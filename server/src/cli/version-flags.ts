import { type Command, InvalidArgumentError } from 'commander';
import {
  type Component,
  COMPONENT_NAMES,
  COMPONENTS,
  formatVersion,
  isNewerThanKnown,
  isOlderThanKnown,
  parseVersion,
  supportedMinors,
  type Version,
} from '../catalog/version';
import type { VersionSource } from '../catalog/versions';
import { NOWHERE } from '../document/origin';
import { note } from './terminal';

export type VersionFlags = Partial<Readonly<Record<`${Component}Version`, Version>>>;

export function addVersionOptions(command: Command): void {
  for (const component of COMPONENTS) {
    const help = `judge against this version of ${COMPONENT_NAMES[component]}`;
    command.option(`--${component}-version <version>`, help, (text) => readVersion(component, text));
  }
}

function readVersion(component: Component, text: string): Version {
  const version = parseVersion(text);
  const known = supportedMinors(component).map(formatVersion);
  if (!version) throw new InvalidArgumentError(`Give a version such as ${known.at(-1)}.`);
  if (isOlderThanKnown(component, version) || isNewerThanKnown(component, version))
    note(`the rules know ${COMPONENT_NAMES[component]} ${known[0]} to ${known.at(-1)}, and ${text} is not among those`);
  return version;
}

export function versionsFrom(flags: VersionFlags): VersionSource[] {
  return COMPONENTS.flatMap((component) => {
    const version = flags[`${component}Version`];
    return version ? { component, version, at: NOWHERE, evidence: `--${component}-version` } : [];
  });
}

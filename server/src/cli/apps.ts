import { doubtsAbout } from '../analysis/apps/doubts';
import { listApps, versionsInUse } from '../analysis/apps/list';
import { COMPONENT_NAMES, formatVersion } from '../catalog/version';
import { textAt } from '../document/access';
import type { Location } from '../document/origin';
import { kindAndName, listed } from '../semantic/wording';
import { scopeOf } from './scope';
import { openSession, type SessionFlags } from './session';
import { printable, toJson } from './terminal';

export function apps(path: string | undefined, flags: SessionFlags & { readonly format: 'text' | 'json' }): void {
  const session = openSession(scopeOf(path ?? '.'), flags);
  const { model } = session.analysis;
  const place = (at: Location): { file: string | null; line: number | null } =>
    at.file === '' ? { file: null, line: null } : { file: session.display(at.file), line: session.places.lineOf(at) };
  const report = {
    apps: listApps(model).map(({ app, profiles }) => ({
      name: app.name ?? null,
      ...place(app.origin),
      profiles,
      project: textAt(app.resource.value, 'spec', 'project') ?? null,
      destination: Object.fromEntries(
        ['server', 'name', 'namespace'].map((key) => [
          key,
          textAt(app.resource.value, 'spec', 'destination', key) ?? null,
        ]),
      ),
      resources: app.resources.map(({ apiVersion, kind, name, namespace, origin }) => ({
        apiVersion,
        kind,
        name: name ?? null,
        namespace: namespace ?? null,
        ...place(origin),
      })),
      incomplete: doubtsAbout(app),
    })),
    versions: versionsInUse(model).map(({ component, version, orNewer = false, at, evidence }) => ({
      component,
      version: formatVersion(version),
      orNewer,
      ...place(at),
      evidence,
    })),
  };
  const lines = (): string[] => [
    ...report.apps.flatMap(({ name, file, line, profiles, resources, incomplete }) => [
      `${name ?? '(name not known)'}  ${file}:${line}${profiles.length > 0 ? `  with ${listed(profiles)}` : ''}`,
      ...resources.map(
        (one) => `  ${kindAndName({ kind: one.kind, name: one.name ?? undefined })}  ${one.file}:${one.line}`,
      ),
      ...incomplete.map((why) => `  incomplete: ${why}`),
    ]),
    report.apps.length === 0 ? 'No Applications.' : '',
    ...report.versions.map(
      ({ component, version, orNewer, file, line, evidence }) =>
        `${COMPONENT_NAMES[component]} ${version}${orNewer ? ' or newer' : ''}, from ${evidence}${file === null ? '' : `  ${file}:${line}`}`,
    ),
  ];
  process.stdout.write(flags.format === 'json' ? toJson(report) : `${lines().map(printable).join('\n').trimEnd()}\n`);
}

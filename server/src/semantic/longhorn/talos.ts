import { at, itemsAt, textAt, textsAt, walk } from '../../document/access';
import { withoutCommentLines } from '../../document/lines';
import type { Location } from '../../document/origin';
import type { Value } from '../../document/value';
import { configOf, isListed } from '../../workspace/config';
import { documentsOf } from '../../workspace/documents';
import { filesOf, isYamlPath, traitsOf } from '../../workspace/inventory';
import { folderOf, resolvePath } from '../../workspace/paths';
import { query, sameJson, type Snapshot } from '../../workspace/snapshot';

/** What the repository's Talos configuration enforces in a namespace that has no label. */
export interface TalosDefault {
  readonly level: string;
  readonly at: Location;
  readonly exemptNamespaces: readonly string[];
  readonly clusterNames: readonly string[];
}

export function filesTouchingPodSecurity(snapshot: Snapshot): string[] {
  const { exclude } = configOf(snapshot);
  return filesOf(snapshot).filter((file) => traitsOf(snapshot, file).touchesPodSecurity && !isListed(file, exclude));
}

/** The input of talhelper, Omni or Terraform. They generate a configuration that enforces `baseline`. */
const GENERATORS = [
  { mark: /^talosVersion:.*/m, also: /^nodes:/m },
  { mark: /^talos:/m, also: /^kind: Cluster\s/m },
  { mark: /^data "talos_machine_configuration"/m, also: /controlplane/ },
];
const ADMISSION = /\badmissionControl\b|KubeAdmissionControl|disable-admission-plugins/g;
const CLUSTER_NAME =
  /^ *(?:clusterName:|cluster_name *=) *["']?([\w.-]+)["']? *$|^kind: Cluster\s+name: *["']?([\w.-]+)/gm;
const PATCH_FILE = /["']@([^"'\n]+)["']|^[ -]*file: *["']?([^"'\s]+)/gm;

const talosDefault = query((snapshot): TalosDefault | undefined => {
  const generated: Location[] = [];
  const settings: Value[] = [];
  const clusterNames: string[] = [];
  for (const file of filesTouchingPodSecurity(snapshot)) {
    const text = snapshot.text(file) ?? '';
    const code = withoutCommentLines(text);
    const mentions = code.match(ADMISSION)?.length ?? 0;
    const found = mentions > 0 && isYamlPath(file) ? podSecuritySettingsIn(snapshot, file) : [];
    const mark = GENERATORS.map(({ mark, also }) => also.test(text) && mark.exec(text)).find(Boolean);
    // What we cannot read may well be there to lift the default.
    if (found.length < mentions || (mark && namesUnseenPatch(snapshot, file, code))) return undefined;
    if (mark) generated.push({ file, start: mark.index, end: mark.index + mark[0].length });
    if (mark || mentions > 0)
      clusterNames.push(...[...code.matchAll(CLUSTER_NAME)].map(([, one, other]) => one ?? other ?? ''));
    settings.push(...found);
  }
  const levels = settings.flatMap((one) => at(one, 'defaults', 'enforce') ?? []);
  const [stated] = levels;
  const place = stated?.origin ?? generated[0];
  if (!place || !levels.every((level) => /^(?:baseline|restricted)$/.test(textAt(level) ?? ''))) return undefined;
  return {
    level: textAt(stated) ?? 'baseline',
    at: { file: place.file, start: place.start, end: place.end },
    exemptNamespaces: settings.flatMap((one) => textsAt(one, 'exemptions', 'namespaces')),
    clusterNames,
  };
}, sameJson);

/** `undefined` unless every Talos configuration that the repository shows refuses privileged pods. */
export function talosDefaultOf(snapshot: Snapshot): TalosDefault | undefined {
  return snapshot.ask(talosDefault, '');
}

/** The `configuration` of the PodSecurity plugin, in a machine configuration or a patch to one, where it can be read whole. */
function podSecuritySettingsIn(snapshot: Snapshot, file: string): Value[] {
  return (documentsOf(snapshot, file) ?? [])
    .flatMap(({ value }) => (value ? walk(value) : []))
    .filter(({ path }) => path.slice(-3).join('.') === 'cluster.apiServer.admissionControl')
    .flatMap(({ value: plugins }) => {
      const plugin = itemsAt(plugins).find((one) => textAt(one, 'name') === 'PodSecurity');
      const settings = at(plugin, 'configuration');
      const exempt = itemsAt(settings, 'exemptions', 'namespaces');
      const isPlain =
        !walk(plugins).some(({ path }) => String(path.at(-1)).endsWith('$patch')) &&
        exempt.every((name) => textAt(name) !== undefined) &&
        ['usernames', 'runtimeClasses'].every((key) => itemsAt(settings, 'exemptions', key).length === 0);
      return settings && isPlain ? settings : [];
    });
}

function namesUnseenPatch(snapshot: Snapshot, file: string, code: string): boolean {
  return [...code.matchAll(PATCH_FILE)].some(([, one, other]) => {
    const path = resolvePath(folderOf(file), one ?? other ?? '');
    return path === undefined || !isYamlPath(path) || snapshot.kindOf(path) !== 'file';
  });
}

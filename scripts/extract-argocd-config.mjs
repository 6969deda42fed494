// usage: extract-argocd-config.mjs ARGO_CD_CHECKOUT ARGO_HELM_CHECKOUT
// Writes schemas/argocd-config-keys.json: the keys of Argo CD's ConfigMaps and of its chart's values, with their releases.
import { join } from 'node:path';
import semver from 'semver';
import { parse } from 'yaml';
import { Checkout } from './extract/checkout.mjs';
import { runScript, SCHEMAS, writeJson } from './extract/output.mjs';

const TABLES = { 'argocd-cm': 'cm', 'argocd-cmd-params-cm': 'params' };
const CHART = 'charts/argo-cd';

const known = new Map();

/** Most files are the same from one tag to the next. */
function readOnce(checkout, file, read) {
  const id = `${read.name} ${file.id}`;
  if (!known.has(id)) known.set(id, read(checkout.text(file)));
  return known.get(id);
}

const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1));

/** What the settings manager looks up in argocd-cm: its constants, but for those that it looks up in a Secret. */
function keysInCode(text) {
  const isIndexOf = (holder, name) => new RegExp(`${holder}\\.Data\\[${name}\\]`, 'i').test(text);
  const constants = captures(text, /^\t(\w+) += "([\w.]+)"$/gm).filter(
    ([name, key]) => isIndexOf('cm', name) || (key.includes('.') && !isIndexOf('secret', name)),
  );
  return [...constants.map(([, key]) => key), ...captures(text, /: +"(\w+\.enable)",/g).flat()].map(
    (key) => `cm ${key}`,
  );
}

/** What a pod takes from the ConfigMaps, as variables or files. */
function keysInManifest(text) {
  const pairs = [
    ...captures(text, /name: (argocd-[\w-]+)\s+key: ([\w.-]+)/g),
    ...captures(text, /key: ([\w.-]+)\s+name: (argocd-[\w-]+)/g).map((pair) => pair.reverse()),
    ...captures(text, /key: (\w+\.profile\.enabled)/g).map(([key]) => ['argocd-cmd-params-cm', key]),
  ];
  return pairs.filter(([name]) => name in TABLES).map(([name, key]) => `${TABLES[name]} ${key}`);
}

function valuesInTemplate(text) {
  return captures(text, /\.Values\.(\w+)(\.\w+)?/g).flatMap(([top, next]) => (next ? [top, top + next] : [top]));
}

function valuesInDefaults(text) {
  return Object.entries(parse(text, { uniqueKeys: false })).flatMap(([top, value]) => [
    top,
    ...(value?.constructor === Object ? Object.keys(value).map((key) => `${top}.${key}`) : []),
  ]);
}

/** For each key, from the first release that has it to the last. A gap, as after a backport, counts as having it. */
function rangesOf(keysByVersion) {
  const versions = [...keysByVersion.keys()].sort(semver.compare);
  const keys = new Set([...keysByVersion.values()].flatMap((set) => [...set]));
  return [...keys].sort().map((key) => {
    const has = (version) => keysByVersion.get(version).has(key);
    const first = versions.findIndex(has);
    return [key, { since: first > 0 ? versions[first] : undefined, before: versions[versions.findLastIndex(has) + 1] }];
  });
}

function extract(argoPath, helmPath) {
  if (!helmPath) throw new Error('usage: extract-argocd-config.mjs ARGO_CD_CHECKOUT ARGO_HELM_CHECKOUT');
  const [argo, helm] = [new Checkout(argoPath), new Checkout(helmPath)];
  const all = (checkout, tag, path, read) =>
    checkout.files(tag, ...[path].flat()).flatMap((file) => readOnce(checkout, file, read));
  const settings = new Map();
  for (const { tag, version } of argo.releases('v', '2.8.0')) {
    const inCode = all(argo, tag, ['util/settings/settings.go', 'util/settings/accounts.go'], keysInCode);
    settings.set(version, new Set([...inCode, ...all(argo, tag, 'manifests/base', keysInManifest)]));
  }
  const values = new Map();
  for (const { tag, version } of helm.releases('argo-cd-', '5.43.0')) {
    const templates = `${CHART}/templates`;
    values.set(
      version,
      new Set([
        ...all(helm, tag, `${CHART}/values.yaml`, valuesInDefaults),
        ...all(helm, tag, templates, valuesInTemplate),
      ]),
    );
    // The chart passes on some keys that the plain manifests do not.
    const [app] = all(helm, tag, `${CHART}/Chart.yaml`, function appVersion(text) {
      return parse(text).appVersion.replace(/^v/, '');
    });
    for (const key of all(helm, tag, templates, keysInManifest)) settings.get(app)?.add(key);
  }
  const ranges = rangesOf(settings);
  const table = (name) =>
    Object.fromEntries(
      ranges.filter(([key]) => key.startsWith(`${name} `)).map(([key, range]) => [key.slice(name.length + 1), range]),
    );
  const chart = Object.fromEntries(rangesOf(values));
  const facts = { cm: table('cm'), params: table('params'), newestChart: [...values.keys()].at(-1), chart };
  writeJson(join(SCHEMAS, 'argocd-config-keys.json'), facts, 2);
}

await runScript(extract);

// Writes schemas/crds/ for one project from the CRDs at every release tag. See docs/schema-data.md.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import semver from 'semver';
import { Checkout } from './extract/checkout.mjs';
import { merge } from './extract/merge.mjs';
import { readJson, runScript, SCHEMAS, writeJson } from './extract/output.mjs';
import { PROJECTS } from './extract/projects.mjs';
import { shareRepeats } from './extract/share.mjs';
import { mapTimeline, namesOn, rangesWhere, wherePresent } from './extract/timeline.mjs';

const USAGE = `Usage: node scripts/extract-crds.mjs ${Object.keys(PROJECTS).join('|')} CHECKOUT [OUTPUT]`;

const typeOf = ({ spec }) => `${spec.group}/${spec.names.kind}`;

function readReleases(project, checkout) {
  return checkout.releases('v', project.oldest).map(({ tag, version }) => {
    const crds = checkout.files(tag, project.crds).flatMap((file) => checkout.crds(file));
    if (crds.length === 0) throw new Error(`${checkout.path} has no CRD under ${project.crds} at ${tag}.`);
    return { version, value: new Map(crds.map((crd) => [typeOf(crd), crd.spec])) };
  });
}

/** The timeline of each API version of a kind. */
function apiVersionsOf(specs) {
  return namesOn(specs, (spec) => spec.versions.map(({ name }) => name)).map((name) => [
    name,
    mapTimeline(specs, (spec) => spec?.versions.find((version) => version.name === name)),
  ]);
}

function withoutStatus({ schema: { openAPIV3Schema: root } }) {
  const properties = Object.entries(root.properties ?? {}).filter(([name]) => name !== 'status');
  return { ...root, properties: Object.fromEntries(properties) };
}

function mergedSchema(type, specs) {
  const roots = apiVersionsOf(specs).map(([name, timeline]) => [
    name,
    merge(mapTimeline(wherePresent(timeline), withoutStatus), type),
  ]);
  const shared = shareRepeats(Object.fromEntries(roots));
  const bounds = [...JSON.stringify(shared).matchAll(/"(?:since|before)":"([\d.]+)"/g)].map((match) => match[1]);
  return { changes: semver.sort([...new Set(bounds)]), ...shared };
}

function summary(specs) {
  const versions = apiVersionsOf(specs).map(([name, timeline]) => [
    name,
    { listed: rangesWhere(timeline, Boolean), served: rangesWhere(timeline, (version) => version?.served) },
  ]);
  return { scope: wherePresent(specs).at(-1).value.scope, versions: Object.fromEntries(versions) };
}

function newestOfEachLine(releases) {
  const lineOf = (version) => `${semver.major(version)}.${semver.minor(version)}`;
  return [...new Map(releases.map(({ version }) => [lineOf(version), version])).values()];
}

await runScript((name, path, output = join(SCHEMAS, 'crds')) => {
  if (!Object.hasOwn(PROJECTS, name) || !path) throw new Error(USAGE);
  const project = PROJECTS[name];
  const releases = readReleases(project, new Checkout(path));

  const kinds = {};
  const files = new Map();
  for (const type of namesOn(releases, (crds) => [...crds.keys()])) {
    const specs = mapTimeline(releases, (crds) => crds.get(type));
    const kind = type.split('/')[1];
    kinds[type] = summary(specs);
    if (project.internalKinds.includes(kind)) continue;
    kinds[type].file = `${name}/${kind}.json`;
    files.set(kinds[type].file, mergedSchema(type, specs));
  }

  rmSync(join(output, name), { recursive: true, force: true });
  for (const [file, schema] of files) writeJson(join(output, file), schema, 2);
  const index = join(output, 'index.json');
  writeJson(index, { ...readJson(index), [name]: { newest: newestOfEachLine(releases), kinds } }, 3);
  console.log(`${name}: ${files.size} schemas from ${releases.length} releases, up to ${releases.at(-1).version}`);
});

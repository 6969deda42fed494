// Writes the schemas of Kubernetes' own kinds from the Go types of every minor version. See docs/schema-data.md.
import { join, posix } from 'node:path';
import { Checkout } from './extract/checkout.mjs';
import { packagesOf } from './extract/go-types.mjs';
import { COMPARED_UP_TO } from './extract/kubernetes-rules.mjs';
import { RECURSIVE, SchemaBuilder } from './extract/kubernetes-schema.mjs';
import { merge } from './extract/merge.mjs';
import { readJson, runScript, SCHEMAS, writeJson } from './extract/output.mjs';
import { shareRepeats } from './extract/share.mjs';
import { mapTimeline, namesOn, rangesWhere, wherePresent } from './extract/timeline.mjs';

const USAGE = 'Usage: node scripts/extract-kubernetes.mjs API APIMACHINERY APIEXTENSIONS-APISERVER KUBE-AGGREGATOR';
const FILE = 'kubernetes.json';
const OLDEST = '0.24.0';

/** In the order of the arguments, each with the folders that hold types. */
const MODULES = [
  ['k8s.io/api', '.'],
  ['k8s.io/apimachinery', 'pkg/apis/meta/v1'],
  ['k8s.io/apiextensions-apiserver', 'pkg/apis/apiextensions'],
  ['k8s.io/kube-aggregator', 'pkg/apis/apiregistration'],
];

/** Their kinds are requests or the server's own records, which no repository holds. */
const NOT_DEPLOYED = /^(?:authentication|authorization|imagepolicy|internal\.apiserver)\./;

/** The modules' v0.N.0 belongs to Kubernetes 1.N. A patch never changes the types. */
function readMinors(checkouts) {
  const tags = checkouts[0].releases('v', OLDEST).filter(({ version }) => /^0\.\d+\.0$/.test(version));
  return tags.map(({ tag }) => ({
    minor: Number(tag.split('.')[1]),
    packages: new Map(MODULES.flatMap((module, index) => [...packagesOf(checkouts[index], tag, ...module)])),
  }));
}

/** By `group/Kind`, and then by API version. Alpha and beta versions count as served, as a cluster may switch them on. */
function kindsIn({ minor, packages }, builder) {
  const kinds = new Map();
  for (const { path, group, types, removals } of packages.values()) {
    if (!/\/v\d\w*$/.test(path) || group === undefined || NOT_DEPLOYED.test(group)) continue;
    for (const { name, markers } of types.values()) {
      if (!markers.includes('genclient') || markers.includes('genclient:noVerbs')) continue;
      const removedIn = removals.get(name) ?? Infinity;
      const type = `${group}/${name}`;
      const scope = markers.includes('genclient:nonNamespaced') ? 'Cluster' : 'Namespaced';
      const schema = minor < removedIn ? builder.kind(path, name) : undefined;
      kinds.set(type, { ...kinds.get(type), [posix.basename(path)]: { scope, removedIn, schema } });
    }
  }
  return kinds;
}

function servedRanges(timeline) {
  const ranges = rangesWhere(timeline, (entry) => entry?.schema);
  return ranges.length > 0 ? ranges : [{ before: `1.${wherePresent(timeline)[0].value.removedIn}` }];
}

await runScript((...paths) => {
  if (paths.length !== MODULES.length) throw new Error(USAGE);
  const minors = readMinors(paths.map((path) => new Checkout(path)));
  const compared = minors.findLast(({ minor }) => minor <= COMPARED_UP_TO).packages;
  const builders = minors.map(({ minor, packages }) => ({
    version: `1.${minor}`,
    value: new SchemaBuilder(packages, compared),
  }));
  const releases = builders.map(({ version, value }, index) => ({ version, value: kindsIn(minors[index], value) }));

  const kinds = {};
  const roots = {};
  for (const type of namesOn(releases, (all) => [...all.keys()])) {
    const ofKind = mapTimeline(releases, (all) => all.get(type));
    const versions = {};
    for (const name of namesOn(ofKind, Object.keys)) {
      const timeline = mapTimeline(ofKind, (byVersion) => byVersion?.[name]);
      const schemas = wherePresent(mapTimeline(timeline, (entry) => entry?.schema));
      versions[name] = { served: servedRanges(timeline) };
      if (schemas.length > 0) roots[`${type}/${name}`] = merge(schemas, type);
    }
    kinds[type] = { scope: Object.values(wherePresent(ofKind).at(-1).value)[0].scope, versions, file: FILE };
  }

  const recursive = `k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1:${RECURSIVE}`;
  const { versions, defs } = shareRepeats(roots);
  defs[RECURSIVE] = merge(
    mapTimeline(builders, (builder) => builder.of(recursive, true, true)),
    RECURSIVE,
  );
  const newest = releases.map(({ version }) => version);
  writeJson(join(SCHEMAS, 'crds', FILE), { changes: newest.slice(1), versions, defs }, 2);
  const index = join(SCHEMAS, 'crds', 'index.json');
  writeJson(index, { ...readJson(index), kubernetes: { newest, kinds } }, 3);
  console.log(`kubernetes: ${Object.keys(kinds).length} kinds, from ${newest[0]} to ${newest.at(-1)}`);
});

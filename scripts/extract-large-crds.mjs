// Writes one chart's part of schemas/large-crds.json from the CRDs at every release tag. See docs/schema-data.md.
import { join } from 'node:path';
import { parse } from 'yaml';
import { CHARTS } from './extract/charts.mjs';
import { Checkout, parseOnce, splitDocuments } from './extract/checkout.mjs';
import { readJson, runScript, SCHEMAS, writeJson } from './extract/output.mjs';
import { stretches, wherePresent } from './extract/timeline.mjs';

const USAGE = `Usage: node scripts/extract-large-crds.mjs ${Object.keys(CHARTS).join('|')} CHECKOUT [OUTPUT]`;
const ANNOTATION_LIMIT = 262144;
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

/** The size of a CRD's annotations under client-side apply. Go escapes five characters that JavaScript does not. */
function annotationBytes(crd) {
  const json = `${JSON.stringify(crd).replace(/[<>&\u2028\u2029]/g, '\\u0000')}\n`;
  return Buffer.byteLength([LAST_APPLIED, json, ...Object.entries(crd.metadata.annotations ?? {}).flat()].join(''));
}

/** Leaves out what a template adds, so that the size is a lower bound. */
function withoutActions(text) {
  return text.replace(/^ *\{\{.*\}\} *\n/gm, '').replace(/\{\{.*?\}\}/g, '');
}

function measure(checkout, file) {
  const text = checkout.text(file);
  const isTemplate = /\.Values\b/.test(text);
  return splitDocuments(isTemplate ? withoutActions(text) : text)
    .filter((document) => /^kind: CustomResourceDefinition/m.test(document))
    .map(parseOnce)
    .map((crd) => ({
      name: crd.metadata.name,
      kind: crd.spec.names.kind,
      bytes: annotationBytes(crd),
      syncOptions: crd.metadata.annotations?.[SYNC_OPTIONS],
      path: file.path,
      text: text.slice(0, 2000),
    }));
}

/** How a release installs its large CRDs, with the defaults of the values that have a say. */
function describe(chart, large, values) {
  const valueAt = (path) => path.split('.').reduce((parent, key) => parent?.[key], values);
  const installs = large.map(chart.install);
  const { folder, annotations } = installs[0];
  return {
    folder,
    crds: Object.fromEntries(large.map(({ name }, index) => [name, installs[index].switches])),
    defaults: Object.fromEntries(installs.flatMap(({ switches }) => switches.map((path) => [path, !!valueAt(path)]))),
    annotations,
    syncOptions: large[0].syncOptions ?? (annotations && valueAt(annotations)?.[SYNC_OPTIONS]),
  };
}

await runScript((name, path, output = join(SCHEMAS, 'large-crds.json')) => {
  if (!Object.hasOwn(CHARTS, name) || !path) throw new Error(USAGE);
  const chart = CHARTS[name];
  const checkout = new Checkout(path);
  const measured = new Map();
  let largest = { bytes: 0 };

  const timeline = checkout.releases(chart.tags, chart.oldest).map(({ tag, version }) => {
    const crds = checkout.files(tag, ...chart.crds).flatMap((file) => {
      const key = `${file.id} ${file.path}`;
      if (!measured.has(key)) measured.set(key, file.path.endsWith('.yaml') ? measure(checkout, file) : []);
      return measured.get(key);
    });
    if (crds.length === 0) throw new Error(`${path} has no CRD under ${chart.crds.join(' or ')} at ${tag}.`);
    for (const crd of crds) if (crd.bytes > largest.bytes) largest = { crd: crd.name, version, bytes: crd.bytes };

    const large = crds.filter(({ bytes }) => bytes > ANNOTATION_LIMIT);
    if (large.length === 0) return { version };
    if (!chart.install)
      throw new Error(`${large[0].name} is too large at ${tag}: say in charts.mjs how it is installed.`);
    const values = parse(checkout.text(checkout.files(tag, chart.values)[0]), { uniqueKeys: false });
    return { version, value: describe(chart, large, values) };
  });

  const [oldest, newest] = [timeline[0].version, timeline.at(-1).version];
  const large = wherePresent(stretches(timeline)).map(({ range, value }) => ({ since: oldest, ...range, ...value }));
  writeJson(output, { ...readJson(output), [name]: { oldest, newest, largest, large } }, 2);
  console.log(`${name}: ${timeline.length} releases; the largest is ${largest.crd}, ${largest.bytes} bytes`);
});

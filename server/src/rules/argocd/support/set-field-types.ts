import { type FieldSchema, schemaOf, TYPE_NAMES, validate } from '../../../catalog/schemas';
import { chartOfTemplate } from '../../../deployment/entry-point';
import type { Resource } from '../../../deployment/model';
import { at, formatPath, keyOriginAt, rawTextAt, walk } from '../../../document/access';
import { covers, locationKey } from '../../../document/origin';
import { offersOf } from '../../../semantic/argocd/set-parameters';
import { documentsOf } from '../../../workspace/documents';
import type { Problem, RuleContext } from '../../rule';

function newestSchemaOf({ apiVersion, kind }: Resource, { catalog, versions }: RuleContext): FieldSchema | undefined {
  const version = versions.candidates('argocd').at(-1);
  return version && schemaOf(catalog, apiVersion, kind, version);
}

/** The schema rules take such a string for a placeholder, but the API server sees it before any generator does. */
export function* templatesInTypedFields(set: Resource, context: RuleContext): Generator<Problem> {
  const templated = walk(set.value).filter(({ path, value }) => path[0] === 'spec' && rawTextAt(value)?.includes('{{'));
  for (const { path, value } of templated) {
    const type = newestSchemaOf(set, context)?.at(path)?.facts.type;
    if (!type || type === 'string' || type === 'int-or-string') continue;
    const wayOut = path.includes('template') ? 'Set it in templatePatch, without quotes.' : 'Write the value itself.';
    yield {
      at: value.origin,
      message: `${formatPath(path.slice(-2))} must be ${TYPE_NAMES[type]}, and only strings are templates, so the API server refuses this ApplicationSet. ${wayOut}`,
    };
  }
}

/** A patch is filled in as text and then read as an Application, so quotes decide its types. */
export function* mistypedInPatch(set: Resource, context: RuleContext): Generator<Problem> {
  const patch = at(set.value, 'spec', 'templatePatch');
  if (!patch) return;
  const reported = new Set<string>();
  for (const application of set.generated) {
    const schema = newestSchemaOf(application, context);
    for (const { keyword, path, value, schema: field } of schema ? validate(schema, application.value) : []) {
      const { type } = field.facts;
      // Labels and annotations have a rule of their own.
      if (keyword !== 'type' || !type || path[0] !== 'spec' || !at(value) || value.origin.maybe) continue;
      const place = keyOriginAt(application.value, ...path);
      if (!covers(patch.origin, place.file, place.start) || reported.has(locationKey(place))) continue;
      reported.add(locationKey(place));
      const wayOut =
        type === 'string' ? ' Quote it.' : rawTextAt(value) === undefined ? '' : ' Print it without quotes.';
      yield {
        at: place,
        message: `${formatPath(path.slice(-2))} must be ${TYPE_NAMES[type]}, so the set fails with "invalid templatePatch" and no Application is made or updated.${wayOut}`,
        severity: application.maybe ? 'warning' : 'error',
      };
    }
  }
}

/** A file that no app deploys and that such a tag breaks passes for another program's template, unless the tag is the set's own. */
export function* unquotedParameters(set: Resource, { snapshot }: RuleContext): Generator<Problem> {
  if (!set.isPartial || !/\.ya?ml$/.test(set.file) || chartOfTemplate(snapshot, set.file) !== undefined) return;
  const text = snapshot.text(set.file) ?? '';
  const {
    start = 0,
    end = 0,
    problem,
  } = documentsOf(snapshot, set.file)?.find((one) => one.end > set.origin.start) ?? {};
  const name = problem && /^\{\{-? *\.?([\w.]+)/.exec(text.slice(problem.at.start, end))?.[1];
  // A second program would need the set's own tags escaped.
  if (!name || /\{\{-? *["`]|\{%/.test(text.slice(start, end)) || !offersOf(set).some(({ names }) => names.has(name)))
    return;
  yield {
    at: problem.at,
    severity: 'warning',
    message: `Parameters such as ${name} are filled in only after the file is read as YAML, which this is not. Quote the tag or, for a field that is no string, use templatePatch.`,
  };
}

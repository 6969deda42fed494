import {
  componentOf,
  type Facts,
  type FieldSchema,
  isKnownKind,
  rangesName,
  schemaOf,
  TYPE_NAMES,
} from '../../../catalog/schemas';
import { COMPONENT_NAMES } from '../../../catalog/version';
import { crdsByType, definitionsOf, schemaIn } from '../../../deployment/custom-kinds';
import { entriesAt } from '../../../document/access';
import type { Path, Plain } from '../../../document/value';
import type { RuleContext } from '../../../rules/rule';
import { code, type CursorContext, type Provider, type Suggestion } from './provider';

/** The field names, choices and defaults that the schemas have. What a field means is for the other providers to say. */
export const schemaProvider: Provider = {
  hover(cursor, context) {
    const view = viewOf(cursor, context);
    const facts = view && !isCommonToAllKinds(cursor.path) ? describe(view, cursor.path) : '';
    // A bare type is not worth a hover on every line of every workload.
    const isNoise = view?.root.isBuiltIn && /^Takes [^.]*\.$/.test(facts);
    return facts && !isNoise ? { title: '', paragraphs: [facts] } : undefined;
  },
  complete(cursor, context) {
    const view = viewOf(cursor, context);
    if (!view) return [];
    return cursor.on === 'key' ? fieldsAt(view, cursor) : valuesOf(view.root.at(cursor.path)?.facts ?? {});
  },
};

interface View {
  readonly root: FieldSchema;
  readonly project: string;
}

/** The schema of the version in use, or else of the newest that has the API version. */
function viewOf({ resource }: CursorContext, { catalog, versions }: RuleContext): View | undefined {
  if (resource && !isKnownKind(resource.group, resource.kind)) {
    const crd = definitionsOf(resource)?.crds[0] ?? crdsByType(resource.unit.tree.model).get(resource.type)?.[0];
    const root = crd && schemaIn(crd, resource.apiVersion);
    return root && { root, project: 'its CRD' };
  }
  const component = resource && componentOf(resource.group);
  if (!component) return undefined;
  for (const version of versions.candidates(component).toReversed()) {
    const root = schemaOf(catalog, resource.apiVersion, resource.kind, version);
    if (root) return { root, project: COMPONENT_NAMES[component] };
  }
  return undefined;
}

const isCommonToAllKinds = ([first = 'kind']: Path): boolean =>
  ['apiVersion', 'kind', 'metadata'].includes(String(first));

const shown = (value: Plain): string => code(typeof value === 'string' && value ? value : JSON.stringify(value));

function defaultOf(field: FieldSchema, project: string): string | undefined {
  const history = field.historyOf('default').map(({ range, value }) => `${shown(value)} ${rangesName([range])}`);
  if (history.length > 0) return `Default, by version of ${project}: ${history.join('; ')}.`;
  return field.facts.default === undefined ? undefined : `Default: ${shown(field.facts.default)}.`;
}

function boundsOf({ minimum, maximum }: Facts): string | undefined {
  if (minimum === undefined) return maximum === undefined ? undefined : `At most ${maximum}.`;
  return maximum === undefined ? `At least ${minimum}.` : `From ${minimum} to ${maximum}.`;
}

/** Also for a field that the version lacks: then it only says when the field exists. */
function describe({ root, project }: View, path: Path): string {
  const [parent, field, key] = [root.at(path.slice(0, -1)), root.at(path), String(path.at(-1))];
  const inVersions = rangesName(parent?.versionsOf(key) ?? []);
  const existence = inVersions && `In ${project} ${inVersions}.`;
  if (!field) return existence;

  const { facts } = field;
  const isRequired = parent?.facts.required?.includes(key) && facts.default === undefined;
  return [
    facts.type && `Takes ${TYPE_NAMES[facts.type]}${facts.maxProperties === 1 ? ' with only one field' : ''}.`,
    isRequired && 'Required.',
    facts.enum && `Choices: ${facts.enum.map(shown).join(', ')}.`,
    boundsOf(facts),
    defaultOf(field, project),
    existence,
  ]
    .filter(Boolean)
    .join(' ');
}

const WRITTEN_METADATA = ['annotations', 'finalizers', 'generateName', 'labels', 'name', 'namespace'];

function fieldsAt(view: View, { root, path }: CursorContext): Suggestion[] {
  const parentPath = path.slice(0, -1);
  const parent = view.root.at(parentPath);
  if (!parent) return [];
  const taken = entriesAt(root, ...parentPath)
    .filter(({ key, keyOrigin }) => key !== path.at(-1) && parent.fields.has(key) && !keyOrigin.maybe)
    .map(({ key }) => key);
  if (taken.length >= (parent.facts.maxProperties ?? Infinity)) return [];

  const isMetadata = parentPath.length === 1 && parentPath[0] === 'metadata';
  return [...parent.fields]
    .filter(([name]) => !taken.includes(name) && (!isMetadata || WRITTEN_METADATA.includes(name)))
    .map(([name, { facts }]) => ({
      label: name,
      detail: describe(view, [...parentPath, name]),
      holds: facts.type === 'array' ? 'list' : (facts.type ?? 'object') === 'object' ? 'map' : 'scalar',
    }));
}

function valuesOf(facts: Facts): Suggestion[] {
  const choices = facts.enum ?? (facts.type === 'boolean' ? [true, false] : []);
  return choices
    .filter((choice) => choice !== '')
    .map((choice) => ({
      label: String(choice),
      detail: choice === facts.default ? 'The default.' : undefined,
      unquoted: typeof choice !== 'string',
    }));
}

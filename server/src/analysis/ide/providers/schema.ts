import { COMPONENT_NAMES } from '../../../catalog/version';
import { componentOf, type Facts, type FieldSchema, rangesName, schemaOf, TYPE_NAMES } from '../../../catalog/schemas';
import { entriesAt } from '../../../document/access';
import type { Path, Plain } from '../../../document/value';
import type { RuleContext } from '../../../rules/rule';
import { code, type Guide, type Spot, type Suggestion } from './provider';

/** The field names, choices and defaults that the CRDs have. What a field means is for the other guides to say. */
export const schemaGuide: Guide = {
  explain(spot, context) {
    const view = viewOf(spot, context);
    const facts = view && !isCommonToAllKinds(spot.path) ? describe(view, spot.path) : '';
    return facts ? { title: '', paragraphs: [facts] } : undefined;
  },
  suggest(spot, context) {
    const view = viewOf(spot, context);
    if (!view) return [];
    return spot.on === 'key' ? fieldsAt(view, spot) : valuesOf(view.root.at(spot.path)?.facts ?? {});
  },
};

interface View {
  readonly root: FieldSchema;
  readonly project: string;
}

/** The schema of the release in use, or else of the newest that has the API version. */
function viewOf({ resource }: Spot, { catalog, versions }: RuleContext): View | undefined {
  const component = resource && componentOf(resource.group);
  if (!component) return undefined;
  for (const release of versions.candidates(component).toReversed()) {
    const root = schemaOf(catalog, resource.apiVersion, resource.kind, release);
    if (root) return { root, project: COMPONENT_NAMES[component] };
  }
  return undefined;
}

const isCommonToAllKinds = ([first = 'kind']: Path): boolean =>
  ['apiVersion', 'kind', 'metadata'].includes(String(first));

const shown = (value: Plain): string => code(typeof value === 'string' && value ? value : JSON.stringify(value));

function defaultOf(field: FieldSchema, project: string): string | undefined {
  const history = field.historyOf('default').map(({ range, value }) => `${shown(value)} ${rangesName([range])}`);
  if (history.length > 0) return `Default, by release of ${project}: ${history.join('; ')}.`;
  return field.facts.default === undefined ? undefined : `Default: ${shown(field.facts.default)}.`;
}

function boundsOf({ minimum, maximum }: Facts): string | undefined {
  if (minimum === undefined) return maximum === undefined ? undefined : `At most ${maximum}.`;
  return maximum === undefined ? `At least ${minimum}.` : `From ${minimum} to ${maximum}.`;
}

/** Also for a field that the release lacks: then it only says when the field exists. */
function describe({ root, project }: View, path: Path): string {
  const [parent, field, key] = [root.at(path.slice(0, -1)), root.at(path), String(path.at(-1))];
  const releases = rangesName(parent?.releasesOf(key) ?? []);
  const existence = releases && `In ${project} ${releases}.`;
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

function fieldsAt(view: View, { root, path }: Spot): Suggestion[] {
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

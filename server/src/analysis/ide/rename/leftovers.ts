import { formatPath, rawTextAt, search } from '../../../document/access';
import { covers, type Location } from '../../../document/origin';
import { specAt, STORE_TYPES } from '../../../semantic/eso/kinds';
import { type Declaration, declarationsOf } from '../../../semantic/references/declarations';
import { isUnderstood } from '../../../semantic/references/mentions';
import { isResource, type Referrer, referencesOf } from '../../../semantic/references/references';
import { resolve } from '../../../semantic/references/resolve';
import type { Analysis } from '../../analysis';
import { allReferrers } from './links';
import { escaped, isApplication, type Rendered, renderedWith, standsAs, unrenderedWith } from './sightings';

export interface Leftover {
  readonly at: Location;
  /** The field that holds the name, or what stands around it if it is not rendered. */
  readonly text: string;
  readonly isRendered: boolean;
  /** It is a known reference, which may mean the object. */
  readonly isReference: boolean;
}

/** The name by itself, in a host name within the cluster, or as Traefik's `namespace-name@provider`. */
function patternOf({ type, namespace }: Declaration, name: string): RegExp {
  const place = namespace ? escaped(namespace) : String.raw`[-\w]+`;
  const lead = String.raw`(?:(?<![\w-]|\.Values[.\w]*)|(?<=${place}-)(?=[-.\w]+@))`;
  const host = type === 'Namespace' ? 'svc' : String.raw`(?!ya?ml|json)${place}(?:\.svc|(?!\.\w))`;
  return new RegExp(String.raw`${lead}${escaped(name)}(?![\w-]|\.(?!${host}\b)\w)`);
}

/** A folder, an image, a key of a map, or a field that names no object. */
const INERT_TEXT =
  /(?<=\w\/)[-.\w]+\/|(?<!\/\/)[-.\w]+\/\w|(?<=^[ \t]*)[-.\w]+:\s|(?<=\b(?:app|app\.kubernetes\.io\/[-\w]+|image|repository|path|description|uses): .{0,200})/m;

/** Each place that may mean an object by one of its names. */
export const mentionsLeft = (analysis: Analysis, declaration: Declaration, name: string): Leftover[] => [
  ...inRendered(analysis, declaration, name),
  ...inUnrendered(analysis, declaration, name),
];

/** Another environment may have an object of its own under the name. */
const hasNamesake = ({ unit: { tree } }: Referrer, { type, name, namespace, resource }: Declaration): boolean =>
  tree !== resource.unit.tree && name !== undefined && declarationsOf(tree, type, name, namespace).length > 0;

const isBeside = (one: Referrer, { namespace }: Declaration): boolean =>
  !namespace || !one.namespace || one.namespace === namespace;

function inRendered(analysis: Analysis, declaration: Declaration, name: string): Leftover[] {
  const { type, namespace = '' } = declaration;
  const pattern = patternOf(declaration, name);
  return renderedWith(analysis, name).flatMap((one): Leftover | [] => {
    const { subject, path, value, text } = one;
    const isKey = path.at(-1) === name && !isUnderstood(subject) && /secret|configMap/i.test(String(path.at(-2)));
    if (!(isKey || pattern.test(text)) || hasNamesake(subject, declaration)) return [];
    const references = referencesOf(subject).filter((known) => formatPath(known.path) === formatPath(path));
    const isReference = references.some((known) => resolve(known).includes(declaration));
    const isNear =
      isBeside(subject, declaration) ||
      search(subject.value, (field) => rawTextAt(field)?.includes(namespace)).length > 0;
    // A field's usual name may hide another kind, unless an object of the usual one is there.
    const meansOther = references.some(
      (known) =>
        (known.basis === 'api' && known.target.type !== undefined) ||
        (resolve(known).length > 0 && (known.basis !== 'guess' || known.target.type !== type)),
    );
    const mayMean =
      isReference ||
      (!meansOther && ((isNear && mayName(one, declaration)) || (type === 'Secret' && isServed(analysis, one))));
    return mayMean ? { at: value.origin, text, isRendered: true, isReference } : [];
  });
}

const filesOf = (subjects: readonly Referrer[]): Set<string> =>
  new Set([...new Set(subjects.map(({ unit }) => unit))].flatMap(({ files }) => [...files]));

function inUnrendered(analysis: Analysis, declaration: Declaration, name: string): Leftover[] {
  const { type, namespace } = declaration;
  const pattern = patternOf(declaration, name);
  const deployed = allReferrers(analysis).filter(({ unit }) => !unit.isPartial);
  const known = filesOf(deployed);
  // Something cluster-wide does not bring the rest of its app near.
  const near = filesOf(
    deployed.filter(
      (one) => (!namespace || one.namespace !== '') && isBeside(one, declaration) && !hasNamesake(one, declaration),
    ),
  );
  const dormant = allReferrers(analysis)
    .filter(({ unit }) => unit.isPartial)
    .flatMap(referencesOf)
    .filter(({ target, basis }) => target.name === name && (target.type === type || (target.type && basis === 'api')));
  return unrenderedWith(analysis, name).flatMap((at): Leftover | [] => {
    const { file, start, end, text } = at;
    const isNear = !known.has(file) || near.has(file) || (!!namespace && text.includes(namespace));
    const reference = dormant.find(({ origin }) => covers(origin, file, start));
    if (!isNear || !standsAs(pattern, at) || standsAs(INERT_TEXT, at) || (reference && reference.target.type !== type))
      return [];
    // A script may keep the name in a variable, far from its use.
    const around = known.has(file) ? text.slice(Math.max(0, start - 100), end) : text;
    return { at, text: around, isRendered: false, isReference: reference !== undefined };
  });
}

/** A label only matches other labels, except one that a controller sets to a name, such as `kubernetes.io/metadata.name`. */
const LABEL = /(?:[lL]abels|[sS]elector)\.(?!(?!app\.)\S*(?:[.-]name|\/cluster|namespace)$)[^[]+$/;
const OWN_NAME = /(?:[cC]ontainers|volumes|volumeMounts|ports|env|listeners)\[\d+\]\.name$|\.image$|httpGet\.path$/;
const FREE_TEXT = /\b(?:args|command|values?|data|stringData|annotations|httpGet)\b/;

/** A field that is no known reference is taken to name the object, unless it is known to hold something else. */
function mayName({ subject, path }: Rendered, { type }: Declaration): boolean {
  const field = formatPath(path);
  if (isApplication(subject) || LABEL.test(field) || OWN_NAME.test(field)) return false;
  if (path.at(-1) === 'namespace') return type === 'Namespace';
  // Endpoints go with a Service by their name, and an operator may make a Secret under that of its resource.
  if (isResource(subject) && field === 'metadata.name')
    return type === 'Service' ? subject.type === 'Endpoints' : type === 'Secret' && !isUnderstood(subject);
  if (!isUnderstood(subject)) return true;
  // An ExternalSecret holds the paths of remote secrets, and a template.
  if (isResource(subject) && subject.group === 'external-secrets.io') return /template\.|provider/.test(field);
  return FREE_TEXT.test(field) || /(?<!(?<!kubernetes\.io\/)metadata\.)name(?:s|spaces?)?(?:\[\d+\])?$/i.test(field);
}

/** To a store with the Kubernetes provider, a remote key is the name of a Secret. */
const isServed = ({ model }: Analysis, { path }: Rendered): boolean =>
  /(?:remoteRef|extract)\.key$/.test(formatPath(path)) &&
  STORE_TYPES.flatMap((type) => model.ofType(type)).some((store) => specAt(store, 'provider', 'kubernetes'));

import type { RenderUnit } from '../../../deployment/model';
import { formatPath, search, textAt } from '../../../document/access';
import type { Location } from '../../../document/origin';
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
  /** The field that holds the name, or the file if it is not rendered. */
  readonly text: string;
  readonly isRendered: boolean;
  /** It is a known reference, which resolves to the object. */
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
  /(?<=\w\/)[-.\w]+\/|(?<!\/\/)[-.\w]+\/\w|(?<=^[ \t]*)[-.\w]+:\s|(?<=\b(?:app|app\.kubernetes\.io\/\S+|image|repository|path|description|uses): .*)/m;

/** Each place that may mean an object by one of its names. Rendered text is taken to mean it unless it is known not to. */
export function mentionsLeft(analysis: Analysis, declaration: Declaration, name: string): Leftover[] {
  const { type, namespace, resource } = declaration;
  const pattern = patternOf(declaration, name);
  const hasNamesake = ({ tree }: RenderUnit): boolean =>
    tree !== resource.unit.tree && declarationsOf(tree, type, name, namespace).length > 0;
  const isBeside = (one: Referrer): boolean => !namespace || !one.namespace || one.namespace === namespace;
  const rendered = renderedWith(analysis, name).flatMap((one): Leftover | [] => {
    const { subject, path, value, text } = one;
    const isKey = path.at(-1) === name && !isUnderstood(subject) && /secret|configMap/i.test(String(path.at(-2)));
    if (!(isKey || pattern.test(text)) || hasNamesake(subject.unit)) return [];
    const references = referencesOf(subject).filter((known) => formatPath(known.path) === formatPath(path));
    const isReference = references.some((known) => resolve(known).includes(declaration));
    const isNear = (): boolean =>
      isBeside(subject) || search(subject.value, (field) => textAt(field)?.includes(namespace ?? '')).length > 0;
    const mayMean = references.some(({ basis }) => basis !== 'guess')
      ? isReference
      : (isNear() && mayName(one, declaration)) || (type === 'Secret' && isServed(analysis, one));
    return mayMean ? { at: value.origin, text, isRendered: true, isReference } : [];
  });

  const filesOf = (subjects: readonly Referrer[]): Set<string> =>
    new Set([...new Set(subjects.map(({ unit }) => unit))].flatMap(({ files }) => [...files]));
  const deployed = allReferrers(analysis).filter(({ unit }) => !unit.isPartial && !hasNamesake(unit));
  const known = filesOf(allReferrers(analysis).filter(({ unit }) => !unit.isPartial));
  const near = filesOf(deployed.filter((one) => (namespace && one.namespace === '' ? false : isBeside(one))));
  const unrendered = unrenderedWith(analysis, name).filter(
    (one) =>
      standsAs(pattern, one) &&
      !standsAs(INERT_TEXT, one) &&
      (!known.has(one.file) || near.has(one.file) || (!!namespace && one.text.includes(namespace))),
  );
  return [...rendered, ...unrendered.map((at) => ({ at, text: at.text, isRendered: false, isReference: false }))];
}

const LABEL = /(?:[lL]abels|[sS]elector)\.(?!(?!app\.)\S*(?:[.-]name|\/cluster|namespace)$)[^[]+$/;
const OWN_NAME = /(?:[cC]ontainers|volumes|volumeMounts|ports|env|listeners)\[\d+\]\.name$|\.image$/;
const FREE_TEXT = /\b(?:args|command|values?|data|stringData|annotations|httpGet)\b/;

function mayName({ subject, path, value }: Rendered, { type }: Declaration): boolean {
  const field = formatPath(path);
  if (isApplication(subject) || (LABEL.test(field) && !field.includes('matchExpressions')) || OWN_NAME.test(field))
    return false;
  // Endpoints go with a Service by their name, and an operator may make a Secret under that of its resource.
  if (isResource(subject) && field === 'metadata.name')
    return type === 'Service' ? subject.type === 'Endpoints' : type === 'Secret' && !isUnderstood(subject);
  if (!isUnderstood(subject)) return true;
  // An ExternalSecret holds the paths of remote secrets, and a template.
  if (isResource(subject) && subject.group === 'external-secrets.io') return /template\.|provider/.test(field);
  const isOwn = field.endsWith('metadata.name') && !LABEL.test(field) && !field.includes('Labels');
  return value.kind !== 'map' && !isOwn && (FREE_TEXT.test(field) || /name(?:s|spaces?)?(?:\[\d+\])?$/i.test(field));
}

/** To a store with the Kubernetes provider, a remote key is the name of a Secret. */
const isServed = ({ model }: Analysis, { path }: Rendered): boolean =>
  /(?:remoteRef|extract)\.key$/.test(formatPath(path)) &&
  STORE_TYPES.flatMap((type) => model.ofType(type)).some((store) => specAt(store, 'provider', 'kubernetes'));

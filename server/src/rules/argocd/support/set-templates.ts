import { memoize } from '../../../util/memoize';
import type { Resource } from '../../../deployment/model';
import { at, itemsAt, walk } from '../../../document/access';
import type { Origin } from '../../../document/origin';
import { textOf } from '../../../document/read';
import { pieceIndexAt, type TracedText } from '../../../document/traced-text';
import type { Path, Value } from '../../../document/value';
import { type Extent, type ParsedTemplate, type TemplateSyntaxError } from '../../../template/ast';
import { SPRIG_NAMES } from '../../../template/functions/sprig';
import { locate } from '../../../template/output';
import { parseTemplate } from '../../../template/parser';
import type { Snapshot } from '../../../workspace/snapshot';
import { rewrite, type Rewrite } from '../../fix';
import { narrowingBy } from '../../../semantic/narrowing';
import { generatorsIn, type Offer, offersOf } from '../../../semantic/argocd/set-parameters';

const ADDED_FUNCTIONS = ['normalize', 'slugify', 'toYaml', 'fromYaml', 'fromYamlArray'];
const REMOVED_FUNCTIONS = ['env', 'expandenv', 'getHostByName'];

/** Fields in which braces that are left over cannot work. Elsewhere they may be meant for Helm or an operator. */
const STRUCTURAL =
  /^(?:metadata\.(?:name|labels\..*)|spec\.(?:project|destination\.\w+|(?:source|sources\.\d+)\.(?:repoURL|path|chart|targetRevision|helm\.releaseName)))$/;

/** A string of an ApplicationSet that is filled with parameters. */
export interface TemplateText {
  readonly source: TracedText;
  readonly snapshot: Snapshot;
  readonly isStructural: boolean;
  /** Each filling of it. */
  readonly offers: readonly Offer[];
}

export interface Tag extends Extent {
  /** What stands between the braces, trimmed. */
  readonly name: string;
}

export function isSetFunction(name: string): boolean {
  return ADDED_FUNCTIONS.includes(name) || (SPRIG_NAMES.has(name) && !REMOVED_FUNCTIONS.includes(name));
}

export function setFunctions(): string[] {
  return [...SPRIG_NAMES, ...ADDED_FUNCTIONS].filter(isSetFunction);
}

const madeBy = narrowingBy(({ generator }: Offer) => generator);

/** The strings with braces in the set's template, its patch and its generators' own templates. */
export const templateTextsOf = memoize((set: Resource): TemplateText[] => {
  const spec = at(set.value, 'spec');
  const overrideIn = (generator: Value): Value | undefined => at(generatorsIn(generator)[0]?.value, 'template');
  const textsIn = (root: Value | undefined, offersAt: (path: Path) => readonly Offer[]): TemplateText[] =>
    [...(root ? walk(root) : [])].flatMap(({ path, value }) => {
      const mayHaveTags = value.kind === 'unknown' || (value.kind === 'scalar' && String(value.value).includes('{{'));
      const source = mayHaveTags ? textOf(value) : undefined;
      if (!source?.text.includes('{{')) return [];
      return {
        source,
        snapshot: set.unit.tree.model.snapshot,
        isStructural: STRUCTURAL.test(path.join('.')),
        offers: offersAt(path),
      };
    });
  return [
    ...textsIn(at(spec, 'template'), (path) =>
      offersOf(set).filter(({ generator }) => !at(overrideIn(generator), ...path)),
    ),
    ...textsIn(at(spec, 'templatePatch'), () => offersOf(set)),
    ...itemsAt(spec, 'generators').flatMap((item) => textsIn(overrideIn(item), () => madeBy(offersOf(set), item))),
  ];
});

export const parsedText = memoize(({ source }: TemplateText): ParsedTemplate | TemplateSyntaxError =>
  parseTemplate(source),
);

export function tagsIn({ source }: TemplateText): Tag[] {
  return [...source.text.matchAll(/\{\{([^{}]*)\}\}/g)].map(({ 0: whole, 1: name = '', index }) => ({
    name: name.trim(),
    start: index,
    end: index + whole.length,
  }));
}

/** Where part of a string is written. A quoted string is traced only as a whole, so the part is looked for in it. */
export function placeOf({ source, snapshot }: TemplateText, extent: Extent): Origin {
  const place = locate(source, extent);
  const index = pieceIndexAt(source.pieces, extent.start);
  const piece = source.pieces[index];
  const part = source.text.slice(extent.start, extent.end);
  if (!piece || piece.verbatim || part === '') return place;
  const written = snapshot.text(place.file)?.slice(place.start, place.end).split(part) ?? [];
  const read = source.text.slice(piece.at, source.pieces[index + 1]?.at).split(part);
  if (written.length < 2 || written.length !== read.length) return place;
  const earlier = source.text.slice(piece.at, extent.start).split(part).length;
  const start = place.start + written.slice(0, earlier).join(part).length;
  return { ...place, start, end: start + part.length };
}

/** Replaces part of a string, if it stands in the file just as it is read. */
export function replacing(text: TemplateText, extent: Extent, replacement: string): Rewrite | undefined {
  const place = placeOf(text, extent);
  const isLiteral =
    text.snapshot.text(place.file)?.slice(place.start, place.end) === text.source.text.slice(extent.start, extent.end);
  return isLiteral ? rewrite(place, replacement) : undefined;
}

/** How a Go template reads these steps. Backquotes need no escaping in any YAML string. */
export function goReference(steps: readonly string[]): string {
  const odd = steps.findIndex((step) => !/^[A-Za-z_]\w*$/.test(step));
  if (odd < 0) return `.${steps.join('.')}`;
  return `index .${steps.slice(0, odd).join('.')} ${steps
    .slice(odd)
    .map((step) => `\`${step}\``)
    .join(' ')}`;
}

/** Whether a set may be another program's template, with actions that Argo CD never sees. */
export function mayBeForeignTemplate(set: Resource): boolean {
  return (
    set.tool === undefined &&
    templateTextsOf(set).some(({ source }) => /\{\{[^{}]*?(?<![\w)])\.[A-Z]/.test(source.text))
  );
}

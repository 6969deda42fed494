import type { Resource } from '../../deployment/model';
import { at, flagAt, itemsAt, walk } from '../../document/access';
import { textOf } from '../../document/read';
import type { TracedText } from '../../document/traced-text';
import type { Path, Value } from '../../document/value';
import type { ParsedTemplate, TemplateSyntaxError } from '../../template/ast';
import { parseTemplate } from '../../template/parser';
import { memoize } from '../../util/memoize';
import type { Snapshot } from '../../workspace/snapshot';
import { narrowingBy } from '../narrowing';
import { generatorsIn, type Offer, offersOf } from './set-parameters';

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
  // Apps get the namespace of their set, and only a Go template can fail before that.
  const isDiscarded = (path: Path): boolean =>
    path.join() === 'metadata,namespace' && flagAt(spec, 'goTemplate') === false;
  return [
    ...textsIn(at(spec, 'template'), (path) =>
      isDiscarded(path) ? [] : offersOf(set).filter(({ generator }) => !at(overrideIn(generator), ...path)),
    ),
    ...textsIn(at(spec, 'templatePatch'), () => offersOf(set)),
    ...itemsAt(spec, 'generators').flatMap((item) => textsIn(overrideIn(item), () => madeBy(offersOf(set), item))),
  ];
});

export const parsedText = memoize(({ source }: TemplateText): ParsedTemplate | TemplateSyntaxError =>
  parseTemplate(source),
);

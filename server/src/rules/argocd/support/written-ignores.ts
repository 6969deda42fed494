import { APPLICATION_SET } from '../../../deployment/kinds';
import { isApp, type RenderUnit, type Resource } from '../../../deployment/model';
import { appIgnoreRules, type IgnoredField, ignoredFieldsIn } from '../../../deployment/sync/ignore-rules';
import { itemsAt, select, spellingAt } from '../../../document/access';
import { scalarText } from '../../../document/edit/writer';
import type { Path, Value } from '../../../document/value';
import { globalRulesIn, resourcesMatching } from '../../../semantic/argocd/ignore-reach';
import type { Snapshot } from '../../../workspace/snapshot';
import { append, type Fix, remove, rewrite, set, unsafeFix } from '../../fix';

/** A JSON pointer or jq expression, where it is written. */
export interface WrittenPath extends IgnoredField {
  readonly text: string;
  /** What it is applied to, as far as that is known. */
  readonly targets: readonly Resource[];
  /** Whose comparison uses it. */
  readonly scope: 'app' | 'global' | 'set';
  /** The fix that writes it differently. */
  replaceWith(text: string, snapshot: Snapshot): Fix[];
  /** The fix that puts a jq expression in place of a pointer. */
  moveToJq(expression: string): Fix[];
}

/** An entry that starts to work hides changes from Argo CD, new images included, so no fix of one is safe. */
export function enablingIgnore(title: string, intents: Fix['intents']): Fix {
  return unsafeFix(`${title}, so that Argo CD starts to ignore the field`, intents);
}

/** Every ignored path that a unit writes: in its own Application, in ApplicationSets and in argocd-cm. */
export function ignoredPathsIn(unit: RenderUnit): WrittenPath[] {
  const ofApp = isApp(unit)
    ? appIgnoreRules(unit).flatMap((rule) =>
        described(rule.fields, 'app', resourcesMatching(rule, unit), {
          subject: unit.resource,
          path: rule.path ?? [],
        }),
      )
    : [];
  const ofSets = unit.resources
    .filter(({ type }) => type === APPLICATION_SET)
    .flatMap((subject) =>
      select(subject.value, 'spec.ignoreApplicationDifferences.*').flatMap(({ value, path }) =>
        described(ignoredFieldsIn(value), 'set', subject.generated, { subject, path }),
      ),
    );
  return [...ofApp, ...ofSets, ...globalRulesIn(unit).flatMap(({ fields }) => described(fields, 'global', []))];
}

/** The entry that holds some paths, where it is a field of a resource. */
interface Home {
  readonly subject: Resource;
  readonly path: Path;
}

function described(
  fields: readonly IgnoredField[],
  scope: WrittenPath['scope'],
  targets: readonly Resource[],
  home?: Home,
): WrittenPath[] {
  return fields.flatMap((field): WrittenPath[] => {
    const { value, list, index } = field;
    const text = spellingAt(value);
    if (text === undefined) return [];
    const replaceWith = (better: string, snapshot: Snapshot): Fix[] => {
      const title = `Change to ${better}`;
      if (home) return [enablingIgnore(title, [set(home.subject, [...home.path, list, index], better)])];
      return rewriteInString(value, better, snapshot);
    };
    const moveToJq = (jq: string): Fix[] => {
      if (!home) return [];
      const { subject, path } = home;
      const isOnly = itemsAt(subject.value, ...path, list).length === 1;
      const intents = [
        append(subject, [...path, 'jqPathExpressions'], jq),
        remove(subject, isOnly ? [...path, list] : [...path, list, index]),
      ];
      return [enablingIgnore(`Replace with the jq expression ${jq}`, intents)];
    };
    return [{ ...field, text, scope, targets, replaceWith, moveToJq }];
  });
}

/** YAML inside a string has no path, so its text is replaced, where it stands in the file just as it is read. */
function rewriteInString(value: Value, text: string, snapshot: Snapshot): Fix[] {
  const { file, start, end, layout, via } = value.origin;
  const read = spellingAt(value) ?? '';
  const spellings = [read, scalarText(read, '"'), scalarText(read, "'")];
  if (layout !== 'block' || via || !spellings.includes(snapshot.text(file)?.slice(start, end) ?? '')) return [];
  return [enablingIgnore(`Change to ${text}`, [rewrite(value.origin, scalarText(text))])];
}

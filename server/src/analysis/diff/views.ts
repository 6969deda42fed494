import { isApp, type RenderUnit, type Resource } from '../../deployment/model';
import { modelOf } from '../../deployment/repository-model';
import { withValueAt } from '../../document/update';
import { scalar, type Value } from '../../document/value';
import { type AppChange, appChangesOf, type ResourceChange } from '../../semantic/changes/app-changes';
import { comparedValues, fullValueOf, identityOf } from '../../semantic/changes/compare';
import { HIDDEN_VALUE, type KnownSecrets } from '../../semantic/sensitivity/known-secrets';
import { counted, kindAndName, listed } from '../../semantic/wording';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Analysis } from '../analysis';
import { CauseFinder } from './causes';
import { printedFields, secretsOf, shownValue, yamlOf } from './printed-fields';
import { nameOfUnit } from './report';
import { describeChange } from './wording';

// What the editor shows of the changes since the base revision.

export type Side = 'before' | 'after';

/** An app, or one of its resources, by keys that outlast edits. */
export interface DiffTarget {
  readonly label: string;
  readonly app: string;
  readonly resource?: string;
}

export interface ChangedApp {
  readonly key: string;
  readonly change: AppChange;
  /** The change to its own Application, and the unit that holds that. */
  readonly declaration: { readonly holder: AppChange; readonly change: ResourceChange } | undefined;
}

/** The apps that differ from the base revision, or may, by their unit in the newer revision that has them. */
export const changedAppsOf = memoize(({ model, options: { base } }: Analysis): ReadonlyMap<RenderUnit, ChangedApp> => {
  const all = base ? appChangesOf(modelOf(base))(model) : [];
  const declarations = new Map(
    all.flatMap((holder) =>
      holder.resources.flatMap((change) =>
        change.resource.app ? [[change.resource.app as RenderUnit, { holder, change }] as const] : [],
      ),
    ),
  );
  const apps = all.filter(({ unit, isTouched }) => isApp(unit) && (isTouched || declarations.has(unit)));
  return new Map(
    apps.map((change) => [
      change.unit,
      { key: keyOf(change.unit), change, declaration: declarations.get(change.unit) },
    ]),
  );
});

function keyOf(unit: RenderUnit): string {
  const place = isApp(unit) ? `${unit.namespace} ${unit.resource.file}` : '';
  return `${nameOfUnit(unit)} ${unit.tree.profile} ${place} ${unit.parent ? nameOfUnit(unit.parent) : ''}`;
}

export function targetOf({ key, change }: ChangedApp, resource?: Resource): DiffTarget {
  const name = nameOfUnit(change.unit);
  return resource
    ? { label: `${name}: ${kindAndName(resource)}`, app: key, resource: identityOf(resource) }
    : { label: name, app: key };
}

/** The changed manifests on one side, in an order and with comments that are the same on both. */
export function sideOf(analysis: Analysis, side: Side, key: string, resource: string | undefined): string {
  const comment = (text: string): string => `# ${text.replace(/\p{Cc}/gu, ' ')}\n`;
  const parts = [...changedAppsOf(analysis).values()]
    .filter((app) => app.key === key)
    .flatMap(({ change: app, declaration }) => {
      const own = app.resources.map((change) => ({ holder: app, change }));
      const documents = [...(declaration ? [declaration] : []), ...own]
        .filter(({ change }) => resource === undefined || identityOf(change.resource) === resource)
        .map(({ holder, change }) => {
          const secrets = secretsOf(holder);
          const value = shownSide(change, side, secrets);
          const heading = secrets.hide(`${kindAndName(change.resource)}: ${describeChange(holder, change)}`);
          return `---\n${comment(heading)}${value ? `${yamlOf(value, true)}\n` : ''}`;
        });
      const gaps = app.touchesGaps ? app.notCompared.map((why) => `Not compared: ${why}`) : [];
      const notes = resource === undefined ? [...app.notes.map((note) => `Note: ${note}`), ...gaps] : [];
      return [...notes.map((note) => comment(secretsOf(app).hide(note))), ...documents];
    });
  return parts.join('') || comment('No change since the base revision.');
}

/** A secret that changes is hidden on both sides, and marked on the newer. */
function shownSide({ before, after, fields }: ResourceChange, side: Side, secrets: KnownSecrets): Value | undefined {
  const own = side === 'before' ? before : after;
  if (!own || !before || !after) return own && shownValue(fullValueOf(own), secrets);
  const values = comparedValues(before, after);
  const printed = printedFields(...values, fields, secrets);
  const mark = scalar(side === 'before' ? HIDDEN_VALUE : '<hidden, changed>');
  return fields
    .filter((_, index) => printed[index]?.isSecret)
    .reduce<Value | undefined>(
      (value, { path, oldPath }) => withValueAt(value, side === 'before' ? oldPath : path, mark),
      shownValue(values[side === 'before' ? 0 : 1], secrets),
    );
}

const finderOf = memoize(({ snapshot, options }: Analysis) => new CauseFinder(options.base ?? snapshot, snapshot));

/** For a file that has been edited since the base revision: the apps that those edits change. */
export function effectOfFile(analysis: Analysis, file: string): { title: string; targets: DiffTarget[] } | undefined {
  const {
    snapshot,
    options: { base },
  } = analysis;
  if (!base || base.text(file) === snapshot.text(file) || !analysis.unitsConcerning(file).some(isApp)) return undefined;
  const finder = finderOf(analysis);
  const isCause = (holder: AppChange, change: ResourceChange): boolean =>
    finder.of(holder, change).lines.some((cause) => cause.file === file);
  const reached = [...changedAppsOf(analysis).values()].flatMap((app) => {
    const { change, declaration } = app;
    const isSure =
      change.resources.some((one) => isCause(change, one)) ||
      (!!declaration && isCause(declaration.holder, declaration.change));
    const may = change.touchesGaps && finder.ofApp(change).some((cause) => cause.file === file);
    return isSure || may ? { isSure, name: nameOfUnit(change.unit), app } : [];
  });
  const sure = new Set(reached.filter(({ isSure }) => isSure).map(({ name }) => name));
  const others = new Set(reached.map(({ name }) => name).filter((name) => !sure.has(name)));
  const said = (verb: string, names: Set<string>): string[] =>
    names.size > 0 ? [`${verb} ${counted(names.size, 'app')}: ${listed(names, 3)}`] : [];
  const targets = [...groupBy(reached, ({ name }) => name).values()].flatMap((group) =>
    group.map(({ app }) => {
      const { profile } = app.change.unit.tree;
      const target = targetOf(app);
      return group.length > 1 && profile ? { ...target, label: `${target.label} with ${profile}` } : target;
    }),
  );
  return { title: [...said('Changes', sure), ...said('May change', others)].join(' · ') || 'Changes no app', targets };
}

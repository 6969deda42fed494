import { argoDocs } from '../../../catalog/argocd-annotations';
import { settingsTablesOf } from '../../../deployment/argo-settings';
import type { RenderUnit } from '../../../deployment/model';
import { entriesAt, entryAt, isAbsent } from '../../../document/access';
import { lineEndOf } from '../../../document/lines';
import { isPlaceholder } from '../../../document/placeholder';
import { readEmbedded, textOf } from '../../../document/read';
import { originIn } from '../../../document/relocate';
import { isCertain } from '../../../document/traced-text';
import type { Entry, Value } from '../../../document/value';
import { readLua } from '../../../util/lua';
import type { Example, Problem, Rule } from '../../rule';
import { argoConfigMap } from '../support/examples/settings';

const CUSTOMIZATIONS = 'resource.customizations';
const CLOSED_LIBRARIES = ['string', 'math'];

const comparing = (operator: string): Example => ({
  'argocd/argocd-cm.yaml': argoConfigMap(
    `${CUSTOMIZATIONS}.health.example.com_Widget: |
  if obj.status ${operator} nil and obj.status.ready then
    return { status = "Healthy" }
  end
  return { status = "Progressing" }`,
  ),
});

export const brokenHealthCheck: Rule = {
  id: 'argocd/broken-health-check',
  severity: 'error',
  docs: {
    summary: 'A health check in argocd-cm is not valid Lua, or uses a library that is not loaded.',
    symptoms: ['error setting app health: failed to get resource health', 'attempt to index a non-table object(nil)'],
    why: `Argo CD runs the script whenever it compares an app that has such a resource, and an app with a ComparisonError cannot sync.
A syntax error is a warning if the repository deploys no resource of that kind. \`string\` and \`math\` exist only with \`useOpenLibs\`;
that is always a warning, since the line may never run. The script itself is not run.`,
    bad: comparing('!='),
    good: comparing('~='),
    references: [argoDocs('operator-manual/health/#custom-health-checks')],
  },

  *checkUnit(unit) {
    for (const check of settingsTablesOf(unit, 'cm').flatMap(checksIn)) yield* problemsIn(check, unit);
  },
};

interface HealthCheck {
  readonly type: string;
  readonly script: Entry;
  readonly lacksLibraries: boolean;
}

/** A check has a key of its own, or stands with all others under one. */
function checksIn(table: Value): HealthCheck[] {
  const shared = entryAt(table, CUSTOMIZATIONS);
  const byType = shared && readEmbedded(shared.value)[0]?.value;
  const scripts = [
    ...entriesAt(table).map((script) => ({
      type: /^resource\.customizations\.health\.(.+)/.exec(script.key)?.[1]?.replace('_', '/'),
      script,
    })),
    ...entriesAt(byType).map(({ key, value }) => ({ type: key, script: entryAt(value, 'health.lua') })),
  ];
  return scripts.flatMap(({ type, script }) => {
    if (!type || !script) return [];
    const lacksLibraries =
      isAbsent(table, `${CUSTOMIZATIONS}.useOpenLibs.${type.replace('/', '_')}`) &&
      (!shared || (byType !== undefined && isAbsent(byType, type, 'health.lua.useOpenLibs')));
    return { type, script, lacksLibraries };
  });
}

function* problemsIn({ type, script, lacksLibraries }: HealthCheck, { tree }: RenderUnit): Generator<Problem> {
  const source = textOf(script.value);
  if (!source || !isCertain(source) || isPlaceholder(source.text)) return;
  const { mistake, globals } = readLua(source.text);
  if (mistake) {
    const start = Math.min(mistake.start, source.text.trimEnd().length - 1);
    const line = source.text.slice(0, start).split('\n').length;
    yield {
      at: originIn(source, start, lineEndOf(source.text, start)) ?? script.keyOrigin,
      severity: tree.model.ofType(type).some(({ owner }) => owner) ? 'error' : 'warning',
      message: `This health check is not valid Lua at its line ${line}: ${mistake.reason}. An app that has a live ${type} cannot sync.`,
    };
  }
  const library = globals.find(({ name }) => lacksLibraries && CLOSED_LIBRARIES.includes(name));
  if (!library) return;
  const { name, start } = library;
  const setting =
    script.key === 'health.lua' ? `${script.key}.useOpenLibs` : script.key.replace('health', 'useOpenLibs');
  yield {
    at: originIn(source, start, start + name.length) ?? script.keyOrigin,
    severity: 'warning',
    message: `Argo CD does not load the ${name} library for this health check, so an app cannot sync once this line runs. Set ${setting} to "true".`,
    restsOnAbsence: true,
  };
}

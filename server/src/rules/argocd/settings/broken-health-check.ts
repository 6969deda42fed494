import { argoDocs } from '../../../catalog/argocd-annotations';
import { settingsTablesOf } from '../../../deployment/argo-settings';
import type { RenderUnit } from '../../../deployment/model';
import { lineEndOf } from '../../../document/lines';
import { isPlaceholder } from '../../../document/placeholder';
import { textOf } from '../../../document/read';
import { originIn } from '../../../document/relocate';
import { isCertain } from '../../../document/traced-text';
import { type HealthCheck, healthChecksIn, healthKeyOf } from '../../../semantic/argocd/health-checks';
import { readLua } from '../../../util/lua';
import type { Example, Problem, Rule } from '../../rule';
import { argoConfigMap } from '../support/examples/settings';

const CLOSED_LIBRARIES = ['string', 'math'];

const comparing = (operator: string): Example => ({
  'argocd/argocd-cm.yaml': argoConfigMap(
    `${healthKeyOf('example.com/Widget')}: |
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
that is always a warning, since the line may never run. The script itself is not run, and a mistake next to a placeholder is not reported.`,
    bad: comparing('!='),
    good: comparing('~='),
    references: [argoDocs('operator-manual/health/#custom-health-checks')],
  },

  *checkUnit(unit) {
    for (const check of settingsTablesOf(unit, 'cm').flatMap(healthChecksIn)) yield* problemsIn(check, unit);
  },
};

function* problemsIn({ type, script, lacksLibraries }: HealthCheck, { tree }: RenderUnit): Generator<Problem> {
  const source = textOf(script.value);
  if (!source || !isCertain(source)) return;
  const { mistake, globals } = readLua(source.text);
  if (mistake) {
    const start = Math.min(mistake.start, source.text.trimEnd().length - 1);
    const lines = source.text.slice(0, lineEndOf(source.text, start)).split('\n');
    // The parser may stop only at the word after a placeholder.
    if (
      lines
        .filter((one) => one.trim())
        .slice(-2)
        .some((one) => isPlaceholder(one.trim()))
    )
      return;
    yield {
      at: originIn(source, start, lineEndOf(source.text, start)) ?? script.keyOrigin,
      severity: tree.model.ofType(type).some(({ owner }) => owner) ? 'error' : 'warning',
      message: `This health check is not valid Lua at its line ${lines.length}: ${mistake.reason}. An app that has a live ${type} cannot sync.`,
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

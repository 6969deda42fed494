import { parse } from 'luaparse';
import { argoDocs } from '../../../catalog/argocd-annotations';
import { settingsTablesOf } from '../../../deployment/argo-settings';
import { entriesAt, entryAt } from '../../../document/access';
import { lineEndOf } from '../../../document/lines';
import { isPlaceholder } from '../../../document/placeholder';
import { readEmbedded, textOf } from '../../../document/read';
import { originIn } from '../../../document/relocate';
import { isCertain } from '../../../document/traced-text';
import type { Entry } from '../../../document/value';
import type { Example, Rule } from '../../rule';
import { argoConfigMap } from '../support/examples/settings';

const CUSTOMIZATIONS = 'resource.customizations';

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
    summary: 'A health check in argocd-cm is not valid Lua.',
    symptoms: ['error setting app health: failed to get resource health'],
    why: `Argo CD runs the script whenever it compares an app that has such a resource, and an app with a ComparisonError cannot sync.
It is a warning if the repository deploys no resource of that kind. Only the syntax is checked.`,
    bad: comparing('!='),
    good: comparing('~='),
    references: [argoDocs('operator-manual/health/#custom-health-checks')],
  },

  *checkUnit(unit) {
    for (const [type, script] of settingsTablesOf(unit, 'cm').flatMap((table) => entriesAt(table).flatMap(checksIn))) {
      const source = textOf(script.value);
      const mistake = source && isCertain(source) && !isPlaceholder(source.text) && mistakeIn(source.text);
      if (!mistake) continue;
      const start = Math.min(mistake.index, source.text.trimEnd().length - 1);
      yield {
        at: originIn(source, start, lineEndOf(source.text, start)) ?? script.keyOrigin,
        severity: unit.tree.model.ofType(type).some(({ owner }) => owner) ? 'error' : 'warning',
        message: `This health check is not valid Lua at its line ${mistake.line}: ${reasonOf(mistake, source.text)}. An app that has a live ${type} cannot sync.`,
      };
    }
  },
};

/** The scripts in a setting, by the resource type that each is for. */
function checksIn(setting: Entry): [type: string, script: Entry][] {
  const [, target] = /^resource\.customizations\.health\.(.+)/.exec(setting.key) ?? [];
  if (target) return [[target.replace('_', '/'), setting]];
  const byType = setting.key === CUSTOMIZATIONS ? entriesAt(readEmbedded(setting.value)[0]?.value) : [];
  return byType.flatMap(({ key, value }) => {
    const script = entryAt(value, 'health.lua');
    return script ? [[key, script]] : [];
  });
}

type Mistake = SyntaxError & { readonly index: number; readonly line: number };

/** Argo CD's Lua is 5.1 with `goto`, so either version may take the script. The one that reads further has the mistake. */
function mistakeIn(script: string): Mistake | undefined {
  const [older, newer] = (['5.1', '5.2'] as const).map((luaVersion) => {
    try {
      return void parse(script, { luaVersion, comments: false });
    } catch (error) {
      return error instanceof SyntaxError ? (error as Mistake) : undefined;
    }
  });
  return older && newer && (newer.index > older.index ? newer : older);
}

/** The parser's words, without the text that they end with. */
function reasonOf({ message, index }: Mistake, script: string): string {
  return script.startsWith('!=', index) ? 'write ~= for !=' : message.replace(/^\S+ | near '[^]*/g, '');
}

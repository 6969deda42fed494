import {
  argoDocs,
  DEFAULT_SYNC_OPTIONS,
  KNOWN_SYNC_OPTIONS,
  metadataKeyOf,
  syncOptionOf,
} from '../../../catalog/argocd-annotations';
import { APPLICATION } from '../../../deployment/kinds';
import { APP_SYNC_OPTIONS, COMPARE_OPTIONS, hasAppOption, isAutomated } from '../../../deployment/sync/options';
import { theApp } from '../../../semantic/wording';
import { append, type Fix, judgementFix, set, unsafeFix } from '../../fix';
import type { Problem, Rule, RuleContext } from '../../rule';
import { withAnnotationItem } from '../../support/app-fixes';
import { webApp } from '../support/examples/apps';
import { isBeyondTheFacts } from '../support/needs-version';
import { meantItems, quoted } from '../support/respelling';
import { forEachSyncOption, type WrittenOption } from '../support/written-options';

/** Settings that people look for among the sync options, with where they are under `spec`. */
const SPEC_FIELDS = new Map([
  ['selfheal', 'syncPolicy.automated.selfHeal'],
  ['allowempty', 'syncPolicy.automated.allowEmpty'],
  ['retry', 'syncPolicy.retry'],
  ['preserveresourcesondeletion', 'syncPolicy.preserveResourcesOnDeletion of an ApplicationSet, outside its template'],
  ['skipcrds', 'source.helm.skipCrds'],
  ['skiptests', 'source.helm.skipTests'],
  ['skipschemavalidation', 'source.helm.skipSchemaValidation'],
]);

/** Names that no version reads, and whose meaning is plain. The last two are in the manual of Argo CD 3.1 and 3.2. */
const SYNONYMS = new Map([
  ['SkipPrune', ['Prune=false']],
  ['SkipPrune=true', ['Prune=false']],
  ['DisableClientSideApplyMigration=true', ['ClientSideApplyMigration=false']],
  ['DisableClientSideApplyMigration=false', ['ClientSideApplyMigration=true']],
]);

export const ignoredSyncOption: Rule = {
  id: 'argocd/ignored-sync-option',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'names' },
  docs: {
    summary: 'A sync option is unknown, misspelt, wrongly separated, or at a level where Argo CD does not read it.',
    why: `Argo CD compares each option exactly and drops the rest without a word, so \`Prune=False\` protects nothing. An entry of an Application's
\`syncOptions\` is one option; the \`sync-options\` annotation is a list with commas. Some options are read at only one of these levels.
Options that restate a default are left alone, but for \`Prune=true\` on an automated app that does not prune.`,
    fix: 'Writes the option that was meant or moves it to where it is read, so that it takes effect; or else removes it. Pruning is never turned on in bulk, nor a setting removed that belongs elsewhere.',
    bad: webApp(['CreateNamespace=True']),
    good: webApp(['CreateNamespace=true']),
    references: [argoDocs('user-guide/sync-options/')],
  },

  ...forEachSyncOption(function* (option, context) {
    const { text, level } = option;
    const known = syncOptionOf(text);
    if (known?.[level]) return;
    if (DEFAULT_SYNC_OPTIONS.has(text) || text === 'ServerSideApply=false') yield* mistakenForPruning(option);
    else if (known) yield level === 'app' ? onlyForResources(option) : onlyForApps(option);
    else yield compareOption(option) ?? misspelt(option) ?? unknown(option, context);
  }),
};

function removal(option: WrittenOption): Fix {
  return unsafeFix(`Remove ${quoted(option.text)}`, option.replaceWith([]));
}

function* mistakenForPruning(option: WrittenOption): Iterable<Problem> {
  const app = option.resource?.app;
  if (option.text !== 'Prune=true' || option.level !== 'app' || !app) return;
  if (!isAutomated(app) || isAutomated(app, 'prune') !== false) return;
  const prune = set(app.resource, ['spec', 'syncPolicy', 'automated', 'prune'], true);
  yield {
    at: option.at,
    message:
      'Prune=true does not turn pruning on, so what leaves Git stays in the cluster. Set automated.prune to true.',
    fixes: [
      judgementFix('Set automated.prune instead, which deletes what is not in Git', option.replaceWith([]), prune),
    ],
    restsOnAbsence: true,
  };
}

function onlyForResources(option: WrittenOption): Problem {
  return {
    at: option.at,
    message: `Argo CD reads ${option.text} only from a resource's sync-options annotation, so in syncOptions it does nothing. Put it on the resources that need it.`,
    fixes: [removal(option)],
  };
}

function onlyForApps(option: WrittenOption): Problem {
  const { text, resource } = option;
  const app = resource?.app ?? resource?.owner;
  const isThere = app ? hasAppOption(app, text) : false;
  const wayOut = app && isThere ? `Remove it: ${theApp(app)} has it already.` : 'Move it there.';
  const moves = app && isThere === false;
  return {
    at: option.at,
    severity: isThere ? 'info' : 'warning',
    message: `Argo CD reads ${text} only from an Application's spec.syncPolicy.syncOptions, so as an annotation it does nothing. ${wayOut}`,
    fixes: moves
      ? [
          unsafeFix(
            `Move ${text} to the syncOptions of ${theApp(app)}, for all its resources`,
            option.replaceWith([]),
            append(app.resource, APP_SYNC_OPTIONS, text),
          ),
        ]
      : [removal(option)],
  };
}

function compareOption(option: WrittenOption): Problem | undefined {
  const { text, resource, level } = option;
  const choices = metadataKeyOf('annotations', COMPARE_OPTIONS)?.values ?? [];
  const meant = meantItems(
    text,
    choices.map(({ value }) => value),
  );
  const choice = meant?.length === 1 ? choices.find(({ value }) => value === meant[0]) : undefined;
  if (!choice) return undefined;
  const belongsHere = choice.on ? resource?.type === APPLICATION : level === 'resource';
  const intents = resource && belongsHere ? withAnnotationItem(resource, COMPARE_OPTIONS, choice.value) : [];
  const title = `Move ${choice.value} to the compare-options annotation, where it takes effect`;
  return {
    at: option.at,
    message: `${choice.value} is not a sync option, so here it does nothing. It goes in the ${COMPARE_OPTIONS} annotation of ${choice.on ? 'the Application' : 'a resource'}.`,
    fixes: intents.length > 0 ? [unsafeFix(title, option.replaceWith([]), intents)] : [],
  };
}

function misspelt(option: WrittenOption): Problem | undefined {
  const { text, level } = option;
  const meant =
    SYNONYMS.get(text) ??
    meantItems(text, [...KNOWN_SYNC_OPTIONS.map(({ value }) => value), ...DEFAULT_SYNC_OPTIONS.keys()]);
  if (!meant) return undefined;
  const protects = meant.every((one) => /^(?:Prune|Delete)=(?:false|confirm)$/.test(one));
  const isIdle = meant.every((one) => DEFAULT_SYNC_OPTIONS.has(one));
  const spelling =
    level === 'app' && meant.length > 1 ? `${meant.join(' and ')} as entries of their own` : meant.join(',');
  return {
    at: option.at,
    severity: isIdle ? 'info' : 'warning',
    message: `Argo CD compares sync options exactly, so ${quoted(text)} ${protects ? 'protects' : 'does'} nothing. Write ${spelling}.`,
    fixes: [
      (meant.some((one) => /^(?:Force|Replace)=true$/.test(one)) ? judgementFix : unsafeFix)(
        `Write ${spelling}${isIdle ? '' : ', which then takes effect'}`,
        option.replaceWith(meant),
      ),
    ],
  };
}

function unknown(option: WrittenOption, context: RuleContext): Problem {
  const [name = ''] = option.text.split('=');
  const siblings = KNOWN_SYNC_OPTIONS.filter(({ value }) => value.startsWith(`${name}=`)).map(({ value }) => value);
  const field = SPEC_FIELDS.get(name.toLowerCase());
  const wayOut = field
    ? `That setting is spec.${field}.`
    : siblings.length > 0
      ? `Use ${siblings.join(' or ')}.`
      : 'Remove it.';
  const isUnsure = !field && isBeyondTheFacts(context);
  return {
    at: option.at,
    severity: isUnsure ? 'info' : 'warning',
    message: isUnsure
      ? `No Argo CD version that Synclint knows has the sync option ${quoted(option.text)}. Check its spelling.`
      : `Argo CD has no sync option ${quoted(option.text)}, and ignores it. ${wayOut}`,
    fixes: [
      {
        ...removal(option),
        // What was meant would be lost with it.
        needsJudgement: isUnsure || !!field || siblings.length > 0 || context.versions.sourcesOf('argocd').length === 0,
      },
    ],
  };
}

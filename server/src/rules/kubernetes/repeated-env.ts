import { envOfChart } from '../../catalog/chart-env';
import { parseVersion } from '../../catalog/version';
import { isApp, type Resource, type Subject } from '../../deployment/model';
import { containersOf, WORKLOAD_TYPES } from '../../deployment/pods';
import { hasAppOption, isAppliedClientSide, isAppliedServerSide } from '../../deployment/sync/options';
import { at, itemsAt, type Match, rawTextAt, select, textAt } from '../../document/access';
import { type Location, locationKey, type Origin } from '../../document/origin';
import { type Path, sameValue, type Truth } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { workload } from '../examples';
import { type Fix, remove } from '../fix';
import type { Problem, Rule } from '../rule';

/** Their containers cannot be patched. */
const MADE_ANEW = ['batch/Job', 'Pod'];

export const repeatedEnv: Rule = {
  id: 'kubernetes/repeated-env',
  severity: 'error',
  types: WORKLOAD_TYPES,
  docs: {
    summary: 'A container gets the same environment variable twice, in a manifest or from a values file and its chart.',
    symptoms: ['may not be specified when `value` is not empty', 'env: duplicate entries for key'],
    why: `Server-side apply always refuses it. Client-side apply takes it on a first install, but patches match entries by name: a later update
folds the two into one entry, which is refused if they mix \`value\` and \`valueFrom\`, and removing one makes the variable disappear
until the next apply. A Job or Pod is never patched in that way, so there it is only noted. Charts in the repository are rendered; the variables of argocd-image-updater are known by version.`,
    fix: 'Removes one of the two. The last one is in effect, so removing that changes the value. Under client-side apply the first sync removes both, so the fix is never applied in bulk there. Where a template prints one entry twice, there is no fix.',
    bad: {
      'web/deployment.yaml': workload('Deployment', 'web', {
        container: 'env:\n  - { name: TZ, value: UTC }\n  - { name: TZ, value: CET }',
      }),
    },
    good: { 'web/deployment.yaml': workload('Deployment', 'web', { container: 'env:\n  - { name: TZ, value: CET }' }) },
    references: ['https://kubernetes.io/docs/tasks/inject-data-application/define-environment-variable-container/'],
  },

  *checkResource(resource) {
    // The containers of a custom resource are no keyed list to Kubernetes.
    if (resource.group === 'argoproj.io') return;
    for (const container of containersOf(resource)) {
      const repeats = [...variablesAt(resource, [...container.path, 'env'])].flatMap(([name, [first, ...others]]) =>
        first ? others.map((second) => ({ name, first, second })) : [],
      );
      yield* repeats.filter((repeat) => !isWrittenOnce(repeat)).map((repeat) => writtenTwice(resource, repeat));
      const reprinted = groupBy(repeats.filter(isWrittenOnce), ({ second }) => locationKey(printerOf(second)));
      for (const [one, ...others] of reprinted.values()) if (one) yield printedTwice(resource, one, others.length);
    }
  },

  *checkChart(chart) {
    const version = parseVersion(chart.version ?? '');
    const known = version && !chart.rendered ? envOfChart(chart.name, version) : undefined;
    if (!known) return;
    const isServerSide = isApp(chart.unit) && hasAppOption(chart.unit, 'ServerSideApply=true');
    for (const [name, variables] of variablesAt(chart, [known.valuesKey])) {
      for (const variable of known.names.includes(name) ? variables : variables.slice(1)) {
        const cause = known.names.includes(name)
          ? `The chart ${chart.name} ${chart.version} sets ${name} itself`
          : `These values set ${name} twice`;
        yield {
          ...consequence(cause, isServerSide, name, known.names.includes(name) && !at(variable.value, 'valueFrom')),
          at: nameOrigin(variable),
          related: [{ at: chart.versionOrigin, message: 'The chart is installed here' }],
          fixes: [removal(chart, variable, `Remove this ${name}, so that the other applies`, !isServerSide)],
        };
      }
    }
  },
};

interface Repeat {
  readonly name: string;
  readonly first: Match;
  readonly second: Match;
}

function isWrittenOnce({ first, second }: Repeat): boolean {
  return locationKey(nameOrigin(first)) === locationKey(nameOrigin(second));
}

function writtenTwice(resource: Resource, { name, first, second }: Repeat): Problem {
  // What the values add is the user's to fix; what the template sets may not be.
  const [mine, other] = nameOrigin(first).via && !nameOrigin(second).via ? [first, second] : [second, first];
  const variables = itemsAt(resource.value, ...first.path.slice(0, -1));
  const isRead = variables
    .slice(Number(first.path.at(-1)), Number(second.path.at(-1)) + 1)
    .some((one) => rawTextAt(one, 'value')?.includes(`$(${name})`));
  const isPatched = !MADE_ANEW.includes(resource.type) && isAppliedClientSide(resource) !== false;
  const why = isRead ? `$(${name}) reads` : 'the second hides';
  const withoutFirst = removal(resource, first, `Remove the first ${name}, which ${why}`, isPatched, isRead);
  // The second is usually the override.
  const overrides = !sameValue(first.value, second.value);
  const withoutSecond = removal(
    resource,
    second,
    `Remove the second ${name}, so that the first applies`,
    isPatched,
    overrides,
  );
  const mixesSources = Boolean(at(first.value, 'valueFrom')) !== Boolean(at(second.value, 'valueFrom'));
  return {
    ...consequenceFor(resource, `This container sets ${name} twice`, name, mixesSources),
    at: nameOrigin(mine),
    related: [{ at: nameOrigin(other), message: `${name} is also set here` }],
    fixes:
      nameOrigin(mine).file === nameOrigin(other).file
        ? [withoutFirst, withoutSecond]
        : [mine === first ? withoutFirst : withoutSecond],
  };
}

/** Removing the one entry would remove both, so there is no fix, and the finding stands in the template. */
function printedTwice(resource: Resource, { name, first, second }: Repeat, others: number): Problem {
  const names = others > 0 ? `${name} and ${others} more` : name;
  const [earlier, later] = [printerOf(first), printerOf(second)];
  return {
    ...consequenceFor(
      resource,
      `${names} reach${others > 0 ? '' : 'es'} this container twice from the same source`,
      name,
      false,
    ),
    at: later,
    related: [
      { at: earlier, message: `${name} is first printed here` },
      { at: nameOrigin(second), message: `${name} is written here` },
    ].filter((related) => locationKey(related.at) !== locationKey(later)),
  };
}

/** The template action that prints a variable's name, or else the name itself. */
function printerOf(variable: Match): Location {
  return nameOrigin(variable).via ?? nameOrigin(variable);
}

function variablesAt({ value }: Subject, path: Path): Map<string, Match[]> {
  const certain = select(value, [...path, '*']).filter(
    (variable) => textAt(variable.value, 'name') !== undefined && !nameOrigin(variable).maybe,
  );
  return groupBy(certain, (variable) => textAt(variable.value, 'name') ?? '');
}

function nameOrigin({ value }: Match): Origin {
  return (at(value, 'name') ?? value).origin;
}

/** The patch of a client-side apply deletes every entry of the name, so pods roll out without the variable. */
function removal(subject: Subject, { path }: Match, title: string, isPatched: boolean, isGuess = false): Fix {
  const note = isPatched ? '; a live workload loses both until a second sync' : '';
  return { title: title + note, safe: false, needsJudgement: isPatched || isGuess, intents: [remove(subject, path)] };
}

function consequenceFor(
  resource: Resource,
  cause: string,
  name: string,
  mixesSources: boolean,
): Pick<Problem, 'severity' | 'message'> {
  const isServerSide = isAppliedServerSide(resource);
  if (!isServerSide && MADE_ANEW.includes(resource.type))
    return { severity: 'info', message: `${cause}. The last one applies, but server-side apply would refuse this.` };
  return consequence(cause, isServerSide, name, mixesSources);
}

function consequence(
  cause: string,
  isServerSide: Truth,
  name: string,
  mixesSources: boolean,
): Pick<Problem, 'severity' | 'message'> {
  if (isServerSide)
    return {
      severity: 'error',
      message: `${cause}, which server-side apply refuses: 'duplicate entries for key [name="${name}"]'. Keep only one.`,
    };
  const harm = mixesSources
    ? 'a later sync fails with "may not be specified when `value` is not empty"'
    : 'a later sync can drop the variable altogether';
  return { severity: 'warning', message: `${cause}. A first install works, but ${harm}. Keep only one.` };
}

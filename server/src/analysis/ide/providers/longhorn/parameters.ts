import {
  type ParameterFacts,
  parameterNamesIn,
  PARAMETERS,
  PARAMETERS_REFERENCE,
} from '../../../../catalog/longhorn-parameters';
import { entryAt, fits } from '../../../../document/access';
import type { Path } from '../../../../document/value';
import { PROVISIONER } from '../../../../semantic/longhorn/classes';
import { isLonghornChart, newestVersion } from '../../../../semantic/longhorn/installation';
import { describeBounds } from '../../../../semantic/longhorn/invalid-value';
import { isLonghornClass, VOLUME } from '../../../../semantic/longhorn/volume-specs';
import { sentences } from '../phrases';
import { code, type CursorContext, type Provider, type Suggestion } from '../provider';

const SECRET_PARAMETERS = ['provisioner', 'node-publish', 'node-stage', 'node-expand'].flatMap((use) =>
  ['name', 'namespace'].map((part) => `csi.storage.k8s.io/${use}-secret-${part}`),
);

/** The parameters of a Longhorn StorageClass. */
export const parameterProvider: Provider = {
  hover(cursor) {
    const name = String(cursor.path[1]);
    const facts = isParameter(cursor) ? PARAMETERS.get(name) : undefined;
    if (!facts) return undefined;
    const note = 'Parameters cannot be changed, and are copied to a volume only when it is made.';
    return {
      title: code(name),
      paragraphs: [facts.meaning, describeParameter(facts), note],
      link: PARAMETERS_REFERENCE,
    };
  },

  complete(cursor, { versions }) {
    if (cursor.resource?.kind === 'StorageClass' && cursor.on === 'value' && fits(cursor.path, 'provisioner'))
      return [{ label: PROVISIONER, detail: "Longhorn's CSI driver." }];
    if (!isParameter(cursor)) return [];
    if (cursor.on === 'value') return valuesOfParameter(PARAMETERS.get(String(cursor.path[1])));
    const names = [...parameterNamesIn(newestVersion(versions)), ...SECRET_PARAMETERS];
    return names
      .filter((name) => !entryAt(cursor.root, 'parameters', name))
      .map((label) => ({
        label,
        detail: PARAMETERS.get(label)?.meaning ?? 'Names the Secret with the passphrase of an encrypted volume.',
        holds: 'scalar',
      }));
  },
};

const isParameter = ({ resource, path }: CursorContext): boolean =>
  resource !== undefined && fits(path, 'parameters.*') && isLonghornClass(resource);

/** The parameter of a class at the cursor, in a StorageClass, a Volume or the chart's values. */
export function parameterOf(cursor: CursorContext): string | undefined {
  const { resource, chart, path } = cursor;
  if (resource?.type === VOLUME) return path[0] === 'spec' ? String(path[1]) : undefined;
  if (resource) return isParameter(cursor) ? String(path[1]) : undefined;
  return path[0] === 'persistence' && chart && isLonghornChart(chart) ? parameterSetBy(path) : undefined;
}

/** The parameter of the chart's class that one of its values sets. */
export function parameterSetBy(path: Path): string | undefined {
  return [...PARAMETERS].find(([, { chartValue }]) => chartValue === path.join('.'))?.[0];
}

function describeParameter(facts: ParameterFacts): string {
  return sentences(
    facts.choices && `Takes ${facts.choices.map(code).join(', ')}.`,
    facts.type === 'bool' && 'Takes `"true"` or `"false"`.',
    facts.type === 'int' && `Takes a whole number in quotes${describeBounds(facts) && `, ${describeBounds(facts)}`}.`,
    facts.default !== undefined && `Default: ${code(facts.default)}.`,
    facts.since && `In Longhorn from ${facts.since}.`,
  );
}

export function valuesOfParameter(facts: ParameterFacts | undefined): Suggestion[] {
  const choices = facts?.choices ?? (facts?.type === 'bool' ? ['true', 'false'] : []);
  return choices.map((label) => ({ label, detail: label === facts?.default ? 'The default.' : undefined }));
}

import type { Resource } from '../../deployment/model';
import { entriesAt, isAbsent, isPresent, keyOriginAt } from '../../document/access';
import { lineAt } from '../../document/lines';
import { groupBy } from '../../util/group-by';
import { externalSecret } from '../examples';
import type { Rule } from '../rule';
import { CRD_REFERENCE, quotedList, refusal, subjectName } from '../support/field-wording';
import { hedged } from './support/target';
import { ownViolations } from './support/unknown-fields';
import { type PlacedViolation, reportOn } from './support/violations';

export const missingField: Rule = {
  id: 'schema/missing-field',
  severity: 'error',
  docs: {
    summary: 'A required field that is left out or has no value.',
    symptoms: ['Required value'],
    why: `The API server refuses the manifest with "Required value". A key with no value counts as left out. Nothing is said
where the server has a default, where a patch or an unknown part of a template may supply the field, or where it is only
misspelt or misplaced, which is \`schema/unknown-field\`. A field that a chart's values leave blank counts only if an
Application is certain to render it with those values. A Pod with no name that nothing deploys is taken for a pod template,
such a Job with \`generateName\` for one that a script completes, and any other such manifest with nothing but a spec for a piece to copy.`,
    bad: { 'shop/db.yaml': externalSecret('db').replace('key: db', 'property: token') },
    good: { 'shop/db.yaml': externalSecret('db') },
    references: [`${CRD_REFERENCE}#validation`],
  },
  *checkResource(checked, context) {
    const report = reportOn(checked, context);
    if (!report) return;
    const { resource } = report;
    for (const violations of byObject(ownViolations(report, (keyword) => keyword === 'required'))) {
      if (isSnippet(resource)) return;
      const [{ path, inVersions, isBlank }] = violations;
      const parent = path.slice(0, -1);
      const names = violations.map((violation) => String(violation.path.at(-1)));
      const needs = `${parent.length > 0 ? subjectName(parent) : resource.kind} needs a value for ${quotedList(names, 'and')}`;
      const at = parent.length > 0 ? keyOriginAt(resource.value, ...path) : resource.origin;
      yield hedged(report.target, {
        at,
        // One blank value is often printed by many lines that read alike.
        cause: isBlank
          ? `${at.file} ${needs} ${lineAt(context.snapshot.text(at.file) ?? '', at.start).trim()}`
          : undefined,
        message: `${needs}, or ${refusal(resource)} ("Required value").${isBlank ? ' With these values the template prints nothing for it.' : ''}`,
        inVersions,
        restsOnAbsence: true,
      });
    }
  },
};

/**
 * Jenkins, Spark and Airflow read a Pod with no name from a file, and fill in the rest. Scripts do so with a Job that
 * has none, and people with a bare spec.
 */
function isSnippet(resource: Resource): boolean {
  const { type, value } = resource;
  const isBare =
    entriesAt(value)
      .map(({ key }) => key)
      .sort()
      .join() === 'apiVersion,kind,spec';
  const isPattern = type === 'Pod' || (type === 'batch/Job' && isPresent(value, 'metadata', 'generateName'));
  return (isBare || (isPattern && isAbsent(value, 'metadata', 'name'))) && resource.tool === undefined;
}

function byObject(violations: readonly PlacedViolation[]): [PlacedViolation, ...PlacedViolation[]][] {
  const groups = groupBy(violations, ({ path, inVersions }) => JSON.stringify([path.slice(0, -1), inVersions]));
  return [...groups.values()] as [PlacedViolation, ...PlacedViolation[]][];
}

import { describe, expect, it } from 'vitest';
import described from '../../../../schemas/argocd-fields.json';
import { argoFieldAt } from '../../../../server/src/catalog/argocd-fields';
import { supportedMinors } from '../../../../server/src/catalog/version';
import { schemaOf } from '../../../../server/src/catalog/schemas';
import { APP, application, applicationSet, catalog, inProject, sourcedFrom } from '../../../rules/argocd/apps/support';
import { completionLabels, hover } from '../../../support/cursor';

const KINDS = ['Application', 'AppProject', 'ApplicationSet'];

/** Selectors are Kubernetes' own, and the rest are rare details that the hover of their parent links to. */
const LEFT_TO_THE_PARENT =
  /[sS]elector\.|matchExpressions\.0\.|(?:pullRequest|scmProvider)\.(?!filters$|values$|template$|requeue)|\.template\.metadata\.|jsonnet\.\w+\.|plugin\.(?:env|parameters|configMapRef)\.|patches\.0\.(?:target\.|options)|jwtTokens\.|signatureKeys\.|sourceIntegrity\./;

function pathsBelow(schema, path) {
  if (schema.items) return pathsBelow(schema.items, [...path, 0]);
  return [...schema.fields].flatMap(([name, field]) => [
    [...path, name],
    ...(name === 'template' && path.length > 1 ? [] : pathsBelow(field, [...path, name])),
  ]);
}

const pathsOf = (kind: string) =>
  supportedMinors('argocd').flatMap((version) => [
    ['spec'],
    ...pathsBelow(schemaOf(catalog, 'argoproj.io/v1alpha1', kind, version).at(['spec']), ['spec']),
  ]);

describe('the meaning of fields', () => {
  it.each(KINDS)('is known for %s in every version', (kind) => {
    const paths = pathsOf(kind);
    const lacking = paths.filter((path) => !argoFieldAt(kind, path)).map((path) => path.join('.'));
    expect(paths.length).toBeGreaterThan(500);
    // syncOptions has a provider of its own.
    expect(
      [...new Set(lacking)].filter((path) => !LEFT_TO_THE_PARENT.test(path) && !path.endsWith('.syncOptions')),
    ).toEqual([]);
  });

  it('is given only for fields that exist', () => {
    const given = new Set(
      KINDS.flatMap((kind) =>
        pathsOf(kind).flatMap((path) => [path, [...path, 0]].map((one) => argoFieldAt(kind, one)?.text)),
      ),
    );
    const stored = Object.values(described).flatMap(({ fields }) =>
      Object.values(fields).map((field) => field.text ?? field),
    );
    expect(stored.filter((text) => !given.has(text))).toEqual([]);
  });
});

describe('a hover', () => {
  it('explains a field and links upstream', () => {
    const markdown = hover({ [APP]: application('web', { spec: 'syncPolicy:\n  automated:\n    self‸Heal: true' }) });
    expect(markdown).toContain('when the cluster drifts');
    expect(markdown).toContain('/user-guide/auto_sync/#automatic-self-healing)');
  });

  it('explains an item by its list', () => {
    expect(hover(sourcedFrom('path: web\nhelm: { valueFiles: [a‸.yaml] }'))).toContain('later ones winning');
  });

  it("explains an Application's field in a set's template, and a nested generator", () => {
    expect(hover(applicationSet({ source: 'helm: { skip‸Crds: true }' }))).toContain('`crds/` folder');
    expect(
      hover(applicationSet({ generators: '- matrix:\n    generators:\n      - merge:\n          merge‸Keys: [a]' })),
    ).toContain('sets are paired');
  });

  it("says nothing of another group's Application", () => {
    expect(
      hover({
        [APP]: application('web').replace('argoproj.io/v1alpha1', 'app.k8s.io/v1').replace('project', 'pro‸ject'),
      }),
    ).toBeUndefined();
  });
});

it('offers the choices that the schema does not list', () => {
  expect(completionLabels(inProject({ more: 'syncWindows:\n  - kind: ‸' }))).toEqual(['allow', 'deny']);
});

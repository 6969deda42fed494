import { KUSTOMIZATION_DOCS } from '../../catalog/tool-files/kustomization';
import { isApp, type UnmatchedName } from '../../deployment/model';
import { isAbsent } from '../../document/access';
import { misspeltName } from '../../semantic/references/similar-names';
import { isTransposition } from '../../util/spelling';
import { judgementFix, rewrite } from '../fix';
import type { Rule } from '../rule';
import { isBuiltAsSeen } from '../support/build-failures';
import { kustomization, kustomized } from './support/examples';

const patching = (name: string): string =>
  `patches:\n  - target: { kind: Deployment, name: ${name} }\n    patch: |\n      - { op: add, path: /spec/replicas, value: 2 }`;

const CLAIMS: Readonly<Record<UnmatchedName['role'], (name: string) => string>> = {
  name: (name) => `This target selects no resource named ${name}, so kustomize skips the patch`,
  kind: (kind) => `This target selects no resource of the kind ${kind}, so kustomize skips the patch`,
  image: (image) => `No container here runs the image ${image}, so kustomize skips this entry`,
  mergeKey: (key) =>
    `This item has no ${key}, so kustomize drops it, and every item of the list that the patch has not named above it`,
};

export const unmatchedName: Rule = {
  id: 'kustomize/unmatched-name',
  severity: 'warning',
  docs: {
    summary: 'A misspelt or missing name in a patch or in `images` matches nothing, so the change is not made.',
    why: `kustomize builds without a word, and the app is Synced without the patch or with the old image.

It is reported where all the resources are known and one has a name, kind or image that is about one typo away. Nothing is said
in a Component, which is written for several builds.

A strategic-merge patch finds a container, variable or volume by its \`name\`, and a mount by its \`mountPath\`. An item without that is
dropped, along with every item of the list that the patch has not named above it.`,
    fix: 'Changes the name to the similar one, which turns the patch or override on.',
    bad: kustomized(patching('wbe')),
    good: kustomization(patching('web')),
    references: [KUSTOMIZATION_DOCS],
  },

  *checkUnit(unit, { snapshot }) {
    if (unit.unmatched.length === 0 || !isBuiltAsSeen(unit)) return;
    // Argo CD adds these to the kustomization itself, so its patches see them.
    if (isApp(unit) && unit.sources.some(({ merged }) => !isAbsent(merged, 'kustomize', 'components'))) return;
    for (const { role, written, at, among } of unit.unmatched) {
      if (role === 'mergeKey') yield { at, message: `${CLAIMS[role](written)}. Add its ${written}.` };
      const meant =
        misspeltName(written, new Map(among.map((name) => [name, name]))) ??
        among.find((name) => /^[a-z]{3}$/.test(name) && isTransposition(written, name));
      if (meant === undefined) continue;
      const text = snapshot.text(at.file)?.slice(at.start, at.end) ?? '';
      const quote = /^["']?/.exec(text)?.[0] ?? '';
      const isLiteral = !at.via && text === quote + written + quote && /^[a-z][\w./-]*$/i.test(meant);
      yield {
        at,
        message: `${CLAIMS[role](written)}. Did you mean ${meant}?`,
        fixes: isLiteral ? [judgementFix(`Change to ${meant}`, rewrite(at, quote + meant + quote))] : [],
      };
    }
  },
};

import { KUSTOMIZATION_DOCS } from '../../catalog/tool-files/kustomization';
import type { Rule } from '../rule';
import { buildFailures } from '../support/build-failures';
import { kustomization, kustomized } from './support/examples';

const tagged = (tag: string): string => `images:\n  - name: registry.example.com/web\n    newTag: ${tag}`;

export const invalidKustomization: Rule = {
  id: 'kustomize/invalid-kustomization',
  severity: 'error',
  docs: {
    summary: 'A kustomization has a field that kustomize does not know, or one of the wrong type.',
    symptoms: [
      'invalid Kustomization: json: unknown field',
      'invalid Kustomization: json: cannot unmarshal',
      'kind should be Kustomization or Component',
      'apiVersion for … should be kustomize.config.k8s.io',
      'kustomization.yaml is empty',
      'must specify one of patch and path',
      "patch and path can't be set at the same time",
      'must specify the target name',
      'a configmap must have a name',
      'invalid literal source',
      'Found multiple kustomization files',
    ],
    why: `The app shows a ComparisonError and cannot sync.

| Mistake | kustomize says |
| --- | --- |
| A misspelt or misplaced field | \`invalid Kustomization: json: unknown field "resource"\` |
| An unquoted number or boolean | \`json: cannot unmarshal number into Go struct field Image.images.newTag of type string\` |
| File names under \`patches\` | \`json: cannot unmarshal string into Go struct field Kustomization.patches of type types.Patch\` |
| Another kind or API version | \`kind should be Kustomization or Component\`, \`apiVersion for Kustomization should be kustomize.config.k8s.io/v1beta1\` |
| No field with a value | \`kustomization.yaml is empty\` |
| A patch with neither \`path\` nor \`patch\`, or both | \`must specify one of patch and path\`, \`patch and path can't be set at the same time\` |
| \`patchesJson6902\` without a name | \`must specify the target name\` |
| A generator or chart without a name | \`a configmap must have a name\`, \`chart name cannot be empty\` |
| Two kustomizations in one folder | \`Found multiple kustomization files\` |
| An \`openapi.version\` other than v1.21.2 | \`the specified OpenAPI version is not built in\` |
| A literal without \`=\` | \`invalid literal source, expected key=value\` |

The case of a key does not matter to kustomize. Nothing is said for an Application that chooses its own \`kustomize.version\`,
of file names under \`patches\` before Argo CD 2.7, or of an empty kustomization before 2.8.`,
    fix: 'Quotes the value or adds `path:`, which is safe, or corrects a misspelling.',
    bad: kustomized(tagged('1.10')),
    good: kustomization(tagged('"1.10"')),
    references: [KUSTOMIZATION_DOCS],
  },

  checkUnit: (unit, { snapshot }) => buildFailures(unit, 'kustomization', snapshot),
};

import { argoDocs } from '../../catalog/argocd-annotations';
import { at } from '../../document/access';
import {
  BUILD_OPTIONS,
  buildOptionsUsedBy,
  ENABLE_HELM,
  hasBuildOption,
  UNRESTRICTED,
} from '../../semantic/argocd/build-options';
import { yaml } from '../examples';
import type { Rule } from '../rule';
import { isBuiltAsSeen } from '../support/build-failures';
import { kustomized } from './support/examples';

const ENDINGS = {
  [ENABLE_HELM]: `("must specify ${ENABLE_HELM}"). Add`,
  [UNRESTRICTED]: '("security; file is not in or below"). Name a folder with a kustomization instead, or add',
};

const settings = (options: string): string => yaml`
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: argocd-cm
    namespace: argocd
    labels:
      app.kubernetes.io/part-of: argocd
  data:
    ${BUILD_OPTIONS}: ${options}
`;

export const missingBuildOption: Rule = {
  id: 'kustomize/missing-build-option',
  severity: 'error',
  docs: {
    summary: `A kustomization needs an option that \`${BUILD_OPTIONS}\` in argocd-cm lacks.`,
    symptoms: ['security; file … is not in or below', 'must specify --enable-helm'],
    why: `The app shows a ComparisonError and cannot sync.

| The kustomization has | It needs | kustomize says |
| --- | --- | --- |
| A file outside its own folder | \`${UNRESTRICTED}\` | \`security; file is not in or below\` |
| \`helmCharts\` | \`${ENABLE_HELM}\` | \`must specify --enable-helm\` |

A folder with a kustomization may be anywhere. The rule needs Argo CD's configuration to be in the repository. It says nothing if
another file, such as Terraform's or an operator's, sets build options with that flag, or if the repository has a config management plugin.
Where nothing in the repository sets the flag, the app counts as not fully rendered.`,
    bad: {
      ...kustomized('configMapGenerator:\n  - name: web\n    files:\n      - ../common/motd.txt'),
      'common/motd.txt': 'Welcome\n',
      'argocd/settings.yaml': settings(ENABLE_HELM),
    },
    good: { 'argocd/settings.yaml': settings(`${ENABLE_HELM} ${UNRESTRICTED}`) },
    references: [argoDocs('user-guide/kustomize/#kustomize-build-optionsparameters')],
  },

  *checkApp(app) {
    for (const { option, at: place, reason } of buildOptionsUsedBy(app)) {
      if (!isBuiltAsSeen(app) || hasBuildOption(app.tree, option) !== false) continue;
      const options = at(app.tree.argoSettings.cm, BUILD_OPTIONS);
      yield {
        at: place,
        message: `Argo CD's kustomize cannot build this, as ${reason} ${ENDINGS[option]} ${option} to ${BUILD_OPTIONS} in argocd-cm.`,
        related: options ? [{ at: options.origin, message: 'The options are set here' }] : [],
        restsOnAbsence: true,
      };
    }
  },
};

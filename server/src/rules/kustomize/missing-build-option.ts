import { argoDocs } from '../../catalog/argocd-annotations';
import { isKustomizationFile, isRemote, kustomizationIn, pathsNamedBy } from '../../deployment/kustomize/kustomization';
import type { App } from '../../deployment/model';
import { at, itemsAt, keyOriginAt, textAt } from '../../document/access';
import { BUILD_OPTIONS, lacksBuildOption } from '../../semantic/argocd/build-options';
import { folderOf, isInside } from '../../workspace/paths';
import { yaml } from '../examples';
import type { Problem, Rule } from '../rule';
import { isBuiltAsSeen } from '../support/build-failures';
import { kustomized } from './support/examples';

const UNRESTRICTED = '--load-restrictor LoadRestrictionsNone';
const ENABLE_HELM = '--enable-helm';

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
another file, such as Terraform's or an operator's, sets build options with that flag, or if the repository has a config management plugin.`,
    bad: {
      ...kustomized('configMapGenerator:\n  - name: web\n    files:\n      - ../common/motd.txt'),
      'common/motd.txt': 'Welcome\n',
      'argocd/settings.yaml': settings(ENABLE_HELM),
    },
    good: { 'argocd/settings.yaml': settings(`${ENABLE_HELM} ${UNRESTRICTED}`) },
    references: [argoDocs('user-guide/kustomize/#kustomize-build-optionsparameters')],
  },

  *checkApp(app, { snapshot }) {
    const isDefault = ({ tool, merged }: App['sources'][number]): boolean =>
      tool === 'kustomize' && !at(merged, 'kustomize', 'version') && !at(merged, 'plugin');
    if (!app.sources.some(isDefault) || !isBuiltAsSeen(app)) return;
    for (const file of [...app.files].filter(isKustomizationFile)) {
      const kustomization = kustomizationIn(snapshot, folderOf(file));
      if (!kustomization) continue;
      const { folder, value } = kustomization;
      if (itemsAt(value, 'helmCharts').length > 0 && lacksBuildOption(app.tree, 'enable-helm'))
        yield problem(
          app,
          keyOriginAt(value, 'helmCharts'),
          `it has helmCharts ("must specify ${ENABLE_HELM}"). Add ${ENABLE_HELM}`,
        );
      for (const { path, value: reference } of pathsNamedBy(snapshot, kustomization)) {
        if (
          isInside(path, folder) ||
          isRemote(textAt(reference) ?? '') ||
          snapshot.kindOf(path) !== 'file' ||
          !lacksBuildOption(app.tree, 'LoadRestrictionsNone')
        )
          continue;
        const reason = `${path} is outside its folder ("security; file is not in or below")`;
        yield problem(
          app,
          reference.origin,
          `${reason}. Name a folder with a kustomization instead, or add ${UNRESTRICTED}`,
        );
      }
    }
  },
};

function problem({ tree }: App, place: Problem['at'], text: string): Problem {
  const options = at(tree.argoSettings.cm, BUILD_OPTIONS);
  return {
    at: place,
    message: `Argo CD's kustomize cannot build this, as ${text} to ${BUILD_OPTIONS} in argocd-cm.`,
    related: options ? [{ at: options.origin, message: 'The options are set here' }] : [],
    restsOnAbsence: true,
  };
}

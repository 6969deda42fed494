import { argoDocs } from '../../../catalog/argocd-annotations';
import { isBuiltInGroup } from '../../../deployment/kinds';
import type { Resource } from '../../../deployment/model';
import { rawTextAt, walk } from '../../../document/access';
import type { Path } from '../../../document/value';
import { filesWithBraces } from '../../../semantic/argocd/source-blocks';
import { application, workload } from '../../examples';
import type { Rule } from '../../rule';
import { WEB } from '../support/examples/apps';

const HELM_ACTION = /\{\{-?[^{}]{0,200}?(?:(?<![\w)])\.(?:Values|Release|Chart|Capabilities)\.|\binclude ")/;

/** Text under these keys is often a template for some program in the cluster. */
const PASSED_ON = /^(?:data|stringData|annotations|command|args|env|helm|plugin|patches|versions)$/;

export const helmSyntaxOutsideChart: Rule = {
  id: 'argocd/helm-syntax-outside-chart',
  severity: 'warning',
  docs: {
    summary: 'A file that Argo CD deploys without Helm holds a Helm expression.',
    why: `Nothing evaluates it, so the braces reach the cluster as text. It is usually left from a move out of a chart. Kubernetes' own kinds,
Applications and Longhorn's kinds are checked, leaving out data, annotations, commands, environment and Helm values, which may hold
templates for other programs. An expression that makes the file invalid YAML is \`yaml/syntax\`.`,
    bad: {
      'apps/web.yaml': application('web'),
      'web/web.yaml': workload('Deployment', 'web', { pod: 'serviceAccountName: "{{ .Release.Name }}"' }),
    },
    good: WEB,
    references: [argoDocs('user-guide/tool_detection/')],
  },

  *checkResource(resource) {
    const { tool, template, file, value } = resource;
    if ((tool !== 'directory' && tool !== 'kustomize') || template !== undefined || !isChecked(resource)) return;
    if (!resource.owner || resource.chart || !filesWithBraces(resource.owner).has(file)) return;
    for (const match of walk(value)) {
      if (!HELM_ACTION.test(rawTextAt(match.value) ?? '') || isPassedOn(match.path)) continue;
      yield {
        at: match.value.origin,
        message: `${tool === 'kustomize' ? 'Kustomize' : 'A plain directory'} deploys this file, not Helm, so the expression reaches the cluster as text. Write the value out, or move the file into a chart.`,
        cause: file,
      };
    }
  },
};

function isChecked({ group, kind }: Resource): boolean {
  return (
    isBuiltInGroup(group) ||
    group === 'longhorn.io' ||
    (group === 'argoproj.io' && ['Application', 'AppProject'].includes(kind))
  );
}

function isPassedOn(path: Path): boolean {
  return path.some((step) => PASSED_ON.test(String(step)));
}

import { argoDocs } from '../../../catalog/argocd-annotations';
import { isBuiltInGroup } from '../../../deployment/kinds';
import type { Resource } from '../../../deployment/model';
import { timingOf } from '../../../deployment/sync/order';
import { rawTextAt } from '../../../document/access';
import type { Origin } from '../../../document/origin';
import type { Path } from '../../../document/value';
import { isRendered } from '../../../semantic/certainty';
import { unsettledIn } from '../../../semantic/unsettled';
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
    summary: 'A Helm expression stands where Helm does not evaluate it: outside a chart, or in values.',
    why: `Nothing evaluates it, so the braces reach the cluster as text. In a plain directory or a kustomization it is usually left
from a move out of a chart. In a chart's values it works only where the chart passes the value through \`tpl\`. Kubernetes' own kinds,
Applications and the kinds of Longhorn, Gateway API and cert-manager are checked, leaving out data, annotations, commands, environment and Helm values, which may hold
templates for other programs. An expression that makes the file invalid YAML is \`yaml/syntax\`.`,
    bad: {
      'apps/web.yaml': application('web'),
      'web/web.yaml': workload('Deployment', 'web', { pod: 'serviceAccountName: "{{ .Release.Name }}"' }),
    },
    good: WEB,
    references: [argoDocs('user-guide/tool_detection/')],
  },

  *checkResource(resource) {
    if (!isChecked(resource)) return;
    for (const { path, value } of unsettledIn(resource)) {
      if (!HELM_ACTION.test(rawTextAt(value) ?? '') || isPassedOn(path)) continue;
      if (!resource.owner || timingOf(resource)?.phases.length === 0) return;
      const message = resource.chart ? inValues(resource, value.origin) : inFile(resource);
      if (message) yield { at: value.origin, message, cause: value.origin.file };
    }
  },
};

function inFile({ tool, template, file, unit }: Resource): string | undefined {
  if ((tool !== 'directory' && tool !== 'kustomize') || template !== undefined) return undefined;
  if (!unit.tree.model.snapshot.text(file)?.includes('{{')) return undefined;
  return `${tool === 'kustomize' ? 'Kustomize' : 'A plain directory'} deploys this file, not Helm, so the expression reaches the cluster as text. Write the value out, or move the file into a chart.`;
}

/** Braces that a template writes itself were escaped on purpose. */
function inValues(resource: Resource, { file, via, maybe }: Origin): string | undefined {
  if (!via || maybe || file === via.file || !isRendered(resource)) return undefined;
  return 'Helm does not evaluate values, and the chart prints this one without tpl, so the expression reaches the cluster as text. Write the value out.';
}

function isChecked({ group, kind }: Resource): boolean {
  return (
    isBuiltInGroup(group) ||
    ['longhorn.io', 'gateway.networking.k8s.io', 'cert-manager.io'].includes(group) ||
    (group === 'argoproj.io' && ['Application', 'AppProject'].includes(kind))
  );
}

function isPassedOn(path: Path): boolean {
  return path.slice(0, -1).some((step) => PASSED_ON.test(String(step)));
}

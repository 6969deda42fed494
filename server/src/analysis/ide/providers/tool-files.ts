import { CHART_DOCS, CHART_SHAPE } from '../../../catalog/tool-files/chart-file';
import { KUSTOMIZATION_DOCS, KUSTOMIZATION_SHAPE } from '../../../catalog/tool-files/kustomization';
import { fieldNameIn, type Shape, SHAPE_NAMES, shapeAt } from '../../../catalog/tool-files/shape';
import { CHART_FILE } from '../../../deployment/helm/chart';
import { isKustomizationFile } from '../../../deployment/kustomize/kustomization';
import { entriesAt } from '../../../document/access';
import { nameOf } from '../../../workspace/paths';
import { code, type Provider, type Suggestion } from './provider';

/** A file that a tool reads for itself, and that is no manifest. */
export function toolFileAt(file: string | undefined): { shape: Shape; link: string } | undefined {
  if (file !== undefined && isKustomizationFile(file)) return { shape: KUSTOMIZATION_SHAPE, link: KUSTOMIZATION_DOCS };
  return file !== undefined && nameOf(file) === CHART_FILE ? { shape: CHART_SHAPE, link: CHART_DOCS } : undefined;
}

/** The fields of kustomization.yaml and Chart.yaml. */
export const toolFileProvider: Provider = {
  hover({ toolFile, path }) {
    const tool = toolFileAt(toolFile);
    const field = path.slice(0, path.findLastIndex((step) => typeof step === 'string') + 1);
    const shape = tool && shapeAt(tool.shape, field);
    if (!shape?.meaning) return undefined;
    const choices = shape.choices ?? shape.members?.choices;
    const facts = choices ? `Choices: ${choices.map(code).join(', ')}.` : `Takes ${SHAPE_NAMES[shape.type]}.`;
    return { title: code(String(field.at(-1))), paragraphs: [shape.meaning, facts], link: tool?.link };
  },

  complete({ toolFile, root, path, on }) {
    const tool = toolFileAt(toolFile);
    const shape = tool && shapeAt(tool.shape, on === 'key' ? path.slice(0, -1) : path);
    if (!shape) return [];
    if (on === 'value') {
      const labels = shape.type === 'bool' ? ['true', 'false'] : (shape.choices ?? []);
      return labels.map((label) => ({ label, unquoted: shape.type === 'bool' }));
    }
    const taken = entriesAt(root, ...path.slice(0, -1)).map(({ key }) => fieldNameIn(shape, key));
    return Object.entries(shape.fields ?? {})
      .filter(([name, field]) => !taken.includes(name) && !field.isDeprecated)
      .map(([label, { type, meaning }]): Suggestion => ({
        label,
        detail: meaning || undefined,
        holds: type === 'map' || type === 'list' ? type : 'scalar',
      }));
  },
};

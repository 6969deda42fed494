import { application, yaml } from '../../examples';
import type { Example } from '../../rule';

export const CHART = 'apiVersion: v2\nname: web\nversion: 1.0.0\n';

export function configPrinting(expression: string): Example {
  const template = yaml`
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: web
    data:
      colour: {{ ${expression} }}
  `;
  return { 'web/templates/config.yaml': template };
}

/** The app `web`, whose chart prints one value. */
export const WEB_CHART: Example = {
  'apps/web.yaml': application('web'),
  'web/Chart.yaml': CHART,
  'web/values.yaml': 'theme:\n  colour: blue\n',
  ...configPrinting('.Values.theme.colour'),
};

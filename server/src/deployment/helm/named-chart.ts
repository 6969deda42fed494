import { spellingAt, textAt } from '../../document/access';
import { NOWHERE } from '../../document/origin';
import type { Value } from '../../document/value';
import type { Snapshot } from '../../workspace/snapshot';
import { type ChartInstall, Rendered } from '../rendered';
import { helmInUse } from '../versions/helm';
import { kubeVersionOf } from '../versions/stated';
import { findPulledChart } from './chart';
import { type HelmRequest, renderChart } from './render';

/** A chart as an Application or a kustomization asks for it. */
export interface ChartRequest extends Omit<HelmRequest, 'chart' | 'kubeVersion' | 'helm'> {
  /** Where it lies, if it is in a repository or has been downloaded. */
  readonly folder?: string;
  readonly name?: Value;
  readonly version?: Value;
  readonly repository?: string;
  readonly kubeVersion?: string;
  readonly home?: ChartInstall['home'];
}

/** Renders a chart if it is here or has been pulled. Otherwise only the installation, with its values, is known. */
export function renderNamedChart(
  snapshot: Snapshot,
  { folder, name, version, repository, home, ...request }: ChartRequest,
): Rendered {
  const rendered = new Rendered();
  const [chartName, chartVersion] = [textAt(name), spellingAt(version)];
  const chart =
    folder ?? (chartName === undefined ? undefined : findPulledChart(snapshot, chartName, chartVersion)?.folder);
  const named = name && { repository, origin: name.origin, versionOrigin: (version ?? name).origin };
  if (chart === undefined) {
    const { releaseName, namespace, values, skipsCrds } = request;
    const place = named ?? { repository, origin: NOWHERE, versionOrigin: NOWHERE };
    if (chartName)
      rendered.charts.push({
        name: chartName,
        version: chartVersion,
        ...place,
        releaseName,
        namespace,
        values: values.read,
        given: values.read,
        valuesKey: values.contentKey,
        rendered: false,
        skipsCrds,
        home,
      });
    return rendered.noteGap(
      'remote-chart',
      `the chart ${chartName ?? '(unknown)'}${chartVersion ? ` ${chartVersion}` : ''} is not in this repository`,
      named?.origin,
    );
  }
  const kubeVersion = request.kubeVersion ?? kubeVersionOf(snapshot, undefined);
  return renderChart(snapshot, { ...request, chart, kubeVersion, helm: helmInUse(snapshot) }, { ...named, home });
}

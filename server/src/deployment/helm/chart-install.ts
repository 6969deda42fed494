import { at, spellingAt, textAt } from '../../document/access';
import { fileStart } from '../../document/origin';
import { joinPath } from '../../workspace/paths';
import type { ChartInstall } from '../rendered';
import { CHART_FILE } from './chart';
import type { Installation } from './installation';

/** What rules see of a chart or dependency that is installed. */
export function chartInstallOf(
  { chart, name, key, declaration, locked, values, given }: Installation,
  { releaseName, namespace, skipsCrds }: Pick<ChartInstall, 'releaseName' | 'namespace' | 'skipsCrds'>,
  parent: ChartInstall | undefined,
): ChartInstall {
  const named = declaration ?? chart?.metadata;
  const origin = at(named, 'name')?.origin ?? fileStart(joinPath(chart?.folder ?? '', CHART_FILE));
  const versioned = chart?.metadata ?? declaration;
  return {
    name,
    version: spellingAt(chart ? undefined : locked) ?? spellingAt(versioned, 'version'),
    appVersion: spellingAt(chart?.metadata, 'appVersion'),
    repository: textAt(declaration, 'repository'),
    releaseName,
    namespace,
    origin,
    versionOrigin: at(named, 'version')?.origin ?? origin,
    values: () => (chart ? values : given),
    given: () => given,
    folder: parent ? undefined : chart?.folder,
    rendered: chart !== undefined,
    skipsCrds,
    parent: parent && { chart: parent, key },
  };
}

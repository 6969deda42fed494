import { groupBy, lazy, oncePer } from '../../deployment/lazy';
import type { Resource } from '../../deployment/model';
import type { TextEdit } from '../../document/edit/text-edit';
import { locationKey } from '../../document/origin';
import { sameValue } from '../../document/value';
import type { Analysis } from '../analysis';
import { withEdits } from './trial';

// A fix is planned for one resource, but the file that it edits may serve other overlays and apps too.

/** Each costs a rendering while someone waits for the light bulb. */
const MAX_INSTALLS_TRIED = 20;

const renderedByFile = oncePer((analysis: Analysis) =>
  groupBy(
    analysis
      .units()
      .flatMap(({ resources }) => resources.filter(({ tool }) => tool === 'kustomize' || tool === 'helm')),
    ({ file, tool }) => `${tool} ${file}`,
  ),
);

function renderedFrom(analysis: Analysis, tool: 'kustomize' | 'helm', files: Iterable<string>): Resource[] {
  return [...new Set(files)].flatMap((file) => renderedByFile(analysis).get(`${tool} ${file}`) ?? []);
}

/** Whether an overlay's JSON patch needs what the edits take away, or a template fails with another app's values. */
export function breaksAnotherUse(analysis: Analysis, edits: readonly TextEdit[]): boolean {
  const trial = lazy(() => withEdits(analysis.snapshot, edits));
  const files = edits.map(({ file }) => file);
  const losesPatch = (resource: Resource): boolean => !resource.maybe && resource.reread(trial())?.maybe === true;
  const failsToRender = ([resource]: readonly Resource[]): boolean =>
    (resource?.reread(trial())?.unit.problems.length ?? Infinity) > (resource?.unit.problems.length ?? 0);
  const installs = [...groupBy(renderedFrom(analysis, 'helm', files), ({ unit }) => unit).values()];
  return (
    renderedFrom(analysis, 'kustomize', files).some(losesPatch) ||
    (!renderAlike(installs) && installs.slice(0, MAX_INSTALLS_TRIED).some(failsToRender))
  );
}

/** If so, the fix's own trial speaks for all of them. */
function renderAlike([first = [], ...others]: readonly (readonly Resource[])[]): boolean {
  return others.every(
    (other) => other.length === first.length && first.every(({ value }, at) => sameValue(value, other[at]?.value)),
  );
}

/** How many syntax errors and repeated keys there are anywhere, and how many manifests in some files a patch does not fit. */
export function damageIn(analysis: Analysis, files: Iterable<string>): number {
  const problems = analysis
    .units()
    .flatMap((unit) => [...unit.problems.map(({ at }) => at), ...unit.repeatedKeys.map(({ last }) => last)]);
  return (
    new Set(problems.map(locationKey)).size +
    renderedFrom(analysis, 'kustomize', files).filter(({ maybe }) => maybe).length
  );
}

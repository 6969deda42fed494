import { ANYTHING, deprecated, flag, listOf, mapOf, struct, structs, text } from './shape';

export const CHART_DOCS = 'https://helm.sh/docs/topics/charts/#the-chartyaml-file';

export const CHART_SHAPE = struct('', {
  apiVersion: text('The format of the chart. With `v2`, dependencies are listed in this file.', ['v2', 'v1']),
  name: text("The chart's name, which templates read as `.Chart.Name`. Required."),
  version: text("The chart's own version, such as `1.0.0`. Required, although Argo CD ignores it for a chart in Git."),
  appVersion: text(
    'The version of what the chart installs, often the default image tag. Quote it: `1.10` is read as `1.1`.',
  ),
  type: text('A `library` only lends its named templates to other charts, and cannot be rendered alone.', [
    'application',
    'library',
  ]),
  kubeVersion: text('The range of Kubernetes versions on which Helm renders the chart, such as `>=1.29.0-0`.'),
  dependencies: structs('Charts that are rendered with this one. Argo CD downloads those that are not in `charts/`.', {
    name: text('The name of the chart. Its values go below this key, unless it has an `alias`.'),
    version: text('A version or a range. A `Chart.lock` beside this file must be updated with it.'),
    repository: text(
      'An `https://` or `oci://` address, or `file://` and a relative path. Without one, the chart must be in `charts/`.',
    ),
    alias: text('Another name for it, and the key of its values. Needed to use one chart twice.'),
    condition: text(
      'The path of a boolean value that turns it on or off, such as `redis.enabled`. If there is no such value, it is on.',
    ),
    tags: listOf('Names under `tags` in the values that turn it on or off. A `condition` wins over them.'),
    'import-values': listOf(
      "Its values to copy into this chart's: a name under its `exports`, or a `child` and a `parent` path.",
      ANYTHING,
    ),
    enabled: deprecated(flag('Helm overwrites this, so it turns nothing off. Use `condition`.')),
  }),
  description: text('One sentence about the chart.'),
  keywords: listOf('Words by which a search finds the chart.'),
  home: text("The address of the project's site."),
  icon: text('The address of an SVG or PNG image.'),
  sources: listOf('The addresses of the source code.'),
  maintainers: structs('Who looks after the chart.', {
    name: text("The maintainer's name."),
    email: text("The maintainer's email address."),
    url: text("The maintainer's site."),
  }),
  annotations: mapOf('Free text for other tools, which templates read as `.Chart.Annotations`.'),
  deprecated: flag('Makes Helm print a warning. The chart is still rendered.'),
  condition: deprecated(text('Has no effect here. It belongs in an entry of `dependencies`.')),
  tags: deprecated(text('Has no effect here. It belongs in an entry of `dependencies`.')),
});

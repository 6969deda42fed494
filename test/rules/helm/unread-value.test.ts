import { appWith, configMap, web } from '../../support/builds/helm';
import { application, chart, EXAMPLE_REPOSITORY } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const VALUES = 'replicas: 1\ntheme:\n  colour: blue\n';
const giving = (given: string, action = '{{ .Values.theme.colour }}', options = {}) =>
  web(configMap(action), { values: VALUES, given, ...options });
const helper = (body: string) => ({ more: { 'web/templates/_a.tpl': `{{ define "a" }}${body}{{ end }}` } });

const CACHE = chart('web/charts/cache', { 'a.yaml': '# {{ .Values.memory }}' }, 'memory: 1\n');
const umbrella = (values: string, entry = '', more = CACHE) =>
  web(configMap('blue'), { values, metadata: `dependencies:\n  - { name: cache, version: 0.1.0, ${entry} }\n`, more });
const REMOTE = 'repository: "https://charts.example.com"';

/** A chart that passes each app's values on, and itself reads `paused` among them. */
const passingOn = (values: string) => ({
  ...chart('web', { 'config.yaml': configMap('blue') }),
  ...chart(
    'root',
    {
      'apps.yaml': `{{ range .Values.apps }}\n# {{ .values.paused }}\n${appWith('valuesObject:\n  {{- toYaml .values | nindent 8 }}')['apps/web.yaml']}{{ end }}`,
    },
    `apps:\n  - values:\n      ${values}\n`,
  ),
});

/** A chart that hands all its values to two others. */
const toAll = (values: string, printed = '{{- toYaml .Values | nindent 8 }}') => ({
  ...chart('web', { 'config.yaml': configMap('{{ .Values.domain }}') }),
  ...chart('jobs', {}),
  ...chart(
    'root',
    Object.fromEntries(
      ['web', 'jobs'].map((name) => [
        `${name}.yaml`,
        application(name, {
          source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: ${name}\nhelm:\n  values: |\n    ${printed}`,
        }),
      ]),
    ),
    values,
  ),
});

testRule('helm/unread-value', {
  hits: [
    {
      name: 'a misspelt key',
      files: giving('theme:\n  «color»: red # warm\n'),
      severity: 'warning',
      fixes: [{ title: /^Rename to colour/, safe: false, has: { 'web/prod.yaml': 'colour: red' } }],
    },
    {
      name: 'a key one level too high',
      files: giving('«colour»: red\n'),
      fixes: [{ title: /^Move it to theme.colour/, has: { 'web/prod.yaml': 'theme:\n  colour: red' } }],
    },
    {
      name: 'a key one level too low',
      files: giving('theme:\n  colour: red\n  «replicas»: 2\n'),
      message: 'Did you mean replicas?',
    },
    {
      name: 'a dotted key in inline values',
      files: { ...giving(''), ...appWith('values: |\n  «theme.colour»: red') },
      fixes: [{ title: /^Move it to theme.colour/, lacks: { 'apps/web.yaml': 'theme.colour' } }],
    },
    {
      name: 'a parameter',
      files: { ...giving(''), ...appWith('parameters:\n  - { name: «theme.color», value: red }') },
    },
    {
      name: 'two keys in the wrong order',
      files: giving('worker: { «resources»: { cpu: 2 } }', '{{ .Values.resources | toJson | quote }}', {
        values: 'worker: { name: a }\nresources: { worker: { cpu: 1 } }\n',
      }),
      message: 'Did you mean resources.worker?',
    },
    {
      name: 'a key that is short for two others',
      files: giving('«securityContext»: { runAsUser: 1 }', 'a', {
        values: 'podSecurityContext: {}\ncontainerSecurityContext: {}\n',
      }),
      message: /has no effect\.$/,
      fixes: [],
    },
    { name: 'a key that is like none', files: giving('«legacy»:\n  mode: fast\n'), fixes: [] },
    {
      name: 'a key beside those that a helper reads',
      files: giving('db: { host: a, «hots»: b }', '{{ include "a" (dict "db" .Values.db) }}', helper('{{ .db.host }}')),
    },
    {
      name: 'a key below a computed one',
      files: giving('db: { a: { port: 1, «prot»: 1 } }', '{{ (index .Values.db .Release.Name | default dict).port }}'),
    },
    {
      name: "a misspelt key in an umbrella's section",
      files: umbrella('cache:\n  «memry»: 2\n'),
      message: 'The chart cache never reads cache.memry',
    },
    {
      name: "a key outside its dependency's section",
      files: umbrella('«memory»: 2\n'),
      fixes: [{ title: /^Move it to cache.memory/ }],
    },
    {
      name: 'the name of a dependency that has an alias',
      files: umbrella('«cache»:\n  memory: 2\n', 'alias: store'),
      message: 'alias store',
    },
    { name: 'a switch that no condition names', files: umbrella('cache:\n  «enabled»: false\n') },
    { name: 'a misspelt dependency that is not downloaded', files: umbrella('«cach»:\n  memory: 2\n', REMOTE, {}) },
    {
      name: 'a key of a chart that copies its values',
      files: giving(
        '«them»: { colour: red }',
        '{{ $v := deepCopy .Values }}{{ $_ := set . "Values" (merge $v (dict)) }}{{ .Values.theme.colour }}',
      ),
    },
    { name: 'a misspelt key that goes to every app', files: toAll('«domian»: example.com\n') },
    { name: 'a block that each Application writes for itself', files: toAll('', '«site»:\n      region: west') },
    {
      name: 'a misspelt key that each Application fills from one value',
      files: {
        ...toAll('base: a\n', 'domian: {{ .Values.base }}'),
        'root/templates/web.yaml': toAll('', '«domian»: {{ .Values.base }}')['root/templates/web.yaml'],
      },
    },
    {
      name: 'a key that another Application writes with an equal text',
      files: {
        ...toAll('', 'domain: example.com'),
        'root/templates/jobs.yaml': toAll('', '«domain»: example.com')['root/templates/jobs.yaml'],
      },
    },
    { name: 'a key that a parent chart only passes on', files: passingOn('«size»: 2') },
    {
      name: "a key of a chart whose documentation has a template's text",
      files: giving('«size»: 2', '{{ .Files.Get "a" }}', { more: { 'web/Guide.md': '{{ toYaml .Values }}' } }),
    },
  ],
  misses: [
    { name: 'a common setting that no app reads today', files: toAll('region: west\n') },
    {
      name: 'a common block that each Application puts under a key',
      files: toAll('site: { region: west }\n', 'site:\n      {{- toYaml .Values.site | nindent 10 }}'),
    },
    {
      name: 'a key that each Application fills from one value',
      files: toAll('base: a\n', 'domain: {{ .Values.base }}'),
    },
    { name: 'a variable of the build that goes to each chart', files: toAll('', 'domain: $ARGOCD_APP_NAME') },
    { name: 'a common key that is like another', files: toAll('domain: a\ndomains: b\n') },
    { name: 'a key that a parent chart passes on and reads', files: passingOn('paused: true') },
    { name: "SOPS's own block", files: giving('sops: { version: 3.9.0 }') },
    { name: 'a key that only the defaults have', files: giving('replicas: 2') },
    {
      name: 'a key that only the schema has',
      files: giving('size: 2', undefined, { more: { 'web/values.schema.json': '{ "properties": { "size": {} } }' } }),
    },
    {
      name: 'a key read under a condition that does not hold',
      files: giving('size: 2', 'a{{ if false }}{{ .Values.size }}{{ end }}'),
    },
    {
      name: 'a key read through with and a variable',
      files: giving('db: { host: a }', '{{ with $.Values }}{{ $d := .db }}{{ $d.host }}{{ end }}'),
    },
    {
      name: 'keys read by functions',
      files: giving(
        'a: { b: 1, c: 2, d: 3 }',
        '{{ dig "a" "b" 0 .Values.AsMap }}{{ get .Values.a "c" }}{{ hasKey .Values.a "d" }}',
      ),
    },
    {
      name: 'what is printed whole',
      files: giving('theme: { extra: { a: 1 } }', '{{ toJson (omit .Values.theme "a") | quote }}'),
    },
    { name: 'what is iterated', files: giving('hosts: { a: { b: 1 } }', 'a{{ range .Values.hosts }}{{ end }}') },
    {
      name: 'what is merged into something printed',
      files: giving('a: { b: 1 }', '{{ $d := dict }}{{ $_ := merge $d .Values.a }}{{ toJson $d | quote }}'),
    },
    {
      name: 'what is stored by a helper',
      files: giving(
        'a: { b: 1 }',
        '{{ $d := dict }}{{ include "a" (list $d $) }}{{ toJson $d | quote }}',
        helper('{{ $_ := set (first .) "a" (index . 1).Values.a }}'),
      ),
    },
    {
      name: 'what a later turn of a loop prints',
      files: giving('a: { b: 1 }', 'a{{ $x := "" }}{{ range until 2 }}{{ $x }}{{ $x = $.Values.a }}{{ end }}'),
    },
    {
      name: 'what a helper with a computed name reads',
      files: giving('db: { host: a }', '{{ include (printf "%s" "a") .Values.db }}', helper('{{ .host }}')),
    },
    {
      name: 'what a value reads through tpl',
      files: giving('domain: a\ntheme: { colour: "{{ .Values.domain }}" }', '{{ tpl .Values.theme.colour . }}'),
    },
    {
      name: 'what a file reads through tpl',
      files: giving('domain: a', '{{ tpl (.Files.Get "a.txt") . }}', { more: { 'web/a.txt': '{{ .Values.domain }}' } }),
    },
    {
      name: 'a key that makes a condition hold',
      files: giving('tls: { enabled: true }', 'a{{ if .Values.tls }}b{{ end }}'),
    },
    {
      name: 'global, an anchor and empty keys',
      files: giving('global: { a: 1 }\nshared: &c red\ntheme: { colour: *c }\nold: {}\nolder:'),
    },
    { name: "a chart's own unused default", files: umbrella('unused: 1\n') },
    {
      name: 'a condition and a tag',
      files: umbrella('cache: { enabled: true }\ntags: { data: true }', 'condition: cache.enabled, tags: [data]'),
    },
    { name: 'the section of a dependency that is not downloaded', files: umbrella('cache:\n  memry: 2\n', REMOTE, {}) },
    {
      name: 'values that a helper which is not downloaded may read',
      files: giving('size: 2', '{{ include "cache.all" . }}', {
        metadata: `dependencies: [{ name: cache, version: 1.0.0, ${REMOTE} }]`,
      }),
    },
    {
      name: 'a file that another chart reads too',
      files: {
        ...giving('memory: 2'),
        ...chart('cache', {}, 'memory: 1'),
        'apps/cache.yaml': application('cache', {
          source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: cache\nhelm: { valueFiles: [../web/prod.yaml] }`,
        }),
      },
    },
  ],
});

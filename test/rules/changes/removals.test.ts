import { application, chart, EXAMPLE_REPOSITORY, versions, yaml } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import {
  applicationOf,
  change,
  claim,
  configMap,
  FINALIZER,
  listSet,
  longhornObject,
  markName,
  pruningApplication,
  database,
  storageClass,
  syncOptions,
} from './manifests';

const other = { 'media/other.yaml': configMap('other') };
const media = (app = pruningApplication('media')) => ({ 'apps/media.yaml': markName(app), ...other });
const quietMedia = { 'apps/media.yaml': pruningApplication('media'), ...other };
const photos = { 'media/photos.yaml': claim('photos') };
const claimChart = (values) =>
  chart(
    'media',
    { 'claim.yaml': `{{- if .Values.persist }}\n${claim('photos')}{{- end }}\n`, 'c.yaml': configMap('c') },
    values,
  );

testRule('argocd/removal-deletes-data', {
  hits: [
    {
      name: 'a deleted file, at its app',
      ...change(media(), photos, {}),
      severity: 'warning',
      message: /PersistentVolumeClaim photos is removed, so the next sync of the app media deletes it/,
    },
    {
      name: 'a renamed claim',
      ...change(quietMedia, photos, { 'media/photos.yaml': claim('«films»') }),
      message: 'is renamed to films',
    },
    {
      name: 'a document cut from a file that stays',
      ...change(quietMedia, photos, { 'media/photos.yaml': `«»${configMap('c')}` }),
    },
    {
      name: 'another destination namespace',
      ...change(
        { ...other, 'media/photos.yaml': claim('«photos»') },
        { 'apps/media.yaml': pruningApplication('media') },
        { 'apps/media.yaml': pruningApplication('media').replace('namespace: media', 'namespace: films') },
      ),
      message: 'moves to the namespace films',
    },
    {
      name: 'a Longhorn Volume',
      ...change(media(), { 'media/v.yaml': longhornObject('Volume', 'films', 'spec: {}') }, {}),
      message: 'deletes it and its data.',
    },
    {
      name: 'the Namespace of a claim that stays',
      ...change(
        { ...media(), ...photos },
        { 'media/ns.yaml': configMap('media').replace('ConfigMap', 'Namespace') },
        {},
      ),
      message: 'with PersistentVolumeClaim photos',
    },
    {
      name: 'a database',
      ...change(
        media(),
        { 'media/pg.yaml': 'apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: { name: pg }\n' },
        {},
      ),
      message: 'deletes it and its database.',
    },
    {
      name: 'a StatefulSet that deletes its claims',
      ...change(media(), { 'media/db.yaml': database('whenDeleted: Delete') }, {}),
      message: 'deletes it and its claims.',
    },
    {
      name: 'the Namespace of a StatefulSet with claims',
      ...change(
        { ...media(), 'media/db.yaml': database('') },
        { 'media/ns.yaml': configMap('media').replace('ConfigMap', 'Namespace') },
        {},
      ),
      message: 'with StatefulSet db',
    },
    {
      name: "a chart's value that turns a claim off",
      ...change(
        { 'apps/media.yaml': markName(pruningApplication('media')) },
        claimChart('persist: true'),
        claimChart('persist: false'),
      ),
    },
    {
      name: 'a claim that only Helm would keep',
      ...change(
        media(),
        { 'media/c.yaml': claim('c', { metadata: 'annotations: { helm.sh/resource-policy: keep }' }) },
        {},
      ),
      severity: 'warning',
    },
    {
      name: 'a move to another app',
      ...change({ ...media(), 'apps/b.yaml': applicationOf('b', 'b'), 'b/c.yaml': configMap('c') }, photos, {
        'b/photos.yaml': claim('photos'),
      }),
      message: 'moves to the app b, so if the app media syncs first',
    },
    { name: 'an app that is pruned by hand', ...change(media(application('media')), photos, {}), severity: 'info' },
    {
      name: 'the last resource, which auto-sync does not prune',
      ...change({ 'apps/media.yaml': markName(pruningApplication('media')), 'media/README.md': '' }, photos, {}),
      severity: 'info',
    },
    {
      name: 'a retained volume',
      ...change(
        { ...media(), 'media/class.yaml': `${storageClass('a: b')}reclaimPolicy: Retain\n` },
        { 'media/c.yaml': claim('c', { spec: 'storageClassName: replicated' }) },
        {},
      ),
      severity: 'info',
    },
  ],
  misses: [
    {
      name: 'a claim that moves to another file',
      ...change(quietMedia, photos, { 'media/x.yaml': claim('photos') }),
    },
    { name: 'a StatefulSet that keeps its claims', ...change(quietMedia, { 'media/db.yaml': database('') }, {}) },
    {
      name: 'a claim that was protected',
      ...change(quietMedia, { 'media/c.yaml': claim('c', { metadata: syncOptions('Prune=false') }) }, {}),
    },
    {
      name: 'an app that protects all it has',
      ...change(
        {
          ...other,
          ...versions({ argocd: '3.4' }),
          'apps/media.yaml': application('media', { syncOptions: ['Prune=false'] }),
        },
        photos,
        {},
      ),
    },
    {
      name: 'a hook, which is never pruned',
      ...change(
        quietMedia,
        { 'media/c.yaml': claim('c', { metadata: 'annotations: { argocd.argoproj.io/hook: PreSync }' }) },
        {},
      ),
    },
    {
      name: 'a name that is no longer known',
      ...change(quietMedia, photos, { 'media/photos.yaml': claim('${NAME}') }),
    },
    { name: 'a claim that Jsonnet may now make', ...change(quietMedia, photos, { 'media/photos.jsonnet': '{}' }) },
    {
      name: 'a folder that is gone, so that nothing syncs',
      ...change({ 'apps/media.yaml': pruningApplication('media') }, photos, {}),
    },
    {
      name: 'an empty Namespace',
      ...change(quietMedia, { 'media/ns.yaml': configMap('spare').replace('ConfigMap', 'Namespace') }, {}),
    },
    {
      name: 'something that holds no data',
      ...change({ ...quietMedia, ...photos }, { 'media/c.yaml': configMap('c') }, {}),
    },
  ],
});

const root = { 'root.yaml': pruningApplication('apps'), 'apps/c.yaml': configMap('c'), ...photos };
const markedRoot = { ...root, 'root.yaml': markName(root['root.yaml']) };
const child = (name, metadata = FINALIZER) => ({ 'apps/media.yaml': applicationOf(name, 'media', { metadata }) });
const renamed = (metadata = FINALIZER) => ({
  'apps/media.yaml': markName(child('films', metadata)['apps/media.yaml']),
});
const set = (policy = '', name = 'sites') => ({
  'set.yaml': yaml`
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata:
      name: ${name}
    spec:
      ${policy}
      generators:
        - git: { repoURL: "${EXAMPLE_REPOSITORY}", revision: HEAD, directories: [{ path: "sites/*" }] }
      template:
        metadata:
          name: "{{path.basename}}"
        spec:
          project: default
          source: { repoURL: "${EXAMPLE_REPOSITORY}", path: "{{path}}" }
          destination: { name: in-cluster, namespace: sites }
  `,
  'sites/shop/c.yaml': configMap('c'),
});
const blog = { 'sites/blog/claim.yaml': claim('posts') };

testRule('argocd/removed-app-cascades', {
  hits: [
    {
      name: 'a renamed Application',
      ...change(root, child('media'), renamed()),
      severity: 'warning',
      message: /Application media is renamed to films.*including PersistentVolumeClaim photos/,
    },
    { name: 'a finalizer dropped in the same change', ...change(root, child('media'), renamed('')) },
    {
      name: 'a rename that no app is known to prune',
      ...change(photos, child('media'), renamed()),
      message: 'Pruning or deleting',
    },
    { name: 'a removed Application, at its parent', ...change(markedRoot, child('media'), {}), severity: 'warning' },
    {
      name: 'a parent that is pruned by hand',
      ...change({ ...root, 'root.yaml': markName(application('apps')) }, child('media'), {}),
      severity: 'info',
    },
    {
      name: 'a claim that is spared',
      ...change(
        { ...markedRoot, 'media/photos.yaml': claim('photos', { metadata: syncOptions('Delete=false') }) },
        child('media'),
        {},
      ),
      message: 'all that it deployed. ',
    },
    {
      name: 'a folder that a generator no longer finds',
      ...change(set('', '«sites»'), blog, {}),
      message: /blog is no longer generated.*posts.*preserveResourcesOnDeletion/,
    },
    {
      name: 'an Application that a set takes over',
      ...change(root, child('media'), { 'apps/media.yaml': listSet('«s»', ['media']) }),
      severity: 'warning',
      message: /moves to ApplicationSet s. The sync prunes it.*photos/,
    },
    {
      name: 'an element that moves to another set',
      ...change(
        root,
        { 'apps/s.yaml': listSet('s', ['a', 'media']), 'apps/t.yaml': listSet('t', ['b']) },
        { 'apps/s.yaml': listSet('«s»', ['a']), 'apps/t.yaml': listSet('t', ['b', 'media']) },
      ),
      severity: 'warning',
      message: /moves to ApplicationSet t. ApplicationSet s still owns.*photos/,
    },
    {
      name: 'several of them as one finding',
      ...change(set('', '«sites»'), { ...blog, 'sites/wiki/c.yaml': configMap('c') }, {}),
      message: 'Each of Application blog and Application wiki is',
    },
  ],
  misses: [
    ...['', `${FINALIZER}\n${syncOptions('PruneLast=true')}`, `${FINALIZER}\n${syncOptions('Prune=false')}`].map(
      (metadata) => ({
        name: `a set that takes over an Application with ${JSON.stringify(metadata)}`,
        ...change(root, child('media', metadata), { 'apps/media.yaml': listSet('s', ['media']) }),
      }),
    ),
    { name: 'no finalizer', ...change(root, child('media', ''), child('films', '')) },
    {
      name: 'a file that is renamed',
      ...change(root, child('media'), { 'apps/films.yaml': child('media')['apps/media.yaml'] }),
    },
    {
      name: 'a protected Application',
      ...change(root, child('media', `${FINALIZER}\n${syncOptions('Prune=false')}`), {}),
    },
    {
      name: 'a set that preserves resources',
      ...change(set('syncPolicy: { preserveResourcesOnDeletion: true }'), blog, {}),
    },
    { name: 'a set that never deletes', ...change(set('syncPolicy: { applicationsSync: create-update }'), blog, {}) },
    {
      name: "a generator's file that does not parse",
      ...change(
        { 'set.yaml': set()['set.yaml'].replace('directories', 'files').replace('sites/*', 'sites/*/site.json') },
        { 'sites/blog/site.json': '{ "tier": 1 }' },
        { 'sites/blog/site.json': '{ "tier": ' },
      ),
    },
    { name: 'a folder that is added', ...change(set(), {}, blog) },
  ],
});

const on = (longhorn, app = media()) => ({ ...versions({ longhorn }), ...app });
const setting = (name, metadata = '') => ({ 'media/s.yaml': longhornObject('Setting', name, 'value: "1"', metadata) });
const node = { 'media/n.yaml': longhornObject('Node', 'worker-1', 'spec: { name: worker-1 }') };
const target = (name) => ({ 'media/t.yaml': longhornObject('BackupTarget', name, 'spec: {}') });
const withChart = (values) =>
  pruningApplication('media').replace(
    / {2}source:\n.*\n.*\n/,
    `  sources:\n    - { repoURL: "${EXAMPLE_REPOSITORY}", path: media }\n` +
      `    - { repoURL: "https://charts.example.com", chart: extras, targetRevision: 1.0.0, helm: { valuesObject: ${values} } }\n`,
  );

testRule('longhorn/removal-refused', {
  hits: [
    { name: 'a Setting', ...change(on('1.9'), setting('auto-salvage'), {}), severity: 'error', message: 'value stays' },
    {
      name: 'a Setting in an app that is pruned by hand',
      ...change(on('1.9', media(application('media'))), setting('auto-salvage'), {}),
      severity: 'warning',
    },
    {
      name: 'a Setting beside a remote chart',
      ...change(on('1.9', media(withChart('{}'))), setting('auto-salvage'), {}),
    },
    { name: 'a Node, from 1.10', ...change(on('1.10'), node, {}), severity: 'warning', message: 'refuses the prune.' },
    {
      name: 'a Node, before 1.10',
      ...change(on('1.9'), node, {}),
      message: 'cluster, pruning deletes its disk records',
    },
    { name: 'the default BackupTarget', ...change(on('1.8'), target('default'), {}), severity: 'error' },
  ],
  misses: [
    { name: 'a Setting that the version has dropped', ...change(on('1.8', quietMedia), setting('backup-target'), {}) },
    {
      name: 'a protected Setting',
      ...change(on('1.9', quietMedia), setting('auto-salvage', syncOptions('Prune=false')), {}),
    },
    { name: 'another BackupTarget', ...change(on('1.9', quietMedia), target('offsite'), {}) },
    { name: 'the default BackupTarget before 1.8', ...change(on('1.7', quietMedia), target('default'), {}) },
    {
      name: 'a Setting that moves to another app',
      ...change(
        { ...quietMedia, 'apps/b.yaml': applicationOf('b', 'b'), 'b/c.yaml': configMap('c') },
        setting('auto-salvage'),
        {
          'b/s.yaml': setting('auto-salvage')['media/s.yaml'],
        },
      ),
    },
    {
      name: 'a Setting that a remote chart may now make',
      ...change(
        other,
        { ...setting('auto-salvage'), 'apps/media.yaml': withChart('{}') },
        { 'apps/media.yaml': withChart('{ salvage: 1 }') },
      ),
    },
  ],
});

import { application, chart, workload } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const APP = { 'apps/web.yaml': application('web') };
const running = (image: string) => workload('Deployment', 'web').replace(/image: .*/, () => `image: ${image}`);
const deployed = (image: string) => ({ ...APP, 'web/web.yaml': running(image) });
const tagged = (values: string, image = '"web:{{ .Values.tag }}"') => ({
  ...APP,
  ...chart('web', { 'web.yaml': running(image) }, values),
});
const memory = (field: string, amount: string) => ({
  ...APP,
  'web/web.yaml': workload('Deployment', 'web', { container: `resources: { ${field}: { memory: ${amount} } }` }),
});

testRule('kubernetes/unrunnable-container', {
  hits: [
    { name: 'a date as a tag', files: tagged('tag: «20240101»\n'), message: '2.0240101e+07' },
    {
      name: 'a number that printf takes for text',
      files: tagged('tag: «7»\n', '{{ printf "web:%s" .Values.tag | quote }}'),
    },
    ...['"web:"', 'https://ghcr.io/acme/web:1', 'web:1.2:latest', 'ghcr.io/Acme/web:1'].map((image) => ({
      name: image,
      files: deployed(`«${image}»`),
    })),
    { name: 'millibytes', files: memory('limits', '«512m»'), fixes: [{ title: '512Mi', safe: false }] },
  ],
  misses: [
    ...['registry:5000/web:1', 'web:V1-RC', 'ghcr.io/acme/web:Main', 'ghcr.io/OWNER/web:1', 'web@sha256:0a1b'].map(
      (image) => ({ name: image, files: deployed(image) }),
    ),
    { name: 'a quoted date', files: tagged('tag: "20240101"\n') },
    {
      name: 'a chart that no app deploys',
      files: chart('web', { 'web.yaml': running('"web:{{ .Values.tag }}"') }, 'tag: ""\n'),
    },
    {
      name: 'a tag that Image Updater supplies',
      files: {
        ...tagged('tag: ""\n'),
        'apps/web.yaml': application('web', {
          metadata: 'annotations: { argocd-image-updater.argoproj.io/image-list: web }',
        }),
      },
    },
    ...['"web:{{ .Values.tag }}"', '{{ printf "web:%s" .Values.tag | quote }}'].map((image) => ({
      name: `a tag that a script sets in ${image}`,
      files: { ...tagged('a: b\n', image), 'deploy.sh': 'argocd app set web -p tag="$1"\n' },
    })),
    { name: 'megabytes', files: memory('limits', '512M') },
    { name: 'what the server prints for 1.2Gi', files: memory('limits', '1288490188800m') },
    { name: 'a request, which stops nothing', files: memory('requests', '512m') },
  ],
});

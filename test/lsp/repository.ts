import { application, externalSecret, versions, yaml } from '../../server/src/rules/examples';

export const DRIFT = 'eso/list-defaults-drift';
export const HOOK = 'argocd/lasting-hook';
export const APP = 'apps/media.yaml';
export const KEYS = 'media/keys.yaml';

export const hooked = (name = 'keys') =>
  externalSecret(name, { metadata: 'annotations:\n  argocd.argoproj.io/hook: PreSync' });

/** An app whose one ExternalSecret drifts. */
export const DRIFTING = {
  ...versions({ eso: '0.19.2' }),
  [APP]: application('media', { syncOptions: ['ServerSideApply=true'] }),
  [KEYS]: externalSecret('keys'),
};

export function under(folder: string, files: Record<string, string>) {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
}

export const MISPLACED = 'argocd/misplaced-annotation';

/** Its wave stands under `labels`. The fix takes it from there and, some lines below, adds it to `annotations`. */
export const misplacedWave = (name: string, wave: number) => yaml`
  apiVersion: v1
  kind: ConfigMap
  metadata:
    labels:
      argocd.argoproj.io/sync-wave: "${String(wave)}"
      team: media
    name: ${name}
    annotations:
      owner: media
`;

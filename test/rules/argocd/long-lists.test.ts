import { describe, expect, it } from 'vitest';
import { annotations } from '../../../server/src/rules/argocd/support/examples/resources';
import {
  application,
  autoscaler,
  check,
  EXAMPLE_REPOSITORY,
  externalSecret,
  manifest,
  replicated,
  ROOT,
  workload,
} from './apps/support';

// Long lists are searched through indexes, which must give what reading them through would.

const MANY = 12;
const times = (make, count = MANY) => Array.from({ length: count }, (_, index) => make(index));
const documents = (make, count = MANY) => times(make, count).join('---\n');
const textsOf = (rule, files) => check(files, { only: [rule] }).map(({ text }) => text);
const messagesOf = (rule, files) => check(files, { only: [rule] }).map(({ message }) => message);
const onCluster = (app, index) => app.replace('kubernetes.default.svc', `c${index}.example.com`);
const deploying = (name, path) => application(name, { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: ${path}` });

describe('a project with an entry for each app', () => {
  const withProject = (list, entries, apps) => ({
    ...ROOT,
    'apps/shop.yaml': manifest(
      'argoproj.io/v1alpha1',
      'AppProject',
      'shop',
      `  namespace: argocd\nspec:\n  ${list}: [${entries.join(', ')}]`,
    ),
    'apps/all.yaml': apps.replaceAll('project: default', 'project: shop'),
  });
  const chartFrom = (host) =>
    application(host, { source: `repoURL: https://${host}.example.com\nchart: web\ntargetRevision: 1.0.0` });

  it('refuses only the repositories that no entry names or fits, and those denied', () => {
    const entries = [...times((index) => `"https://R${index}.example.com.git"`), '"https://x*.example.com"'];
    const apps = ['r3', 'x1', 'y1'].map(chartFrom).join('---\n');
    const refused = (all) => textsOf('argocd/project-forbids-source', withProject('sourceRepos', all, apps));
    expect(refused(entries)).toEqual(['https://y1.example.com']);
    expect(refused([...entries, '"!https://r3.example.com"'])).toEqual(['https://r3.example.com']);
  });

  it('refuses only the destinations that no entry names or fits', () => {
    const entries = [
      ...times((index) => `{ server: "https://c${index}.example.com", namespace: n${index} }`),
      '{ server: "https://c2.example.com", namespace: "team-*" }',
      '{ server: "*", namespace: shared }',
      '{ name: edge, namespace: perhaps }',
    ];
    const places = { n1: 1, n2: 1, 'team-a': 2, 'team-b': 3, shared: 4, perhaps: 5 };
    const apps = Object.entries(places).map(([namespace, cluster]) => onCluster(chartFrom(namespace), cluster));
    const files = withProject('destinations', entries, apps.join('---\n'));
    expect(textsOf('argocd/project-forbids-destination', files)).toEqual(['n2', 'team-b']);
  });
});

describe('autoscalers', () => {
  const RULE = 'argocd/replicas-fight-autoscaler';

  it('scale only the namesake on their own cluster', () => {
    const app = (name, path, cluster) =>
      onCluster(deploying(name, path), cluster).replace(`    namespace: ${name}`, '    namespace: web');
    const files = {
      ...ROOT,
      'apps/all.yaml': [
        documents((index) => app(`s${index}`, 'scaler', index)),
        app('near', 'near', 3),
        app('far', 'far', MANY),
      ].join('---\n'),
      'scaler/web.yaml': autoscaler('web'),
      'near/web.yaml': replicated('web'),
      'far/web.yaml': replicated('web'),
    };
    expect(check(files, { only: [RULE] }).map(({ file }) => file)).toEqual(['near/web.yaml']);
  });

  it('are left alone by the entries that name their workloads, and by no other', () => {
    const entries = times(
      (index) => `{ group: apps, kind: Deployment, name: w${index}, jsonPointers: [/spec/replicas] }`,
    );
    const files = {
      'apps/web.yaml': application('web', { spec: `ignoreDifferences: [${entries.join(', ')}]` }),
      'web/all.yaml': documents((index) => `${replicated(`w${index}`)}---\n${autoscaler(`w${index}`)}`, MANY + 1),
    };
    expect(messagesOf(RULE, files)).toEqual([expect.stringContaining(`HorizontalPodAutoscaler w${MANY} `)]);
  });
});

it('hooks that become waves keep their order, clear of the workloads', () => {
  const hook = (index) =>
    externalSecret(`k${index}`, { metadata: annotations({ hook: 'PreSync', 'sync-wave': `"${index}"` }) });
  const files = {
    'apps/web.yaml': application('web'),
    'web/web.yaml': workload('Deployment', 'web', { metadata: annotations({ 'sync-wave': '"-2"' }) }),
    ...Object.fromEntries(times((index) => [`web/k${index}.yaml`, hook(index)], 9)),
  };
  const waves = check(files, { only: ['argocd/lasting-hook'] }).map(({ file, fixes }) =>
    Number(/sync-wave: "(.*)"/.exec(fixes[0].files[file])?.[1]),
  );
  expect(waves).toEqual([-11, -10, -9, -8, -7, -6, -5, -4, -3]);
});

describe('among hundreds of names', () => {
  const suggestionFor = (path, count) => {
    const folders = [...times((index) => `site-${index}`, count), 'external-secrets'];
    const files = {
      'apps/web.yaml': deploying('web', `all/${path}`),
      ...Object.fromEntries(folders.map((folder) => [`all/${folder}/web.yaml`, manifest('v1', 'ConfigMap', 'web')])),
    };
    const [message] = messagesOf('argocd/missing-path', files);
    return /Did you mean all\/(.*)\?/.exec(message)?.[1] ?? message;
  };

  it.each(['external-secret', 'external-secretss', 'external-sekrets', 'extrenal-secrets', 'External_Secrets'])(
    'the one typo in %s is still seen',
    (path) => {
      expect(suggestionFor(path, 300)).toBe('external-secrets');
    },
  );

  it('a looser likeness is not, as it is among a few', () => {
    expect(suggestionFor('exxternal-sekretz', 3)).toBe('external-secrets');
    expect(suggestionFor('exxternal-sekretz', 300)).toMatch(/does not exist"\.$/);
  });
});

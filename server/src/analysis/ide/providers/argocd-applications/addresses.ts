import { APPLICATION, APPLICATION_SET } from '../../../../deployment/kinds';
import type { RepositoryModel, Source } from '../../../../deployment/model';
import { isOfThisRepository } from '../../../../deployment/sources/location';
import { fits, textAt } from '../../../../document/access';
import { APP_PROJECT } from '../../../../semantic/references/fields';
import { configOf } from '../../../../workspace/config';
import type { Provider, Suggestion } from '../provider';

const IN_CLUSTER = { server: 'https://kubernetes.default.svc', name: 'in-cluster' };

/** The repositories and destinations that an Application, an ApplicationSet or a project can name. */
export const addressesProvider: Provider = {
  complete({ resource, path, on }) {
    if (!resource || on !== 'value' || ![APPLICATION, APPLICATION_SET, APP_PROJECT].includes(resource.type)) return [];
    const { model } = resource.unit.tree;
    const field = path.at(-1);
    if (field === 'repoURL' || fits(path, 'spec.sourceRepos.*')) return repositoriesOf(model);
    const isDestination = path.at(-2) === 'destination' || fits(path, 'spec.destinations.*.*');
    return isDestination && (field === 'server' || field === 'name' || field === 'namespace')
      ? destinationsOf(model, field)
      : [];
  },
};

const suggested = (labels: readonly (string | undefined)[], detail: string): Suggestion[] =>
  [...new Set(labels)].flatMap((label) => (label && !label.includes('{{') ? { label, detail } : []));

/** An address may hold a password or a token. */
const withoutLogin = (url: string | undefined): string | undefined =>
  url
    ?.replace(/(?<=^https?:\/\/)[^/]*@/i, '')
    .replace(/(?<=^\w+:\/\/[^/:@]*):[^/]*(?=@)/, '')
    .replace(/\?.*/, '');

export function repositoriesOf(model: RepositoryModel): Suggestion[] {
  const { snapshot } = model;
  const sources = model.trees.flatMap(({ apps }) => apps.flatMap((app) => app.sources));
  const urlsOf = (some: readonly Source[]): (string | undefined)[] =>
    some.map(({ value }) => withoutLogin(textAt(value, 'repoURL')));
  const own = [
    ...suggested(snapshot.environment.remotes.map(withoutLogin), 'A Git remote of this repository.'),
    ...suggested(configOf(snapshot).repositories.map(withoutLogin), 'This repository, says the configuration.'),
    ...suggested(urlsOf(sources.filter(isOfThisRepository)), 'Another Application uses it for this repository.'),
  ];
  return [
    ...own.map((one) => ({ ...one, isPreferred: true })),
    ...suggested(urlsOf(sources), 'Another Application uses it.'),
  ];
}

export function destinationsOf(model: RepositoryModel, field: 'server' | 'name' | 'namespace'): Suggestion[] {
  const used = model.ofType(APPLICATION).map(({ value }) => textAt(value, 'spec', 'destination', field));
  const own =
    field === 'namespace'
      ? suggested(
          model.ofType('Namespace').map(({ name }) => name),
          'A Namespace of this repository.',
        )
      : suggested([IN_CLUSTER[field]], 'The cluster that Argo CD runs in.');
  return [...own, ...suggested(used.map(withoutLogin), 'Another Application deploys there.')];
}

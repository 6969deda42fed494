import type { CodeLens, Command } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import { labelOf, ownValuesOf } from '../analysis/ide/app-places';
import { type Lens, lensesIn } from '../analysis/ide/lenses';
import { placesToDownload } from '../analysis/apps/remotes';
import { appsOf } from '../analysis/ide/sync-plan';
import type { App } from '../deployment/model';
import { locationKey } from '../document/origin';
import { sameValue } from '../document/value';
import { groupBy } from '../util/group-by';
import { changeLens } from './changes';
import type { Client } from './client';
import type { Project } from './project';
import type { Placed } from './projects';
import { type Choice, CHOOSE, COMMANDS } from './protocol';
import { renderedUri } from './rendered-apps';

export function codeLenses(client: Client, { project, file }: Placed, analysis: Analysis): CodeLens[] {
  if (!client.settings.codeLens) return [];
  const lenses = lensesIn(analysis, file).flatMap((lens) => {
    const command = commandOf(client, project, analysis, lens);
    return command ? { range: project.locationOf(lens.at, analysis.snapshot).range, command } : [];
  });
  return [...changeLens(client, project, analysis, file), ...lenses];
}

function commandOf({ can, settings }: Client, project: Project, analysis: Analysis, lens: Lens): Command | undefined {
  const { apps, leadsTo, doubt } = lens;
  if (doubt?.needsDownload && can.asks && settings.trusted && project.isRoot)
    return {
      title: `${lens.title}. Download…`,
      command: COMMANDS.fetch,
      arguments: [project.uri, ...apps.flatMap(placesToDownload)],
    };
  const title = doubt?.remedy ? `${lens.title}. ${doubt.remedy}` : lens.title;
  const choiceOf = (app: App): Choice[] => {
    const label = labelOf(analysis, app);
    const place = leadsTo === 'values' ? ownValuesOf(app) : app.origin;
    if (!place) return [];
    if (leadsTo !== 'manifests')
      return project.canShow(place)
        ? [{ label, description: place.file, target: project.locationOf(place, analysis.snapshot) }]
        : [];
    const isSame = ({ resource }: App): boolean =>
      resource.name === app.name &&
      locationKey(resource.origin) === locationKey(app.resource.origin) &&
      sameValue(resource.value, app.resource.value);
    const listed = settings.showsRendered ? appsOf(analysis).find((one) => isSame(one.app)) : undefined;
    return listed
      ? [{ label, description: listed.profiles.join(', '), target: { uri: renderedUri(project, listed.key, label) } }]
      : [];
  };
  const all = groupBy(apps.flatMap(choiceOf), ({ label, target }) => JSON.stringify([label, target]));
  const choices = [...all.values()].flatMap(([first]) => first ?? []);
  // A lens with an empty command is only a label.
  if (choices.length === 0) return doubt ? { title, command: '' } : undefined;
  if (choices.length > 1 && settings.showsRendered) return { title, command: CHOOSE, arguments: [choices] };
  return can.showsDocuments
    ? { title, command: COMMANDS.show, arguments: [choices[0]?.target] }
    : { title, command: '' };
}

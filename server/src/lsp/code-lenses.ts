import type { CodeLens } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Analysis } from '../analysis/analysis';
import { lensesIn } from '../analysis/ide/lenses';
import { appsOf } from '../analysis/ide/sync-plan';
import { locationKey } from '../document/origin';
import type { Client } from './client';
import type { Placed } from './projects';
import { COMMANDS } from './protocol';
import { renderedUri } from './rendered-apps';

const lastShown = new WeakMap<TextDocument, CodeLens[]>();

export function codeLenses(client: Client, placed: Placed, analysis: Analysis): CodeLens[] {
  const { file, document } = placed;
  if (!client.settings.codeLens) return [];
  // A half-typed line would take its document's lens away, and the text would jump at each keystroke.
  const isBroken = analysis.unitsConcerning(file).some(({ problems }) => problems.some(({ at }) => at.file === file));
  const lenses = (isBroken ? lastShown.get(document) : undefined) ?? currentLenses(client, placed, analysis);
  lastShown.set(document, lenses);
  return lenses;
}

function currentLenses(client: Client, { project, file }: Placed, analysis: Analysis): CodeLens[] {
  return lensesIn(analysis, file).flatMap(({ at, title, app, leadsTo }) => {
    const key =
      leadsTo === 'manifests' && client.settings.showsRendered
        ? appsOf(analysis).find((one) => locationKey(one.app.origin) === locationKey(app.origin))?.key
        : undefined;
    const target =
      leadsTo === 'application'
        ? project.canShow(app.origin) && project.locationOf(app.origin, analysis.snapshot)
        : key !== undefined && { uri: renderedUri(project, key, app.name) };
    // A lens with an empty command is only a label.
    const command = client.can.showsDocuments
      ? { title, command: COMMANDS.show, arguments: [target] }
      : { title, command: '' };
    return target ? { range: project.locationOf(at, analysis.snapshot).range, command } : [];
  });
}

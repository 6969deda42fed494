import type { App } from '../../deployment/model';
import { fullValueOf } from '../../semantic/changes/compare';
import { secretsAround } from '../../semantic/sensitivity/known-secrets';
import { yamlOf } from '../diff/printed-fields';
import { doubtsOf } from './doubts';

/** An app's manifests as YAML, with what is unknown marked and secrets hidden. */
export function renderApp(app: App): string {
  const oneLine = (text: string): string => text.replace(/\p{Cc}/gu, ' ');
  const secrets = secretsAround([app]);
  const documents = app.resources.map((resource) => {
    const text = yamlOf(secrets.shown(fullValueOf(resource)));
    return `---\n# ${oneLine(resource.file)}${resource.maybe ? ' (perhaps not deployed, or not like this)' : ''}\n${text}\n`;
  });
  const doubts = doubtsOf(app);
  const remedies = new Set(doubts.flatMap(({ remedy }) => remedy ?? []));
  const notes = [
    ...doubts.map(({ message }) => `Incomplete: ${message}`),
    ...[...remedies].map((one) => `Remedy: ${one}`),
  ];
  return [...notes.map((note) => `# ${oneLine(note)}\n`), ...documents].join('');
}

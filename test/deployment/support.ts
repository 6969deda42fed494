import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import { modelOf } from '../../server/src/deployment/repository-model';
import { at } from '../../server/src/document/access';
import { toPlain, UNKNOWN_MARK } from '../../server/src/document/value';
import { application, EXAMPLE_REPOSITORY, type Files, workspaceOf } from '../support/repository';

export const UNKNOWN = UNKNOWN_MARK;

/** The deployment of a repository, with short ways to look into it. */
export function deploy(files: Record<string, string | Uint8Array>, environment = {}) {
  const model = modelOf(workspaceOf(files, environment).snapshot());
  const apps = model.trees.flatMap((tree) => tree.apps);
  const app = (name: string) => {
    const found = apps.find((one) => one.name === name);
    if (!found) throw new Error(`No app ${name} among ${apps.map((one) => one.name).join(', ')}`);
    return found;
  };
  /** As `file: text`. */
  const written = ({ file, start, end }) => `${file}: ${model.snapshot.text(file)?.slice(start, end)}`;
  return { model, apps, app, written, names: apps.map(({ name }) => name) };
}

const stepsOf = (path: string) => path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));

export const valueAt = ({ value }, path: string) => at(value, ...stepsOf(path));

export function plainAt(subject, path: string) {
  const value = valueAt(subject, path);
  return value && toPlain(value);
}

export const kindsAndNames = ({ resources }) => resources.map(({ kind, name }) => `${kind} ${name}`);

export const configMap = (name: string, data = '{}') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata: ${data}\n`;

/** An Application of a folder here; `more` are further lines of its source. */
export const appOf = (name: string, path: string, more = '') =>
  application(name, { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: ${path}\n${more}` });

export const remoteChartApp = (name: string, chart: string, version: string, more = '') =>
  application(name, {
    source: `repoURL: https://charts.example.com\nchart: ${chart}\ntargetRevision: ${version}\n${more}`,
  });

export function archive(files: Files) {
  return gzipSync(createTar(Object.entries(files).map(([name, data]) => ({ name, data }))));
}

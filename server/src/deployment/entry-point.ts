import { readDocuments } from '../document/read';
import { opened } from '../document/update';
import { mapping } from '../document/value';
import { TemplateSyntaxError } from '../template/ast';
import { renderPartially } from '../template/partial-render';
import { documentsOf, templateOf } from '../workspace/documents';
import { foldersAbove, joinPath, nameOf } from '../workspace/paths';
import { query, type Snapshot } from '../workspace/snapshot';
import { renderFile } from './directory';
import { CHART_FILE } from './helm/chart';
import { renderNamedChart } from './helm/named-chart';
import { templateProblem } from './helm/template-failures';
import { readValuesFile } from './helm/value-files';
import { layer } from './helm/values';
import { renderKustomization } from './kustomize/build';
import { asKustomizeReads } from './kustomize/item';
import { Rendered } from './rendered';
import type { Part } from './units';

/** Something that is rendered although no Application is known to deploy it. */
export type EntryPoint =
  | { readonly kind: 'files'; readonly files: readonly string[] }
  | { readonly kind: 'kustomization'; readonly folder: string }
  /** `isGuessed`: nothing says that these are its values. */
  | {
      readonly kind: 'chart';
      readonly folder: string;
      readonly valueFiles: readonly string[];
      readonly isGuessed: boolean;
    }
  /** One pass over a template with everything unknown. */
  | { readonly kind: 'partial'; readonly file: string; readonly pass: number }
  /** A file that is probably a patch, or a test's data. */
  | { readonly kind: 'fragment'; readonly file: string };

export function renderEntryPoint(snapshot: Snapshot, entry: EntryPoint): Part {
  switch (entry.kind) {
    case 'files':
      return {
        tool: undefined,
        rendered: entry.files.reduce((all, file) => all.add(renderFile(snapshot, file)), new Rendered()),
      };
    case 'kustomization':
      return { tool: 'kustomize', rendered: renderKustomization(snapshot, entry.folder) };
    case 'partial':
      return { tool: undefined, rendered: partialRendersOf(snapshot, entry.file)[entry.pass] ?? new Rendered() };
    case 'fragment': {
      const rendered = new Rendered().add(renderFile(snapshot, entry.file));
      rendered.manifests = rendered.manifests.map((manifest) => ({
        ...manifest,
        value: opened(asKustomizeReads(manifest.value)),
        maybe: true,
      }));
      rendered.noteGap('not-deployed', 'it may be a patch');
      return { tool: undefined, rendered };
    }
    case 'chart': {
      const notes = new Rendered();
      const values = entry.valueFiles
        .map((file) => readValuesFile(snapshot, file, notes) ?? mapping())
        .reduce(layer, mapping());
      if (entry.isGuessed) notes.assumptions.push('no Application says which values this chart is given');
      const request = {
        folder: entry.folder,
        values: { read: () => values, files: entry.valueFiles.flatMap((file) => documentsOf(snapshot, file) ?? []) },
        releaseName: undefined,
        namespace: undefined,
        skipsCrds: false,
        isLenient: entry.isGuessed,
      };
      return { tool: 'helm', rendered: notes.add(renderNamedChart(snapshot, request)) };
    }
  }
}

/** The chart among whose templates a file is. */
export function chartOfTemplate(snapshot: Snapshot, file: string): string | undefined {
  const templates = foldersAbove(file).filter((folder) => nameOf(folder) === 'templates');
  return templates
    .map((folder) => foldersAbove(folder)[0] ?? '')
    .find((folder) => snapshot.kindOf(joinPath(folder, CHART_FILE)));
}

const partialRenders = query((snapshot, file): readonly Rendered[] => {
  const template = templateOf(snapshot, file);
  const blank = (): Rendered => {
    const rendered = new Rendered();
    rendered.files.add(file);
    rendered.noteGap('not-deployed', 'it is a template run without values');
    return rendered;
  };
  if (!template || template instanceof TemplateSyntaxError) {
    const rendered = blank();
    // Outside a chart the braces may be those of another template language.
    if (template && chartOfTemplate(snapshot, file) !== undefined)
      rendered.problems.push(templateProblem(file, template));
    return [rendered];
  }
  const isHelm = chartOfTemplate(snapshot, file) !== undefined;
  return renderPartially(template, isHelm).map(({ output }) => {
    const documents = readDocuments(output, isHelm ? 'helm' : 'kubectl', snapshot.cache).filter(
      ({ problem }) => !problem || isHelm,
    );
    return blank().addDocuments(file, documents, () => ({ template: file, maybe: true }));
  });
});

export function partialRendersOf(snapshot: Snapshot, file: string): readonly Rendered[] {
  return snapshot.ask(partialRenders, file);
}

import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionParams,
  type Hover,
  InsertTextFormat,
  InsertTextMode,
  type Location as LspLocation,
  type Position,
  type SymbolInformation,
  SymbolKind,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Analysis } from '../analysis/analysis';
import { completing } from '../analysis/ide/completion';
import { hoverAt } from '../analysis/ide/hover';
import { symbolsMatching } from '../analysis/ide/symbols';
import { indentOf, lineAt } from '../document/lines';
import type { Location } from '../document/origin';
import type { Client } from './client';
import { toMarkup } from './markup';
import { linkTo } from './outside-files';
import type { Project } from './project';
import type { Placed } from './projects';

export const TRIGGER_CHARACTERS = [' ', '/', '.', ',', '='];

const KINDS = {
  key: CompletionItemKind.Property,
  value: CompletionItemKind.Value,
  snippet: CompletionItemKind.Snippet,
};

export function hover(
  { can }: Client,
  { project, file }: Placed,
  analysis: Analysis,
  position: Position,
): Hover | null {
  const offset = project.offsetIn(analysis.snapshot, file, position);
  const found = offset === undefined ? undefined : hoverAt(analysis, file, offset);
  if (!found) return null;
  return {
    contents: toMarkup(can.hoverFormat, found.markdown),
    range: project.locationOf(found.at, analysis.snapshot).range,
  };
}

export function* completion(
  { can }: Client,
  { project, file, document: live }: Placed,
  { position, context }: CompletionParams,
): Generator<void, CompletionItem[]> {
  // The user may type on meanwhile, and the editor expects ranges in the text that it asked about.
  const document = TextDocument.create(live.uri, live.languageId, live.version, live.getText());
  const offset = document.offsetAt(position);
  const line = lineAt(document.getText(), offset);
  // A space opens the list only where a value starts, not while indenting or in a sentence.
  if (context?.triggerCharacter === ' ' && !/[-:,] $/.test(line.slice(0, position.character))) return [];
  const margin = ' '.repeat(indentOf(line.slice(0, position.character)));
  return (yield* completing(project.analysisFor(file), file, offset, document.getText()))
    .filter(({ kind }) => kind !== 'snippet' || can.takesSnippets)
    .map(({ label, detail, kind, replaces, text, isPreferred }) => ({
      label,
      kind: KINDS[kind],
      documentation: detail === undefined ? undefined : toMarkup(can.completionFormat, detail),
      filterText: label,
      sortText: `${isPreferred ? 0 : 1}${label}`,
      textEdit: {
        range: { start: document.positionAt(replaces.start), end: document.positionAt(replaces.end) },
        newText: text.replaceAll('\n', `\n${margin}`),
      },
      insertTextFormat: kind === 'snippet' ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
      insertTextMode: InsertTextMode.asIs,
    }));
}

export function locations(
  { settings }: Client,
  { project, file }: Placed,
  analysis: Analysis,
  position: Position,
  find: (analysis: Analysis, file: string, offset: number) => Location[],
): LspLocation[] {
  const offset = project.offsetIn(analysis.snapshot, file, position);
  return (offset === undefined ? [] : find(analysis, file, offset)).flatMap(
    (at) => linkTo(settings, project, analysis.snapshot, at) ?? [],
  );
}

export function workspaceSymbols(projects: readonly Project[], query: string): SymbolInformation[] {
  return projects.flatMap((project) =>
    symbolsMatching(project.analysis, query)
      .filter(({ at }) => project.canShow(at))
      .map(({ name, kind, namespace, at }) => ({
        name,
        kind: SymbolKind.Object,
        containerName: namespace ? `${kind} in ${namespace}` : kind,
        location: project.locationOf(at),
      })),
  );
}

import { type ClientCapabilities, MarkupKind, ResourceOperationKind } from 'vscode-languageserver';

/** What an editor has said that it can do. It is asked for nothing else. */
export interface Abilities {
  readonly appliesEdits: boolean;
  readonly takesDocumentChanges: boolean;
  readonly createsFiles: boolean;
  /** It shows labelled edits for the user to accept. */
  readonly previewsEdits: boolean;
  /** It shows a message with buttons. */
  readonly asks: boolean;
  readonly showsDocuments: boolean;
  /** Otherwise a code action has to be a command. */
  readonly takesActionLiterals: boolean;
  /** It asks for a code action's edit once the user has chosen it. */
  readonly resolvesEdits: boolean;
  readonly takesSnippets: boolean;
  readonly hoverFormat: MarkupKind;
  readonly completionFormat: MarkupKind;
}

export function abilitiesOf({ workspace, window, textDocument }: ClientCapabilities): Abilities {
  const { documentChanges = false, resourceOperations, changeAnnotationSupport } = workspace?.workspaceEdit ?? {};
  const { codeActionLiteralSupport, dataSupport, resolveSupport } = textDocument?.codeAction ?? {};
  const { snippetSupport, documentationFormat } = textDocument?.completion?.completionItem ?? {};
  return {
    appliesEdits: Boolean(workspace?.applyEdit),
    takesDocumentChanges: documentChanges,
    createsFiles: Boolean(documentChanges && resourceOperations?.includes(ResourceOperationKind.Create)),
    previewsEdits: Boolean(documentChanges && changeAnnotationSupport),
    asks: Boolean(window?.showMessage),
    showsDocuments: Boolean(window?.showDocument?.support),
    takesActionLiterals: Boolean(codeActionLiteralSupport),
    resolvesEdits: Boolean(codeActionLiteralSupport && dataSupport && resolveSupport?.properties.includes('edit')),
    takesSnippets: Boolean(snippetSupport),
    hoverFormat: preferred(textDocument?.hover?.contentFormat),
    completionFormat: preferred(documentationFormat),
  };
}

export const canConfirm = ({ previewsEdits, asks }: Abilities): boolean => previewsEdits || asks;

const preferred = (formats: readonly MarkupKind[] | undefined): MarkupKind =>
  formats?.find((format) => MarkupKind.is(format)) ?? MarkupKind.PlainText;

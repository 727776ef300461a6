// Ties the protocol's requests to the features. Each feature is a function of one `View`.
import { createConnection, TextDocuments, TextDocumentSyncKind } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { PolicyFlags } from "../../language/mod.ts";
import { VERSION } from "../frame/mod.ts";
import { completionsAt } from "./completion.ts";
import { formatEdits, quickFixes } from "./edits.ts";
import { hoverAt } from "./hover.ts";
import { createLifecycle } from "./lifecycle.ts";
import { definitionsAt, referencesAt, symbolsOf } from "./navigation.ts";
import { trackViews } from "./open_views.ts";
import { renameAt, renameRange } from "./rename.ts";
import { LEGEND, semanticTokens } from "./semantic_tokens.ts";
import type { View } from "./view.ts";

export function serve(policy: PolicyFlags): void {
  const lifecycle = createLifecycle();
  const connection = createConnection(process.stdin, process.stdout, { messageStrategy: lifecycle.messageStrategy });
  const documents = new TextDocuments(TextDocument);
  const viewOf = trackViews(connection, documents, policy);
  let watchesFiles = false;

  function answer<Params extends { textDocument: { uri: string } }, Result>(
    feature: (view: View, params: Params) => Result,
  ) {
    return (params: Params): Result | null => {
      const document = documents.get(params.textDocument.uri);
      const view = document && viewOf(document);
      // A shell script gets diagnostics alone: the other features are about perch's own language.
      return view && !view.loaded.program.script ? feature(view, params) : null;
    };
  }

  connection.onInitialize(({ capabilities }) => {
    watchesFiles = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration ?? false;
    return {
      serverInfo: { name: "perch", version: VERSION },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        completionProvider: { triggerCharacters: ["{", ".", "-"] },
        hoverProvider: true,
        definitionProvider: true,
        referencesProvider: true,
        renameProvider: { prepareProvider: true },
        documentSymbolProvider: true,
        documentFormattingProvider: true,
        codeActionProvider: { codeActionKinds: ["quickfix"] },
        semanticTokensProvider: { legend: LEGEND, full: true },
      },
    };
  });
  connection.onInitialized(() => {
    if (!watchesFiles) return;
    const watch = {
      id: "imports",
      method: "workspace/didChangeWatchedFiles",
      registerOptions: { watchers: [{ globPattern: "**/*.perch" }] },
    };
    connection.sendRequest("client/registerCapability", { registrations: [watch] }).catch((error: unknown) => {
      connection.console.warn(`Changes on disk will be noticed only at the next edit: ${String(error)}`);
    });
  });

  connection.onCompletion(answer((view, { position }) => completionsAt(view, position)));
  connection.onHover(answer((view, { position }) => hoverAt(view, position) ?? null));
  connection.onDefinition(answer((view, { position }) => definitionsAt(view, position)));
  connection.onReferences(
    answer((view, { position, context }) => referencesAt(view, position, context.includeDeclaration)),
  );
  connection.onPrepareRename(answer((view, { position }) => renameRange(view, position)));
  connection.onRenameRequest(answer((view, { position, newName }) => renameAt(view, position, newName)));
  connection.onDocumentSymbol(answer(symbolsOf));
  connection.onDocumentFormatting(answer(formatEdits));
  connection.onCodeAction(answer((view, { range }) => quickFixes(view, range)));
  connection.languages.semanticTokens.on(answer(semanticTokens));

  documents.listen(connection);
  lifecycle.listen(connection);
}

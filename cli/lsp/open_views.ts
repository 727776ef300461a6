// Keeps one `View` of each open document, and sends its diagnostics once typing has paused.
import type { Connection, TextDocuments } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { PolicyFlags } from "../../language/mod.ts";
import { diagnosticsOf } from "./diagnostics.ts";
import { createView, type View } from "./view.ts";

/** Typing must pause this long before the file is analysed again. */
const QUIET_MS = 120;

/** Returns the function that gives a document's current view. */
export function trackViews(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  policy: PolicyFlags,
): (document: TextDocument) => View {
  const views = new Map<string, View>();
  let timer: NodeJS.Timeout | undefined;

  function viewOf(document: TextDocument): View {
    const view = views.get(document.uri) ?? createView(document, documents.all(), policy);
    views.set(document.uri, view);
    return view;
  }

  const published = new WeakSet<View>();
  function publish(): void {
    for (const document of documents.all()) {
      const { uri, version } = document;
      try {
        const view = viewOf(document);
        if (!published.has(view)) void connection.sendDiagnostics({ uri, version, diagnostics: diagnosticsOf(view) });
        published.add(view);
      } catch (error) {
        connection.console.error(`Cannot analyse ${uri}: ${String(error)}`);
      }
    }
  }

  /** Forgets what a change may have touched: the document's own view, and that of every document with imports. */
  function invalidate(uri?: string): void {
    for (const [key, view] of views) if (key === uri || view.loaded.program.imports.length > 0) views.delete(key);
    clearTimeout(timer);
    timer = setTimeout(publish, QUIET_MS);
  }

  documents.onDidChangeContent(({ document }) => invalidate(document.uri));
  documents.onDidSave(({ document }) => invalidate(document.uri));
  documents.onDidClose(({ document: { uri } }) => {
    invalidate(uri);
    void connection.sendDiagnostics({ uri, diagnostics: [] });
  });
  connection.onDidChangeWatchedFiles(() => invalidate());
  return viewOf;
}

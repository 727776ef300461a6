import { type CodeAction, CodeActionKind, type Range, type TextEdit } from "vscode-languageserver";
import { fixManifest } from "../../analyzer/mod.ts";
import { formatObstacles, formatSource } from "../../language/mod.ts";
import { escapeText } from "../output/mod.ts";
import { rangeOf, type View } from "./view.ts";

/** One edit of whole lines, as small as it can be, so that the editor keeps its cursor and marks. */
function editsTo({ document }: View, text: string): TextEdit[] {
  const [before, after] = [document.getText().split(/(?<=\n)/), text.split(/(?<=\n)/)];
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  if (head === before.length && head === after.length) return [];
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const at = (lines: number) => document.positionAt(before.slice(0, lines).join("").length);
  return [
    {
      range: { start: at(head), end: at(before.length - tail) },
      newText: after.slice(head, after.length - tail).join(""),
    },
  ];
}

export function formatEdits(view: View): TextEdit[] {
  const { loaded, document } = view;
  return formatObstacles(loaded).length > 0 ? [] : editsTo(view, formatSource(loaded.program.root, document.getText()));
}

/** For the diagnostics in the range: the name that was meant, the entry that is missing, and then all that are. */
export function quickFixes(view: View, range: Range): CodeAction[] {
  const { document, loaded, reload } = view;
  const action = (title: string, edits: TextEdit[]): CodeAction => {
    return { title: escapeText(title), kind: CodeActionKind.QuickFix, edit: { changes: { [document.uri]: edits } } };
  };
  const inRange = view.checked().filter(({ span }) => {
    const { start, end } = rangeOf(view, span);
    return span.file === loaded.program.root && start.line <= range.end.line && end.line >= range.start.line;
  });
  const renames = inRange.flatMap(({ span, replacement }) =>
    replacement === undefined
      ? []
      : action(`Change to ${replacement}`, [{ range: rangeOf(view, span), newText: replacement }]),
  );
  // Each fix costs an analysis, so a selection gets one for its first use only.
  const undeclared = inRange.find(({ code }) => code.endsWith("_not_declared"));
  if (!undeclared) return renames;
  const here = fixManifest(document.getText(), reload, { only: undeclared.span });
  const all = fixManifest(document.getText(), reload);
  return [
    ...renames,
    ...(here.added.length > 0 ? [action(`Declare ${here.added.join(", ")}`, editsTo(view, here.source))] : []),
    ...(all.added.length > here.added.length
      ? [action(`Declare all ${all.added.length} missing requirements`, editsTo(view, all.source))]
      : []),
  ];
}

// Adds lines to a file's `requires` block. No existing character changes, so comments, line ends and a BOM stay.
import { lineText, positionOf, type Program, type Span } from "../../../language/mod.ts";

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";

function indentUnit({ root, allCommands }: Program): string {
  const command = allCommands.find(({ span }) => span.file === root);
  return (command && indentOf(lineText(root, positionOf(command.span).line + 1))) || "    ";
}

/** Inserts lines before a line, which is counted from 1. */
function insertLines(source: string, line: number, lines: readonly string[]): string {
  const lineEnd = /\r?\n/.exec(source)?.[0] ?? "\n";
  let offset = source.startsWith("\ufeff") ? 1 : 0;
  for (let passed = 1; passed < line; passed += 1) offset = source.indexOf("\n", offset) + 1;
  return source.slice(0, offset) + lines.map((text) => text + lineEnd).join("") + source.slice(offset);
}

/** Above the first command or template and the comments that belong to it; failing that, at the top. */
function placeForBlock({ root, allCommands, templates }: Program): number {
  const first = [...allCommands, ...templates.values()]
    .filter(({ span }) => span.file === root)
    .reduce((least, { span }) => Math.min(least, span.start), Infinity);
  if (first === Infinity) return root.text.startsWith("#!") ? 2 : 1;
  let { line } = positionOf({ file: root, start: first });
  while (line > 1 && /^\s*#(?!!)/.test(lineText(root, line - 1))) line -= 1;
  return line;
}

export function ownBlock({ manifest, root }: Program): Span | undefined {
  return manifest?.blocks.findLast(({ file }) => file === root);
}

/** The source, of which `program` is the loaded form, with these entries at the end of its block or in a new one. */
export function withEntries(source: string, program: Program, entries: readonly string[]): string {
  const { root } = program;
  const block = ownBlock(program);
  if (!block) {
    const line = placeForBlock(program);
    const gap = line > 1 && lineText(root, line - 1).trim() !== "" ? [""] : [];
    const unit = indentUnit(program);
    return insertLines(source, line, [...gap, "requires", ...entries.map((entry) => unit + entry), "end", ""]);
  }
  const [opening, closing] = [positionOf(block).line, positionOf({ file: root, start: block.end - 1 }).line];
  const indent =
    (closing > opening + 1 && indentOf(lineText(root, opening + 1))) ||
    indentOf(lineText(root, opening)) + indentUnit(program);
  return insertLines(
    source,
    closing,
    entries.map((entry) => indent + entry),
  );
}

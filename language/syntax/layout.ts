// Where each line of a file stands, for the tools that work on text: the formatter and editors.
import type { SourceFile } from "../source.ts";
import { readDocument } from "./document.ts";
import type { Context } from "./forms.ts";
import { type Line } from "./lines.ts";
import { contextInside, isArm } from "./outline.ts";
import { newReport } from "./report.ts";
import { contextOf } from "./short_forms.ts";

export interface PlacedLine {
  readonly line: Line;
  readonly role: "statement" | "arm" | "end" | "comment";
  /** The context that it stands in, and the one that the next line would. */
  readonly context: Context;
  readonly after: Context;
  /** In levels of indentation. */
  readonly depth: number;
}

/** `inner` is the depth of the lines just above an arm or an `end`. */
type Place = PlacedLine & { readonly inner: number };

/** Every statement and comment of a file, in order. It works on a broken file too. */
export function placeLines(file: SourceFile): PlacedLine[] {
  const { lines, top } = readDocument(file, "file", newReport());
  const places = new Map<Line, Place>();
  placeBlock(top, undefined, "file", 0, places);
  let next: Place | undefined;
  const placed = lines.toReversed().map((line): PlacedLine => {
    const place = places.get(line);
    if (place) return (next = place);
    // A comment goes with the next statement, unless it is the last thing in a block or an arm.
    const trails = next?.role === "end" || (next?.role === "arm" && line.indent > next.line.indent);
    const context = next?.context ?? "file";
    return { line, role: "comment", context, after: context, depth: (trails ? next?.inner : next?.depth) ?? 0 };
  });
  return placed.toReversed();
}

/** Gives the depth of the block's last lines. */
function placeBlock(
  lines: readonly Line[],
  opener: Line | undefined,
  blockContext: Context,
  base: number,
  places: Map<Line, Place>,
): number {
  const armDepth = opener && opener.shape.keyword === "match" ? base : base - 1;
  let depth = base;
  for (const line of lines) {
    if (opener && isArm(line, opener)) {
      const context = contextOf(line, opener, blockContext);
      places.set(line, { line, role: "arm", context, after: context, depth: armDepth, inner: depth });
      depth = armDepth + 1;
      continue;
    }
    const context = contextOf(line, opener, blockContext);
    const inside = (line.body && contextInside(line, context)) ?? context;
    places.set(line, { line, role: "statement", context, after: inside, depth, inner: depth });
    const inner = line.body ? placeBlock(line.body, line, inside, depth + 1, places) : depth;
    if (line.end) places.set(line.end, { line: line.end, role: "end", context: inside, after: context, depth, inner });
  }
  return depth;
}

// Runs the grammar, and gives its trees as plain data.
import type { TreeCursor } from "@lezer/common";
import { createParser } from "#parser";
import { once } from "../memoised.ts";

/** Ends a piece of the parser's input, even inside a quote. */
export const PIECE_END = "\0\n";

/** A node of the grammar's tree. Its offsets count from the start of its statement. */
export interface Node {
  readonly name: string;
  readonly from: number;
  readonly to: number;
  readonly children: readonly Node[];
}

/** Loading the parser takes a share of a short run, so it waits for the first line that needs it. */
export const loadParser = once(createParser);

/** Copies a part of the tree. Many lines share one tree, and a cursor is slow to move. */
function nodeAt(cursor: TreeCursor, base: number): Node {
  const children: Node[] = [];
  if (cursor.firstChild()) {
    do children.push(nodeAt(cursor, base));
    while (cursor.nextSibling());
    cursor.parent();
  }
  return { name: cursor.name, from: cursor.from - base, to: cursor.to - base, children };
}

/** The tree of each statement of `input`, with the offset that it starts at. */
export function parseLines(input: string, limit = Infinity): { node: Node; at: number }[] {
  const lines = [];
  const cursor = loadParser().parse(input).cursor();
  for (let more = cursor.firstChild(); more && lines.length < limit; more = cursor.nextSibling())
    lines.push({ at: cursor.from, node: nodeAt(cursor, cursor.from) });
  return lines;
}

type Packed = [name: string, from: number, to: number, children: Packed[]];

const packed = ({ name, from, to, children }: Node): Packed => [name, from, to, children.map(packed)];
const unpacked = (node: Packed): Node => ({
  name: node[0],
  from: node[1],
  to: node[2],
  children: node[3].map(unpacked),
});

/** A tree as short text, which costs a run nothing until it is unpacked. */
export const packTree = (node: Node): string => JSON.stringify(packed(node));
export const unpackTree = (text: string): Node => unpacked(JSON.parse(text) as Packed);

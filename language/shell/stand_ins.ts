// A parser takes a string, so each hole goes through it as a run of characters that the script does not hold.
import { type Hole, isWithin, type Origin, piecesOf, type Text } from "../text.ts";

export interface StandIns {
  readonly source: string;
  readonly marks: readonly Origin[];
  /** Splits parsed text into its literal pieces and the numbers of the holes between them. */
  readonly split: (text: string) => readonly (string | number)[];
  readonly holes: readonly Hole[];
  /** The holes that follow a `$` or a backslash, which gives even their first character a meaning. */
  readonly escaped: ReadonlySet<number>;
}

const FIRST_PRIVATE_CHARACTER = 0xe000;

function unusedCharacter(literals: string): string {
  const used = new Set(literals.match(/[\ue000-\uffff]/g));
  let code = FIRST_PRIVATE_CHARACTER;
  while (used.has(String.fromCodePoint(code))) code += 1;
  return String.fromCodePoint(code);
}

export function withStandIns(script: Text): StandIns {
  if (typeof script === "string")
    return { source: script, marks: [], split: (text) => [text], holes: [], escaped: new Set() };
  const pieces = piecesOf(script);
  const fence = unusedCharacter(pieces.filter((piece) => typeof piece === "string").join(""));
  const holes: Hole[] = [];
  const escaped = new Set<number>();
  const source = pieces.map((piece, index) => {
    if (typeof piece === "string") return piece;
    const before = pieces[index - 1];
    if (typeof before === "string" && /[$\\]/.test(before.slice(-1))) escaped.add(holes.length);
    return `${fence}${holes.push(piece) - 1}${fence}`;
  });
  const standIn = new RegExp(`${fence}(\\d+)${fence}`);
  const split = (text: string): (string | number)[] =>
    text.split(standIn).map((piece, index) => (index % 2 === 1 ? Number(piece) : piece));
  return { source: source.join(""), marks: script.marks, split, holes, escaped };
}

/** A directory of the host is taken to have a plain name: nobody who runs the file chooses it. */
export function mayHoldSyntax(hole: Hole): boolean {
  return !isWithin(hole, "word") && hole.directory !== true;
}

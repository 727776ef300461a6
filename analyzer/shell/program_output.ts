// How far a program's output is trusted. The table says what output is made of, and only for a few programs what it is.
import {
  concat,
  holesOf,
  known,
  loneHole,
  mapHoles,
  type Origin,
  originsOf,
  Pattern,
  piecesOf,
  show,
  type Text,
} from "../../language/mod.ts";
import { computeFilter, hasFilter } from "../models/programs/filters/mod.ts";
import { isSilent } from "../models/programs/silent_programs.ts";
import { isAmong } from "../models/programs/words.ts";
import { derive } from "../solver/holes.ts";
import type { Command } from "./command.ts";

const DOUBTED = "what a file or a program is expected to give";
/** They print exactly what the table says, on one line. */
const PRINTS_A_PATH = "mktemp pwd basename dirname realpath readlink";

const isDoubt = ({ name }: Origin): boolean => name === DOUBTED;

/** Marks text whose known parts may be wrong. It goes through pipes as it is, and matters once a script looks at it. */
export function doubted({ current }: Command, text: Text): Text {
  if (loneHole(text)) return text;
  return concat(new Pattern([], [{ source: "program", name: DOUBTED, span: current.site.span }]), text);
}

/** One text that a script may find: doubted text is tried as it is, and as anything made from it. */
export function withDoubt({ current }: Command, text: Text): Text {
  if (typeof text === "string" || !text.marks.some(isDoubt)) return text;
  const plain = concat(
    new Pattern(
      text.pieces,
      text.marks.filter((mark) => !isDoubt(mark)),
    ),
  );
  return !current.isCrowded && current.either() ? plain : derive(current, [plain]);
}

/** A pattern may match several files, and a path tool prints the names that it matches. */
const hasPattern = (args: readonly Text[]): boolean => args.some((arg) => /[*?[]/.test(known(arg) ?? ""));

function isExactPath(name: string, args: readonly Text[], output: Text): boolean {
  if (name === "realpath" || name === "readlink") return holesOf(output).some(({ directory }) => directory);
  if (name !== "dirname" && name !== "basename") return true;
  // They refuse an option that they lack, and then print nothing.
  if (args[0] !== "--" && /^-./.test(show(args[0] ?? ""))) return false;
  if (name === "dirname" && args.filter((arg) => arg !== "--").length !== 1) return false;
  if (hasPattern(args)) return false;
  // Unknown text at the end of a path may hold further slashes.
  const last = piecesOf(args.at(-1) ?? "").findLast((piece) => typeof piece === "object" || piece.includes("/"));
  return typeof last !== "object" || last.alphabet === "name" || last.entry === true || holesOf(output).length > 0;
}

/** What the table gave for a program, as a script may rely on it. */
export function trustedOutput(
  command: Command,
  name: string,
  args: readonly Text[],
  output: Text,
  hasReadFiles: boolean,
): Text {
  if (isSilent(name, args)) return "";
  // The parent of an unknown path is spelt with `..`, which names the place but is not what is printed.
  if (name === "dirname" && /\*[^/]*\/\.\./.test(show(output)))
    return concat(
      mapHoles(output, (hole) => (hole.directory ? hole : { ...hole, loose: true })),
      "\n",
    );
  // The last name of the home or the working directory is no directory of the host itself.
  if (name === "basename" && holesOf(output).some(({ directory }) => directory))
    return concat(derive(command.current, [output], { nonEmpty: true }), "\n");
  if (isAmong(name, PRINTS_A_PATH) && isExactPath(name, args, output)) return concat(output, "\n");
  return isAmong(name, "cat tee") && !hasReadFiles && args.every((arg) => name === "tee" || arg === "-")
    ? output
    : doubted(command, output);
}

/** A common filter on known text. `expected` is what the table gave, which knows whether that decodes something. */
export function filtered(
  name: string,
  args: readonly Text[],
  input: Text | undefined,
  expected: Text,
): { output: Text; status: number | "either" } | undefined {
  if (!hasFilter(name)) return undefined;
  const words = args.flatMap((arg) => known(arg) ?? []);
  if (words.length < args.length) return undefined;
  if (isAmong(name, "basename dirname") && hasPattern(args)) return undefined;
  const result = computeFilter(name, words, (path) => (path === "-" && input !== undefined ? known(input) : undefined));
  if (!result || result.output.includes("\0")) return undefined;
  const marks = [
    ...[input ?? "", ...args].flatMap((text) => (typeof text === "string" ? [] : text.marks)),
    ...originsOf(expected).filter(({ decoded }) => decoded),
  ];
  return {
    output: concat(new Pattern([result.output], marks)),
    status: marks.some(isDoubt) ? "either" : result.status,
  };
}

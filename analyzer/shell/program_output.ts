// How far a program's output is trusted. The table says what output is made of, and only for a few programs what it is.
import {
  concat,
  copyWith,
  type Hole,
  holesOf,
  isPathName,
  known,
  loneHole,
  loosened,
  mapHoles,
  type Origin,
  originsOf,
  Pattern,
  piecesOf,
  prefixOf,
  show,
  type Text,
} from "../../language/mod.ts";
import { LINKED } from "../domain/locations.ts";
import { marksAfterFilter, withoutNuls } from "../domain/nuls.ts";
import { DOUBTED, maySurprise } from "../domain/trust_marks.ts";
import { descriptorNamed } from "../models/programs/descriptor_names.ts";
import { computeFilter, hasFilter } from "../models/programs/filters/mod.ts";
import { isSilent } from "../models/programs/table/mod.ts";
import { isAmong, literal } from "../models/programs/words.ts";
import { derive } from "../solver/holes.ts";
import type { Command } from "./command.ts";

/** A shell command, or the start of a program by perch. */
type Reader = Pick<Command, "current">;

/** They print exactly what the table says, on one line. */
export const PRINTS_A_PATH = "mktemp pwd basename dirname realpath readlink";

const isDoubt = ({ name }: Origin): boolean => name === DOUBTED;

/** Whether a script could rule something out for this unknown text. A checksum's sample says how far that holds for it. */
const promises = ({ alphabet, not, constant, digestOf }: Hole): boolean =>
  !digestOf && (alphabet !== "any" || constant === true || (not ?? []).length > 0);

const withMark = ({ current }: Reader, text: Text): Text =>
  concat(new Pattern([], [{ source: "program", name: DOUBTED, span: current.site.span }]), text);

/** Marks text whose known parts may be wrong. It goes through pipes as it is, and matters once a script looks at it. */
export function doubted(reader: Reader, text: Text): Text {
  const hole = loneHole(text);
  return hole && !promises(hole) ? text : withMark(reader, text);
}

const withoutMark = ({ pieces, marks }: Pattern): Text =>
  concat(
    new Pattern(
      pieces,
      marks.filter((mark) => !isDoubt(mark)),
    ),
  );

/** One text that a script may find: doubted text is tried as it is, and as anything made from it. */
export function withDoubt({ current }: Command, text: Text): Text {
  if (typeof text === "string" || !text.marks.some(isDoubt)) return text;
  const plain = withoutMark(text);
  return !current.isCrowded && current.either() ? plain : derive(current, [plain]);
}

/** Doubted text that has unknown parts, as one text with which no comparison is decided. It names the same place. */
export function withLooseDoubt(text: Text): Text {
  const isDoubted = typeof text !== "string" && known(text) === undefined && text.marks.some(isDoubt);
  return isDoubted ? loosened(withoutMark(text)) : text;
}

/** A pattern may match several files, and a path tool prints the names that it matches. */
const hasPattern = (args: readonly Text[]): boolean => args.some((arg) => /[*?[]/.test(known(arg) ?? ""));

function isExactPath({ current }: Reader, name: string, args: readonly Text[], output: Text): boolean {
  if (name === "realpath" || name === "readlink" || name === "pwd") {
    // Only a simulation resolves the links that the run has made.
    const mayDiffer = args.some((arg) => prefixOf(arg).startsWith("--rel")) || current.isMarked(LINKED);
    if (mayDiffer && !current.analysis.host.isDescribed) return false;
    return name === "pwd" || holesOf(output).some(({ directory, loose }) => directory && !loose);
  }
  if (name !== "dirname" && name !== "basename") return true;
  // They refuse an option that they lack, and then print nothing.
  if (args[0] !== "--" && /^-./.test(show(args[0] ?? ""))) return false;
  if (name === "dirname" && args.filter((arg) => arg !== "--").length !== 1) return false;
  if (hasPattern(args)) return false;
  // Unknown text at the end of a path may hold further slashes.
  const last = piecesOf(args.at(-1) ?? "").findLast((piece) => typeof piece === "object" || piece.includes("/"));
  return typeof last !== "object" || isPathName(last) || holesOf(output).length > 0;
}

/** Whether all that the program prints is its input, once. */
export function copiesInput(name: string, args: readonly Text[]): boolean {
  if (name === "cat") return args.length === 0 || (args.length === 1 && args[0] === "-");
  const isFile = (arg: Text): boolean => !prefixOf(arg).startsWith("-") && descriptorNamed(literal(arg)) === undefined;
  return name === "tee" && args.every((arg) => isFile(arg) || /^(?:-[aip]+|--append|--)$/.test(literal(arg)));
}

/** What a program was given. */
export interface Given {
  readonly args: readonly Text[];
  readonly input: Text | undefined;
  readonly hasReadFiles: boolean;
}

/** What a model says of text that it makes up holds. What was known of text that it passes on need not. */
function isMadeUp(output: Text, { args, input = "", hasReadFiles }: Given): boolean {
  const hole = loneHole(output);
  const holdsIt = (text: Text): boolean => typeof text !== "string" && holesOf(text).some(({ id }) => id === hole?.id);
  return hole !== undefined && !hasReadFiles && !holdsIt(input) && !args.some(holdsIt);
}

/** What the table gave for a program, as a script may rely on it. */
export function trustedOutput(command: Reader, name: string, given: Given, output: Text): Text {
  const { args, hasReadFiles } = given;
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
  if (isAmong(name, PRINTS_A_PATH) && isExactPath(command, name, args, output)) {
    // A slash in the unknown part would cut off the known start.
    const mayBeCut = name === "basename" && prefixOf(output) !== "" && !holesOf(output).every(isPathName);
    return concat(mayBeCut ? loosened(output) : output, "\n");
  }
  // An unknown path stays one that is not empty. The caller allows for a failure.
  const hole = loneHole(output);
  if (isAmong(name, PRINTS_A_PATH) && hole && !hole.directory) return concat(copyWith(hole, { constant: false }));
  if ((copiesInput(name, args) && !hasReadFiles) || isMadeUp(output, given)) return output;
  return doubted(command, output);
}

/** A common filter on known text. `expected` is what the table gave, which knows whether that decodes something. */
export function filtered(
  reader: Reader,
  name: string,
  args: readonly Text[],
  input: Text | undefined,
  expected: Text,
): { output: Text; status: number | "either" } | undefined {
  if (!hasFilter(name)) return undefined;
  const words = args.flatMap((arg) => known(arg) ?? []);
  if (words.length < args.length) return undefined;
  if (isAmong(name, "basename dirname") && hasPattern(args)) return undefined;
  const read = (path: string): string | undefined => (path === "-" && input !== undefined ? known(input) : undefined);
  const result = computeFilter(name, words, read, { mayPrintNul: reader.current.analysis.host.isDescribed });
  if (!result) return undefined;
  const marks = [
    ...[input ?? "", ...args].flatMap((text) => marksAfterFilter(text, copiesInput(name, args))),
    ...originsOf(expected).filter(({ decoded }) => decoded),
  ];
  const output = withoutNuls(concat(new Pattern([result.output], marks)), reader.current.site.span);
  return {
    output,
    status: marks.some(isDoubt) || maySurprise(output) ? "either" : result.status,
  };
}

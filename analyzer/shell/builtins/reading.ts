// `read` and `mapfile`.
import {
  concat,
  holesOf,
  joinTexts,
  known,
  mapHoles,
  piecesOf,
  show,
  splitText,
  type Text,
} from "../../../language/mod.ts";
import { literalRun } from "../../domain/edit_log.ts";
import { withEmptyColumns } from "../../domain/checksum_columns.ts";
import { afterEdit } from "../../domain/checksum_edits.ts";
import { holdsDigest, withSample } from "../../domain/checksum_samples.ts";
import { textOf } from "../../domain/values.ts";
import { forgetMissingFiles } from "../../models/uncertain_changes.ts";
import { derive, unknownText } from "../../solver/holes.ts";
import { forgetAnswers } from "../answers.ts";
import { type Command, EITHER, endsWith, OK, wholeNumber } from "../command.ts";
import { maySplit } from "../comparisons.ts";
import { leaveInput, pendingInput } from "../descriptors.ts";
import { mayHoldSeparator, separatorPattern, separatorsOf, withColumns, withFailedChecksum } from "../fields.ts";
import { withDoubt } from "../program_output.ts";
import { withSurprise } from "../surprising_output.ts";
import { assign, assignWords, isName } from "../variables.ts";
import { assignUnknownName } from "./declarations.ts";
import { readFlags } from "./flags.ts";
import type { Builtin, Builtins } from "./mod.ts";

const asSpread = (text: Text): Text => mapHoles(text, (hole) => ({ ...hole, spread: true }));

function inputOf(command: Command, descriptor: number): Text {
  const pending = pendingInput(command, descriptor);
  if (pending !== undefined) return withSurprise(command, withDoubt(command, pending));
  // While the script waits for a person, they may add a file or a program.
  forgetAnswers(command);
  if (command.analysis.host.isDescribed) forgetMissingFiles(command.current);
  return unknownText(command.current, "program", "what the script reads from its input");
}

/** The line as so many variables get it: the last takes all that is left. */
function splitLine(line: Text, separators: string, count: number): Text[] | undefined {
  const parts = splitText(line, separatorPattern(separators));
  if (holesOf(line).some((hole) => mayHoldSeparator(hole, separators))) return count === 1 ? [line] : undefined;
  const isBlank = (at: number): boolean =>
    known(parts.at(at) ?? "?") === "" && known(parts.at(at < 0 ? at - 1 : at + 1) ?? "?")?.trim() === "";
  if (isBlank(0)) parts.splice(0, 2);
  if (isBlank(-1)) parts.splice(-2);
  const length = Math.min(count, Math.ceil(parts.length / 2));
  const rest = parts.slice((length - 1) * 2);
  // A single separator after the last field is dropped.
  const last = rest.length === 3 && known(rest[2] ?? "") === "" ? rest.slice(0, 1) : rest;
  const words = Array.from({ length }, (_, at) => (at < length - 1 ? (parts[at * 2] ?? "") : concat(...last)));
  return count === Infinity && known(words.at(-1) ?? "?") === "" ? words.slice(0, -1) : words;
}

/** Gives false if the variable is read-only. */
function assignRead(command: Command, name: Text, value: Text): boolean {
  if (isName(known(name) ?? "")) return assign(command, known(name) ?? "", value);
  assignUnknownName(command, name, value);
  return true;
}

/** What `read` takes of known input: up to the delimiter of `-d`, and at most as many characters as `-n` says. */
function takenByRead(input: string, flags: ReadonlyMap<string, Text | undefined>): string | undefined {
  const delimiter = known(flags.get("d") ?? "\n");
  const most = flags.has("n") ? wholeNumber(flags.get("n")) : input.length;
  if (!delimiter || most === undefined || most < 0 || flags.has("N")) return undefined;
  return input.slice(0, most).split(delimiter.charAt(0))[0];
}

const read: Builtin = (command, args) => {
  const { current } = command;
  const { flags, operands } = readFlags(args, "pdnNtuai");
  const descriptor = wholeNumber(flags.get("u")) ?? 0;
  const array = known(flags.get("a") ?? "") || undefined;
  const names = operands.length > 0 ? operands.map(({ text }) => text) : ["REPLY"];
  const input = inputOf(command, descriptor);
  const [line = "", ...later] = splitText(input, "\n");
  const separators = operands.length === 0 && !array ? "" : separatorsOf(command);
  const isPlain = ![..."dnNt"].some((flag) => flags.has(flag)) && (flags.has("r") || !show(line).includes("\\"));
  const count = array ? Infinity : names.length;
  const columns = count > 1 ? withColumns(line, separators) : line;
  const words =
    isPlain && separators !== undefined && !maySplit(columns) ? splitLine(columns, separators, count) : undefined;
  /** What the variable at this place gets, where that may be a column of a checksum line. */
  const column = (value: Text, at: number): Text =>
    afterEdit(line, value, (sample, log) => {
      const taken = takenByRead(sample, flags);
      if (separators === undefined || taken === undefined) return undefined;
      log.seeks(sample, [...separators, show(flags.get("d") ?? "").charAt(0)].map(literalRun));
      return known(splitLine(taken, separators, names.length)?.[at] ?? "");
    });
  // dash has none of the other flags.
  command.mayFail = command.shell.dialect !== "bash" && [...flags.keys()].some((flag) => !"rp".includes(flag));
  if (words) {
    leaveInput(command, descriptor, joinTexts(later, "\n"));
    if (array) assignWords(command, array, withFailedChecksum(command, words));
    else if (!names.every((name, at) => assignRead(command, name, withEmptyColumns(column(words[at] ?? "", at)))))
      return endsWith("failed");
    // Output that the table describes need not show its last line end.
    return later.length > 0 ? OK : known(line) === undefined ? EITHER : endsWith(1);
  }
  const anyPart = derive(current, [input]);
  // Any line may come next, and where one variable takes it whole, it keeps its shape.
  const lines =
    names.length === 1 && !array
      ? [line, ...later].filter((each) => known(each) !== "" && holesOf(each).length < piecesOf(each).length)
      : [];
  const value = textOf(current.oneOf([...lines, anyPart]));
  const isAssigned = array
    ? assignWords(command, array, [asSpread(withSample(anyPart, ""))])
    : names.every((name, at) =>
        assignRead(command, name, column(names.length === 1 ? value : derive(current, [input]), at)),
      );
  if (known(input) !== undefined) leaveInput(command, descriptor, concat(input, anyPart), anyPart);
  // The next `read` may start in the middle of the hash.
  else if (holdsDigest(input)) leaveInput(command, descriptor, withSample(input, ""));
  return isAssigned ? EITHER : endsWith("failed");
};

const mapfile: Builtin = (command, args) => {
  const { flags, operands } = readFlags(args, "dnOsuCc");
  const descriptor = wholeNumber(flags.get("u")) ?? 0;
  const input = withColumns(inputOf(command, descriptor), known(flags.get("d") ?? "\n"));
  const name = known(operands[0]?.text ?? "MAPFILE");
  if (flags.has("C")) command.current.emit({ kind: "opaque", what: "the callback of `mapfile`" });
  const isExact =
    [...flags.keys()].join("") === "t" && !maySplit(input) && known(splitText(input, "\n").at(-1) ?? "") === "";
  const lines = isExact ? splitText(input, "\n").slice(0, -1) : [asSpread(derive(command.current, [input]))];
  if (name === undefined) assignUnknownName(command, operands[0]?.text ?? "", input);
  else assignWords(command, name, lines);
  leaveInput(command, descriptor, isExact ? "" : derive(command.current, [input]));
  return EITHER;
};

export const READING: Builtins = { read, "mapfile readarray": mapfile };

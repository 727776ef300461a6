// `cd`, `pushd`, `popd` and `pwd`.
import { concat, holesOf, known, placeText, prefixOf, show, splitText, type Text } from "../../../language/mod.ts";
import { MISSING } from "../../domain/file_tree.ts";
import { LINKED } from "../../domain/locations.ts";
import { textOf } from "../../domain/values.ts";
import { decodeWords, encodeWords, isSpread, oneOfSpread } from "../../domain/word_lists.ts";
import { expect, locate, nodeAt } from "../../host/files.ts";
import { beforePattern, hasMatch } from "../../models/pattern_matches.ts";
import { isAnchored } from "../../models/programs/words.ts";
import { type Command, endsWith, OK } from "../command.ts";
import { decideEmpty } from "../comparisons.ts";
import { write } from "../descriptors.ts";
import { writeError } from "../error_output.ts";
import { globSettings, withoutVanished, withWildcards } from "../fields.ts";
import { directoryStackAt, failedCdAt, variableAt } from "../locations.ts";
import { followsLinks, logicalDirectory, moveTo } from "../logical_directory.ts";
import { noteFailedCd } from "../observations/accidents.ts";
import { doubted } from "../program_output.ts";
import { assign, assignedValue, limited, readVariable } from "../variables.ts";
import { readFlags } from "./flags.ts";
import type { Builtin, Builtins } from "./mod.ts";

const FAILED = endsWith("failed");

/** Whether `cd` and `pwd` are to resolve the links that the run has made. */
function resolvesLinks(command: Command, flags: ReadonlyMap<string, Text>): boolean {
  if (!followsLinks(command.current)) return false;
  return flags.has("P") || (!flags.has("L") && command.isOn("physical"));
}

/**
 * Where `cd` goes. The shell keeps a link's name in its path, so `cd ..` leads back to where the link lies. If nothing is
 * there, or the link is gone, bash tries the path as any other program would take it.
 */
function destination(command: Command, path: Text, isPhysical: boolean): Text {
  const { current } = command;
  if (isPhysical || !followsLinks(current)) return placeText(locate(current, path));
  const directory = locate(current, logicalDirectory(current), { keepsLinks: true });
  const spelt = placeText(locate(current, path, { directory, keepsLinks: true }));
  const isGone = (name: Text): boolean => nodeAt(current, locate(current, name)).kinds === MISSING;
  const triesAgain = (isGone(spelt) || (!isAnchored(path) && isGone(placeText(directory)))) && command.isBash();
  return triesAgain ? placeText(locate(current, path)) : spelt;
}

/** The file tree lists no entry under a pattern's own name, though one that it lists may match. */
function expectDirectory(command: Command, path: Text): void {
  const { current } = command;
  const place = locate(current, path);
  const mayMatch =
    beforePattern(place) &&
    nodeAt(current, place).kinds === MISSING &&
    hasMatch(current, concat(path, "/"), globSettings(command)) !== false;
  if (mayMatch) current.mayFail("file_not_found", `possibly, no directory matches ${show(path)}`);
  else expect(current, path, "directory");
}

/** Gives false where the directory cannot be entered. */
function enter(command: Command, path: Text, flags: ReadonlyMap<string, Text> = new Map()): boolean {
  const { current } = command;
  const target = (): Text => destination(command, withWildcards(path), resolvesLinks(command, flags));
  const isHere = holesOf(path).some(({ directory }) => directory) ? false : decideEmpty(current, path) === "";
  // The empty name leaves the directory as it is, and succeeds.
  if (isHere) command.mayFail = true;
  else if (command.analysis.host.isDescribed)
    expectDirectory(command, current.isMarked(LINKED) ? target() : withWildcards(path));
  else if (known(path) !== "." && known(path) !== "/" && current.either()) {
    noteFailedCd(command, path);
    writeError(command);
    return false;
  }
  // Going up from the wrong directory leads to another wrong one.
  if (current.isMarked(failedCdAt(command)) && !prefixOf(path).startsWith(".."))
    current.write(failedCdAt(command), undefined);
  assign(command, "OLDPWD", logicalDirectory(current));
  current.write(variableAt(command, "PWD"), undefined);
  if (!isHere) moveTo(current, limited(command, target()));
  return true;
}

/** A `CDPATH` that the script has set names further directories in which a relative path may lie. */
function alongSearchPath(command: Command, path: Text): Text {
  const isRelative = /^(?!\/|\.\.?(?:\/|$))./.test(prefixOf(path));
  const directories = splitText((isRelative && assignedValue(command, "CDPATH")) || "", ":").filter(Boolean);
  return command.current.choose([path, ...directories.map((directory) => concat(directory, "/", path))]);
}

const changeDirectory: Builtin = (command, args) => {
  const { flags, operands } = readFlags(args);
  const [operand] = withoutVanished(command, operands);
  const isBack = operand?.text === "-";
  const named = operand && !isBack ? operand.text : readVariable(command, isBack ? "OLDPWD" : "HOME").value;
  // Without the variable bash fails, and dash stays where it is.
  const path = named ?? (command.isBash() ? undefined : "");
  if (path === undefined) return FAILED;
  const found = alongSearchPath(command, path);
  if (!enter(command, found, flags)) return FAILED;
  if (isBack) write(command, concat(path, "\n"));
  else if (found !== path) write(command, doubted(command, concat(found, "\n")));
  return OK;
};

const useStack: Builtin = (command, args, name) => {
  const { current } = command;
  const stack = decodeWords(textOf(current.read(directoryStackAt(command)) ?? ""));
  const [operand] = readFlags(args).operands;
  const here = logicalDirectory(current);
  const isPush = name === "pushd" && operand !== undefined;
  const target = isPush ? operand.text : stack.at(-1);
  if (target === undefined || !command.isBash() || !enter(command, oneOfSpread(target))) return FAILED;
  const rest = isPush || isSpread(target) ? stack : stack.slice(0, -1);
  current.write(directoryStackAt(command), limited(command, encodeWords(name === "pushd" ? [...rest, here] : rest)));
  write(command, command.unknown("the directory stack"));
  return OK;
};

const printDirectory: Builtin = (command, args) => {
  const { current } = command;
  const here = resolvesLinks(command, readFlags(args).flags)
    ? placeText(locate(current, "."))
    : logicalDirectory(current);
  // `-P` also resolves links that the analysis does not follow: those of the host, and outside a simulation any.
  const mayDiffer =
    args.length > 0 && (known(here) !== undefined || (!current.analysis.host.isDescribed && current.isMarked(LINKED)));
  write(command, concat(mayDiffer ? doubted(command, here) : here, "\n"));
  return OK;
};

export const DIRECTORIES: Builtins = { cd: changeDirectory, "pushd popd": useStack, pwd: printDirectory };

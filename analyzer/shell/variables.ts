// Reading and assigning variables. One that the script has not assigned comes from its environment.
import {
  concat,
  holesOf,
  known,
  loneHole,
  mapHoles,
  mayBeEmpty,
  originsOf,
  type Piece,
  piecesOf,
  readsEnv,
  type Text,
} from "../../language/mod.ts";
import { keyOf } from "../domain/identity.ts";
import { namesPlace } from "../domain/shapes.ts";
import { valueAt } from "../domain/state.ts";
import { isSingle } from "../domain/store.ts";
import { lostText, mergeTexts, textOf } from "../domain/values.ts";
import { decodeWords, encodeWords, isSpread, isWordList, mergeWordLists, oneOfSpread } from "../domain/word_lists.ts";
import { hostFact, hostVariable } from "../host/host_facts.ts";
import { surroundingVariable } from "../host/surroundings.ts";
import { ownVariable } from "../host/variables.ts";
import { deniesProgramsWrites } from "../models/confinement.ts";
import { privateTempDirectory } from "../models/file_changes.ts";
import { ungated } from "../models/gate.ts";
import { isAmong } from "../models/programs/words.ts";
import { exposeToAll } from "../solver/exposure.ts";
import { derive, mayOutgrowMemory, unknownText, withAssumptions, withStep } from "../solver/holes.ts";
import { load } from "../solver/joins.ts";
import { MAX_PIECES, MAX_SHELL_TEXT } from "../solver/limits.ts";
import { calculate } from "./arithmetic.ts";
import { type Command, wholeNumber } from "./command.ts";
import { userId } from "./host_questions.ts";
import { attributesAt, knownPositionsAt, statusAt, hadTrapAt, unseenCodeAt, variableAt } from "./locations.ts";
import { logicalDirectory } from "./logical_directory.ts";
import { blurred } from "./messages.ts";
import { describedShellVariable, describedVariable } from "./simulation/host_variables.ts";
import { setByUnseenCode } from "./unseen_code.ts";

const CHANGING_NUMBERS = "! RANDOM SRANDOM SECONDS LINENO BASHPID EPOCHSECONDS BASH_SUBSHELL SHLVL";
const CHANGING_TEXTS = "- _ FUNCNAME PIPESTATUS BASH_COMMAND BASH_LINENO SHELLOPTS BASHOPTS EPOCHREALTIME";
/** The shell goes on changing these after the script has assigned them. */
const CHANGING: ReadonlySet<string> = new Set(`${CHANGING_NUMBERS} ${CHANGING_TEXTS}`.split(" "));
/** bash makes these read-only, unless they come from the environment. */
const FIXED_BY_BASH = "UID EUID PPID BASH_VERSINFO SHELLOPTS BASHOPTS";
const SHELL_FACTS = "BASH_VERSION BASH_VERSINFO ZSH_VERSION KSH_VERSION OSTYPE HOSTTYPE MACHTYPE HOSTNAME GROUPS";

export interface Variable {
  /** `undefined` if it is unset. */
  readonly value: Text | undefined;
  /** If the value is empty, that may be because it is unset. */
  readonly mayBeUnset?: boolean;
}

export const isName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);

function lastStatus(command: Command): Text {
  if (command.hasSubstituted) return command.unknownNumber("exit status");
  const status = command.current.read(statusAt(command)) ?? 0;
  return status === "failed" ? command.unknownNumber("exit status", { not: ["0"] }) : textOf(status);
}

/** What the shell itself provides under this name. */
function shellsOwn(command: Command, name: string): Variable | undefined {
  const { current, shell } = command;
  if (name === "?") return { value: lastStatus(command) };
  if (name === "PWD") return { value: logicalDirectory(current) };
  if (name === "IFS") return { value: " \t\n" };
  if (name === "OPTIND") return { value: "1" };
  if (name === "$" || name === "PPID") return { value: command.unknownNumber("process id", { id: `pid${name}` }) };
  if (isAmong(name, CHANGING_NUMBERS)) {
    // `$!` needs a background job, and dash has none of the others.
    const mayLack = !current.analysis.host.isDescribed && (name === "!" || shell.dialect !== "bash");
    return { value: command.unknown(name, { alphabet: mayLack ? "name" : "number" }), mayBeUnset: true };
  }
  // The last word of the command before is not followed.
  if (name === "_") return { value: lostText({ id: current.holeId(), span: current.site.span }) };
  if (isAmong(name, CHANGING_TEXTS)) return { value: command.unknown(name), mayBeUnset: true };
  if (name === "BASH_SOURCE") return { value: shell.code.run.path ?? readVariable(command, "0").value };
  if (name === "UID" || name === "EUID") return command.isBash() ? { value: userId(command) } : undefined;
  if (!isAmong(name, SHELL_FACTS)) return undefined;
  return (
    describedShellVariable(command, name) ?? { value: command.unknown(name, { alphabet: "word" }), mayBeUnset: true }
  );
}

function inherited(command: Command, name: string, isAssignedElsewhere: boolean): Variable {
  const { current, shell } = command;
  const own = shellsOwn(command, name);
  if (own) return own;
  if (current.isMarked(unseenCodeAt(command))) {
    if (current.isTest && current.either()) {
      const value = setByUnseenCode(current.site.span);
      // Otherwise a later read would take the inherited value, of which this test says nothing.
      if (!current.analysis.preset.tracksDataFlow || command.shown) return { value, mayBeUnset: true };
      current.write(variableAt(command, name), value);
      return { value: textOf(current.read(variableAt(command, name)) ?? value), mayBeUnset: true };
    }
  }
  if (name === "HOME" && shell.realm !== "local") return { value: hostFact(current, "home_dir") };
  if (shell.realm !== "local") return { value: unknownText(current, "program", `$${name}`), mayBeUnset: true };
  if (name === "TMPDIR" && deniesProgramsWrites(current)) return { value: privateTempDirectory(current) };
  const given = ownVariable(current, name);
  if (given !== undefined) return { value: given === false ? undefined : given };
  // A name in lower case that the script assigns is its own, even where it comes too late.
  if (name !== "HOME" && !(isAssignedElsewhere && /[a-z]/.test(name))) ungated(current, readsEnv(name));
  const { host } = current.analysis;
  const around = surroundingVariable(current, name);
  if (around !== undefined) return { value: around, mayBeUnset: name !== "PATH" };
  if (host.isDescribed) return describedVariable(command, name);
  const isMerged = current.isOverfull || (current.isCrowded && current.readsPart);
  if (command.shown || (isMerged && !/^(?:HOME|TMPDIR)$/.test(name)))
    return { value: unknownText(current, "env", name), mayBeUnset: true };
  return { value: name === "TMPDIR" ? hostFact(current, "temp_dir") : hostVariable(current, name), mayBeUnset: true };
}

/** One text for all that a variable may be, where that loses no host, directory or list. */
function mergedValue(command: Command, name: string): Variable | undefined {
  const { current, analysis } = command;
  const stored = load(analysis, current.state, variableAt(command, name));
  if (!stored || isSingle(stored) || !(current.readsPart || current.isOverfull) || CHANGING.has(name)) return undefined;
  const texts = stored.alternatives.map((value) => (value === false ? "" : textOf(value)));
  if (texts.some((text) => isWordList(text) || namesPlace(text))) return undefined;
  if (stored.absent) texts.push(inherited(command, name, true).value ?? "");
  const value = mergeTexts(texts, { id: `read:${name}`, span: current.site.span });
  return { value, mayBeUnset: stored.absent || stored.alternatives.includes(false) };
}

/** A changing variable is an ordinary one in a shell that lacks it, and in bash once it has been unset. */
function keepsAssigned(command: Command, name: string): boolean {
  const { current, analysis } = command;
  return name !== "_" && !analysis.host.isDescribed && current.isMarked(variableAt(command, name)) && current.either();
}

/** The variable's whole value, which for an array is a word list. */
export function readWhole(command: Command, name: string): Variable {
  const { current } = command;
  const location = variableAt(command, name);
  const mayBeTrapped = command.shell.tables.assignedByTraps.has(name) && current.isMarked(hadTrapAt(command));
  if (mayBeTrapped && (current.isOverfull || current.either()))
    return { value: setByUnseenCode(current.site.span), mayBeUnset: true };
  const shown = command.shown && load(command.analysis, current.state, location);
  if (shown && !isSingle(shown)) {
    const outer = shown.absent ? inherited(command, name, true) : { value: "" };
    const text = blurred([...shown.alternatives, outer.value ?? ""], shown.alternatives.some(isWordList));
    return {
      value: isSpread(text) ? encodeWords([text]) : text,
      mayBeUnset: outer.value === undefined || outer.mayBeUnset === true || shown.alternatives.includes(false),
    };
  }
  const merged = current.isCrowded && !current.isTest ? mergedValue(command, name) : undefined;
  if (merged) return merged;
  const value = CHANGING.has(name) && !keepsAssigned(command, name) ? undefined : current.read(location);
  if (value === undefined) return inherited(command, name, valueAt(current.state, location) !== undefined);
  if (value === false) return { value: undefined };
  const text = textOf(
    command.shown || (current.isCrowded && !current.isTest) ? value : withAssumptions(current, value),
  );
  return { value: text, mayBeUnset: typeof text !== "string" && holesOf(text)[0]?.id === "unseen" };
}

/** The words of `@` or of an array. */
export function readWords(command: Command, name: string): readonly Text[] {
  if (name === "@") return decodeWords(readWhole(command, name).value ?? "");
  const { value, mayBeUnset } = readWhole(command, name);
  if (value === undefined) return [];
  if (isWordList(value)) return decodeWords(value);
  return mayBeUnset
    ? [concat(...holesOf(derive(command.current, [value])).map((hole) => ({ ...hole, spread: true })))]
    : [value];
}

const UNORDERED = "unordered";

export const isUnordered = ([first = ""]: readonly Text[]): boolean => loneHole(first)?.id === UNORDERED;

/** An array that holds some of these words, under keys that are not known. */
export function unordered(command: Command, words: readonly Text[]): Text[] {
  const others = mapHoles(command.unknown("an element", { id: UNORDERED }), (hole) => ({ ...hole, spread: true }));
  const distinct = new Map(words.filter((word) => loneHole(word)?.id !== UNORDERED).map((word) => [keyOf(word), word]));
  return [others, ...distinct.values()];
}

/** The word at an index. From the first spread word on, several may stand there. */
export function wordAt({ current }: Command, words: readonly Text[], wanted: number | undefined): Variable {
  const index = isUnordered(words) ? undefined : wanted;
  const firstSpread = words.findIndex(isSpread);
  if (index !== undefined && (firstSpread < 0 || (index >= 0 && index < firstSpread)))
    return { value: words.at(index) };
  const sureBefore = (end: number): number => words.slice(0, end).filter((word) => !isSpread(word)).length;
  const isCounted = index !== undefined && index >= 0;
  const candidates = words
    .filter((_, at) => !isCounted || (at >= firstSpread && sureBefore(at) <= index))
    .map(oneOfSpread);
  const mayBeUnset = !isCounted || sureBefore(words.length) <= index;
  if (candidates.length === 0 || (mayBeUnset && !candidates.some(mayBeEmpty) && current.either()))
    return { value: undefined };
  return { value: textOf(current.oneOf(candidates)), mayBeUnset };
}

export function countOf(command: Command, words: readonly Text[]): Text {
  if (!words.some(isSpread)) return String(words.length);
  const least = words.filter((word) => !isSpread(word)).length;
  return command.unknownNumber("count", { not: least > 0 ? ["0"] : undefined });
}

function readPosition(command: Command, name: string): Variable {
  const { current } = command;
  const words = readWords(command, "@");
  const index = name === "#" ? words.length : Number(name) - 1;
  const find = (): Variable => (name === "#" ? { value: countOf(command, words) } : wordAt(command, words, index));
  if (command.shown || name.length > 1 || !words.slice(0, index + 1).some(isSpread)) return find();
  const location = variableAt(command, name);
  if (current.read(location) === undefined) current.write(location, find().value ?? false);
  const value = current.read(location) ?? false;
  return value === false ? { value: undefined } : { value: textOf(value), mayBeUnset: true };
}

export function readVariable(command: Command, name: string): Variable {
  if (name === "#" || /^0*[1-9]\d*$/.test(name))
    return readPosition(command, name === "#" ? name : String(wholeNumber(name) ?? 1e9));
  const whole = readWhole(command, name);
  return whole.value !== undefined && isWordList(whole.value) ? wordAt(command, decodeWords(whole.value), 0) : whole;
}

/** What a program that the shell starts may find under this name, if the script has set it. */
export function assignedValue(command: Command, name: string): Text | undefined {
  if (command.current.read(variableAt(command, name)) === undefined) return undefined;
  return readVariable(command, name).value ?? "";
}

export function attributesOf(command: Command, name: string): string {
  const letters = command.current.read(attributesAt(command, name));
  return letters === undefined ? "" : (known(textOf(letters)) ?? "xri");
}

const isTooLong = (piece: Piece): boolean => typeof piece === "string" && piece.length > MAX_SHELL_TEXT;

export function limited({ current }: Command, text: Text): Text {
  const pieces = piecesOf(text);
  if (pieces.length <= MAX_PIECES && !pieces.some(isTooLong)) return text;
  if (pieces.some(isTooLong)) mayOutgrowMemory(current);
  const site = { id: current.holeId(), span: current.site.span };
  return isWordList(text) ? mergeWordLists([text, ""], site) : mergeTexts([text, derive(current, [text])], site);
}

/** Gives false if the variable is read-only. `undefined` unsets it. */
export function assign(command: Command, name: string, value: Text | undefined): boolean {
  const { current, shell } = command;
  const attributes = attributesOf(command, name);
  if (attributes.includes("r")) return false;
  if (isAmong(name, FIXED_BY_BASH) && !current.analysis.host.isDescribed && current.either()) return false;
  if (value === undefined) {
    current.write(variableAt(command, name), false);
    return true;
  }
  if (command.isRedirecting && current.either()) command.temporary.add(variableAt(command, name));
  // The value of an integer is an expression, which may be faulty.
  if (attributes.includes("i") && !isWordList(value)) calculate(command, value);
  if (isWordList(value)) shell.tables.arrays.add(name);
  else if (shell.tables.arrays.has(name)) {
    // A plain assignment to an array changes its first element.
    const words = readWords(command, name);
    if (words.length > 1 || words.some(isSpread))
      return assignWords(command, name, [value, ...words.slice(isSpread(words[0] ?? "") ? 0 : 1)]);
  }
  // `declare -i`, `-l` and `-u` change what is assigned.
  const kept = /[ilu]/.test(attributes) && !isWordList(value) ? derive(current, [value]) : limited(command, value);
  const isFromOutside = originsOf(kept).some(({ source }) => isAmong(source, "network argument file"));
  current.write(
    variableAt(command, name),
    isFromOutside ? withStep(current, kept, () => `assigned to \`${name}\``) : kept,
  );
  if (name === "PATH" || attributes.includes("x")) noteExport(command, name, kept);
  return true;
}

/** The programs that the shell starts get this variable. */
export function noteExport({ current, shell }: Command, name: Text, value: Text): void {
  if (shell.realm === "local") current.emit({ kind: "variable", name, value });
  exposeToAll(current, value);
}

export function assignWords(command: Command, name: string, words: readonly Text[]): boolean {
  return assign(command, name, words.length === 0 ? undefined : encodeWords(words));
}

/** With `temporary`, only for the command's own duration, as in a call. */
export function setPositionals(command: Command, words: readonly Text[], temporary = false): void {
  const location = variableAt(command, "@");
  command.current.write(location, limited(command, encodeWords(words)));
  if (temporary) command.temporary.add(location);
  for (const position of knownPositionsAt(command)) {
    command.current.write(position, undefined);
    if (temporary) command.temporary.add(position);
  }
}

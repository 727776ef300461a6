// A simple command: its words, assignments and redirections, and then whatever its name stands for.
import {
  concat,
  holesOf,
  joinTexts,
  known,
  loneHole,
  type Piece,
  piecesOf,
  type ShellPart,
  type ShellSimple,
  type ShellWord,
  type Text,
} from "../../language/mod.ts";
import { type State, valueAt } from "../domain/state.ts";
import { textOf } from "../domain/values.ts";
import { isSpread } from "../domain/word_lists.ts";
import { isUncheckedDownload } from "../models/programs/origins.ts";
import { behaviourOf } from "../models/programs/table/mod.ts";
import { cut, isAmong, showPath } from "../models/programs/words.ts";
import { derive } from "../solver/holes.ts";
import { applyAssignment, type Assignment, expandAssignment } from "./assignments.ts";
import { assignUnknownName } from "./builtins/declarations.ts";
import { isBraces } from "./braces.ts";
import { builtinOf } from "./builtins/mod.ts";
import { failsQuietly, isRefused, mayTakeOption } from "./builtins/refusals.ts";
import { evaluateCode, loadCode } from "./code.ts";
import { type Command, EITHER, endsWith, OK, type Outcome, splitCommand } from "./command.ts";
import { decideEmpty } from "./comparisons.ts";
import { isPieceOfExpression, noteOtherReading } from "./dash_reading.ts";
import { channelOf, write } from "./descriptors.ts";
import { writeError } from "./error_output.ts";
import { expandFields, expandWord } from "./expansion.ts";
import { asArguments, type Field } from "./fields.ts";
import { callFunction, definitionMatching, definitionOf } from "./functions.ts";
import { hasProgram } from "./host_questions.ts";
import { uncoveredLocal } from "./locals.ts";
import { aliasAt, attributesAt, functionAt, optionAt, substitutionStatusAt, variableAt } from "./locations.ts";
import { blurred, isMessage } from "./messages.ts";
import { noteAccidents } from "./observations/accidents.ts";
import { followPaths, keepPaths } from "./observations/path_states.ts";
import { observeCall } from "./observations/record.ts";
import { doubted } from "./program_output.ts";
import { runProgram } from "./programs.ts";
import { applyRedirections } from "./redirections.ts";
import { afterReturn, ending, joinResults, type Result } from "./results.ts";
import { isInTrap, type Shell, shellWith } from "./shell.ts";
import { simulatedOutcome } from "./simulation/visits.ts";
import { noteSurprise } from "./surprising_output.ts";
import { IN_FRONT } from "./temporaries.ts";
import { afterUnseenCode, havocCommand } from "./unseen_code.ts";
import { attributesOf, noteExport, setPositionals } from "./variables.ts";

/** A word of a command. After `export` or another declaration it may be an assignment. */
export interface Argument extends Field {
  readonly assignment?: Assignment;
}

/** After one of these, a POSIX shell keeps the variables that were set in front of it. */
const SPECIAL_BUILTINS = ": . eval exec export readonly set shift trap unset";

/** A file may hold one unknown text after another, as after `>>`. */
function isUnseenCode({ shell: { code } }: Command, word: Text): boolean {
  const pieces = piecesOf(word);
  const isLive = (piece: Piece): boolean => typeof piece === "object" && code.script.liveHoles.includes(piece);
  return (pieces.length === 1 || (pieces.length > 1 && code.run.form === "stream")) && pieces.every(isLive);
}

/** Unknown text stands where a command begins, so it may be any code at all. */
function runUnseen(command: Command, fields: readonly Field[]): Outcome {
  const { current, shell } = command;
  const { code, form, path, runner } = shell.code.run;
  const what = path === undefined ? `text that ${runner} is given as a command` : `the script ${showPath(path)}`;
  if (!holesOf(fields[0]?.text ?? "").every((hole) => isUncheckedDownload(concat(hole))))
    current.emit({ kind: "opaque", what });
  if (form === "inline" && loneHole(code) === undefined) runProgram(command, fields);
  else write(command, derive(current, []));
  current.state = afterUnseenCode(shell, current.state, current.site.span);
  command.mayExit(`nothing says what ${what} does`);
  return EITHER;
}

function call(command: Command, name: Text, args: readonly Field[]): Outcome | undefined {
  const whole = known(name);
  const definition = whole === undefined ? definitionMatching(command, name) : definitionOf(command, whole);
  if (!definition) return undefined;
  setPositionals(
    command,
    command.shown
      ? [
          blurred(
            args.map(({ text }) => text),
            true,
          ),
        ]
      : asArguments(command, args),
    true,
  );
  return { kind: "call", definition, isAnyFunction: loneHole(name) !== undefined };
}

/** The fields, without those at the start that turn out to be no word. */
function fromFirstWord({ current }: Command, fields: readonly Argument[]): readonly Argument[] {
  const start = fields.findIndex(({ text, vanishes }) =>
    isSpread(text) ? current.either() : !vanishes || decideEmpty(current, text) !== "",
  );
  if (start === 0) return fields;
  const [first, ...others] = start < 0 ? [] : fields.slice(start);
  if (!first) return [];
  // Spread words that stand side by side come in any order.
  const earlier = isSpread(first.text) ? fields.slice(0, start).filter(({ text }) => isSpread(text)) : [];
  return [first, ...earlier, ...others];
}

/** A trap runs on the states of all times joined, so there a function of the script may seem to be a program. */
function isHandlerBeforeDefinition({ shell }: Command, name: string): boolean {
  const { tables, analysis } = shell;
  if (!isInTrap(shell) || analysis.host.isDescribed) return false;
  return !behaviourOf(name) && tables.definitions.items.some(({ node }) => node.name === name);
}

function runBuiltin(command: Command, name: string, args: readonly Argument[]): Outcome | undefined {
  const outcome = builtinOf(name)?.(command, args, name);
  // A simulation says for itself why a command fails.
  if (!outcome || command.analysis.host.isDescribed) return outcome;
  if (isRefused(name, args)) {
    write(command, doubted(command, ""));
    command.mayFail = command.mayNotRun = true;
  }
  if (mayTakeOption(name, args)) noteSurprise(command);
  const explains = outcome.kind === "status" && outcome.status !== 0 && !failsQuietly(name, args);
  if (explains || command.mayFail || command.mayNotRun) writeError(command);
  return outcome;
}

/** Runs what the first word names. `command` and `exec` pass over functions. */
export function dispatch(command: Command, all: readonly Argument[], withFunctions = true): Outcome {
  const fields = fromFirstWord(command, all);
  const first = fields[0];
  if (!first) return OK;
  const args = fields.slice(1);
  if (isUnseenCode(command, first.text)) return runUnseen(command, fields);
  const name = known(first.text) ?? "";
  const outcome = (withFunctions ? call(command, first.text, args) : undefined) ?? runBuiltin(command, name, args);
  if (outcome) return outcome;
  if (isHandlerBeforeDefinition(command, name)) return endsWith(127);
  const isHandled =
    withFunctions && definitionOf(command, "command_not_found_handle") && !hasProgram(command, first.text);
  return (isHandled ? call(command, "command_not_found_handle", fields) : undefined) ?? runProgram(command, fields);
}

/** bash expands aliases in a script only on request, and no shell does in what it has already read. */
function expandAlias(command: Command, name: string, args: readonly Field[]): Outcome | undefined {
  const { current, shell } = command;
  const text = shell.aliases.includes(name) ? undefined : current.read(aliasAt(command, name));
  if (text === undefined || current.either()) return undefined;
  const quoted = args.map((field) => derive(current, [field.text], { quotes: field.text }));
  const code = loadCode(current, {
    code: joinTexts([textOf(text), ...quoted], " "),
    runner: "`alias`",
    form: "inline",
  });
  return { kind: "code", code, alias: name };
}

/** Whether the command may declare a variable. A name that is not known may be a function's. */
const staysInShell = (command: Command, name = ""): boolean =>
  name === "" ||
  isAmong(name, ". source eval export readonly declare typeset unset") ||
  command.current.isMarked(functionAt(command, name));

function markInFront(command: Command, name: string): void {
  const attributes = attributesAt(command, name);
  command.current.write(attributes, attributesOf(command, name).replace(IN_FRONT, "") + IN_FRONT);
  command.temporary.add(attributes);
  command.inFront.push(name);
}

/** In `x=a cmd "${x:=b}"`, the expansion's value outlasts the command, but only the earlier value can be restored. */
function makeTemporary(command: Command, name: string): void {
  const { current, start, temporary } = command;
  const location = variableAt(command, name);
  if (!temporary.has(location) && valueAt(current.state, location)?.version !== valueAt(start, location)?.version)
    current.emit({ kind: "gap", why: "a variable is assigned both in front of a command and in its words" });
  temporary.add(location);
}

function assignAll(command: Command, { assignments }: ShellSimple, name: string | undefined): boolean {
  const isSpecial = assignments.length > 0 && isAmong(name ?? "", SPECIAL_BUILTINS);
  const lasts = name === undefined || (isSpecial && (!command.isBash() || command.isOn("posix")));
  return assignments.every((each) => {
    const assignment = expandAssignment(command, each);
    if (!lasts) makeTemporary(command, each.name);
    if (!lasts && staysInShell(command, name)) markInFront(command, each.name);
    if (!lasts) noteExport(command, each.name, assignment.value);
    return applyAssignment(command, assignment);
  });
}

/** In `eval "seen_$name=1"`, unknown text of the script itself is a part of the name that is assigned. */
function assignsUnknownName(command: Command, { words: [first, another], redirections }: ShellSimple): boolean {
  if (!first || another || redirections.length > 0 || !first.parts.some(({ kind }) => kind === "hole")) return false;
  const end = first.parts.findIndex((part) => part.kind === "literal" && /^\w*=/.test(part.text) && !part.quoted);
  const isOfName = (part: ShellPart): boolean =>
    part.kind === "hole" || (part.kind === "literal" && /^\w*$/.test(part.text));
  if (end < 0 || !first.parts.slice(0, end).every(isOfName)) return false;
  const [name, value = ""] = cut(expandWord(command, first), "=");
  assignUnknownName(command, name, value, true);
  return true;
}

/** Under `set -x`, the words go to the error output. */
function traceCommand(command: Command, fields: readonly Field[]): void {
  if (!command.current.isMarked(optionAt(command, "xtrace"))) return;
  // On a terminal the trace changes no state, so the command need not be split over whether the option is on.
  if (channelOf(command, 2).kind !== "outside" && !command.isOn("xtrace")) return;
  const words = fields.map(({ text }) => text);
  write(command, doubted(command, joinTexts(words, " ")), 2);
}

/**
 * The outcome of a bare assignment. Unless the status says something about other values, one case covers success and
 * failure.
 */
function substitutionOutcome(command: Command): Outcome {
  if (!command.hasSubstituted) return OK;
  const { current } = command;
  const held = valueAt(current.state, substitutionStatusAt(command));
  const isOpen =
    held?.alternatives.length === 2 && held.alternatives.includes(0) && held.alternatives.includes("failed");
  if (isOpen && !held.arms) return EITHER;
  const status = current.read(substitutionStatusAt(command));
  return endsWith(typeof status === "number" ? status : "failed");
}

function argumentsOf(command: Command, word: ShellWord): readonly Argument[] {
  if (!word.assignment) return expandFields(command, word);
  // bash expands the braces of `export x={a,b}`, which leaves two ordinary words.
  if (!word.assignment.array && word.parts.some(isBraces) && command.isBash())
    return expandFields(command, { ...word, assignment: undefined });
  const assignment = expandAssignment(command, word.assignment);
  return [{ text: concat(assignment.name, "=", assignment.value), assignment }];
}

function run(command: Command, node: ShellSimple, isShown: boolean): Outcome {
  const { current, shell } = command;
  const word = known(node.words[0]?.text ?? "") ?? "";
  current.isTest = word === "[" || word === "test";
  if (isShown) {
    current.maxBreadth = 1;
    command.shown = node.words.flatMap(({ parts }) => parts);
  }
  if (assignsUnknownName(command, node)) return EITHER;
  const fields: Argument[] = [];
  for (const each of node.words) for (const field of argumentsOf(command, each)) fields.push(field);
  if (isPieceOfExpression(command, node, fields)) return endsWith("failed");
  noteOtherReading(command, node);
  // The variables in front of a command do not reach its redirections.
  const opensFirst = fields.length > 0 && node.assignments.length > 0;
  if (opensFirst) applyRedirections(command, node.redirections);
  if (!assignAll(command, node, fields.length === 0 ? undefined : word)) {
    command.mayAbort();
    if (fields.length === 0) return endsWith(1);
  }
  if (fields.length > 0) traceCommand(command, fields);
  const before = current.state;
  observeCall(command, node);
  if (!opensFirst) applyRedirections(command, node.redirections);
  if (command.mayNotRun && shell.dialect !== "bash" && isAmong(word, SPECIAL_BUILTINS)) command.mayExit();
  if (fields.length === 0) return followPaths(command, node, before, substitutionOutcome(command));
  const firstFact = command.analysis.frame.activation.facts.length;
  const outcome = expandAlias(command, word, fields.slice(1)) ?? dispatch(command, fields);
  if (shell.analysis.host.isDescribed) return simulatedOutcome(command, word, outcome);
  if (command.analysis.preset.tracksDataFlow) noteAccidents(command, node, fields, firstFact);
  // dash reads `&>` as `&` and `>`, and so does not wait for the status.
  const mayNotWait = shell.dialect !== "bash" && node.redirections.some(({ operator }) => operator.startsWith("&"));
  return followPaths(command, node, before, mayNotWait && outcome.kind === "status" ? EITHER : outcome, firstFact);
}

function keyOf(outcome: Outcome): string {
  const detail =
    "status" in outcome
      ? outcome.status
      : "loops" in outcome
        ? outcome.loops
        : "code" in outcome
          ? outcome.code.id
          : `${outcome.definition.id} ${outcome.isAnyFunction}`;
  return `${outcome.kind} ${detail}`;
}

function goOn(shell: Shell, node: ShellSimple, state: State, outcome: Outcome): Result {
  switch (outcome.kind) {
    case "status":
      return ending(shell, state, outcome.status);
    case "exit":
      shell.exits.add(ending(shell, state, outcome.status));
      return {};
    case "return": {
      const { ok, failed } = ending(shell, state, outcome.status);
      const ways = [
        ["return", ok],
        ["failure", failed],
      ] as const;
      return { jumps: ways.flatMap(([kind, after]) => (after ? [{ kind, loops: 0, state: after }] : [])) };
    }
    case "break":
    case "continue":
      return { jumps: [{ kind: outcome.kind, loops: outcome.loops, state: ending(shell, state, 0).ok ?? state }] };
    case "call": {
      const caller = outcome.isAnyFunction ? shellWith(shell, { isTryingEveryFunction: true }) : shell;
      const result = keepPaths(shell, outcome.definition, state, callFunction(caller, outcome.definition, node, state));
      const after = result.ok ?? result.failed;
      const name = uncoveredLocal(shell, state, after);
      if (!after || name === undefined) return result;
      return joinResults(shell, result, havocCommand(shell, node, after, `a function unsets its caller's \`${name}\``));
    }
    case "code": {
      const { code, isSourced, alias } = outcome;
      if (isSourced) return afterReturn(shell, evaluateCode(shellWith(shell, { returnsFrom: "source" }), code, state));
      return evaluateCode(
        alias === undefined ? shell : shellWith(shell, { aliases: [...shell.aliases, alias] }),
        code,
        state,
      );
    }
  }
}

export function evaluateSimple(shell: Shell, node: ShellSimple, state: State): Result {
  const isShown = isMessage(shell, node, state);
  return splitCommand<Outcome>(shell, node, state, {
    run: (command) => run(command, node, isShown),
    keyOf,
    goOn: (start, [outcome]) => goOn(shell, node, start, outcome),
    unknown: EITHER,
  });
}

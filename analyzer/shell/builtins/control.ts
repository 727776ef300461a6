// Built-ins that decide what runs next.
import { isSamePlace, joinTexts, known, loneHole, show, splitText, type Text } from "../../../language/mod.ts";
import { abstractValue } from "../../domain/store.ts";
import { locate } from "../../host/files.ts";
import { isOnPath } from "../../host/installed_programs.ts";
import { shellCodeIn } from "../../models/programs/run_file.ts";
import { baseName, cut, literal } from "../../models/programs/words.ts";
import { load } from "../../solver/joins.ts";
import { calculate, isNeverNegative } from "../arithmetic.ts";
import { loadCode } from "../code.ts";
import { type Command, EITHER, endsWith, OK, type Outcome, wholeNumber } from "../command.ts";
import { Subject } from "../comparisons.ts";
import { pendingInput, write } from "../descriptors.ts";
import { withoutTraps } from "../exits.ts";
import { asArguments, type Field, withoutVanished, withWildcards } from "../fields.ts";
import { isReleaseFile, sourceReleaseFile } from "../host_questions.ts";
import { aliasAt, hadTrapAt, trapAt } from "../locations.ts";
import { callFor } from "../program_start.ts";
import { runProgram } from "../programs.ts";
import type { Status } from "../results.ts";
import { isInTrap } from "../shell.ts";
import { noteHandler } from "../signal_traps.ts";
import { dispatch } from "../simple_command.ts";
import { trapValue } from "../subshells.ts";
import { testFields } from "../tests.ts";
import { assignedValue, readVariable, setPositionals } from "../variables.ts";
import { readFlags } from "./flags.ts";
import type { Builtin, Builtins } from "./mod.ts";

function statusOf(command: Command, [given, another]: readonly Field[]): Status {
  // bash refuses a second word, and does not leave.
  if (another || given?.splits) command.mayAbort();
  command.mayFail ||= given?.text === "--help";
  // In a trap, some shells give the status from before it.
  if (!given && isInTrap(command.shell)) return "either";
  const text = given?.text ?? readVariable(command, "?").value ?? "0";
  const number = wholeNumber(text);
  const isStatus = loneHole(text)?.origins[0]?.name === "exit status";
  // dash ends on anything but a number from 0 up.
  if (command.shell.dialect !== "bash" && (number === undefined ? !isNeverNegative(text) : number < 0))
    command.mayExit("dash refuses a status that is negative or no number");
  // dash does not cut a function's status down to one byte.
  if (number !== undefined) return number > 0xff && command.shell.dialect !== "bash" ? "either" : number & 0xff;
  return isStatus ? (new Subject(command.current, text).is("0") ? 0 : "failed") : "either";
}

const leaveFunction: Builtin = (command, args) => {
  const status = statusOf(command, args);
  // Outside a function dash exits, and bash goes on.
  if (command.shell.returnsFrom) return { kind: "return", status };
  return command.isBash() ? endsWith("failed") : { kind: "exit", status };
};

const jump: Builtin = (command, [count], name) => {
  const { loops } = command.shell;
  if (loops === 0) {
    // In a subshell of a loop, some shells leave the subshell.
    return command.current.either() ? OK : { kind: "exit", status: 0 };
  }
  const wanted = count ? wholeNumber(count.text) : 1;
  // With a count below 1, bash leaves every loop.
  if ((wanted ?? 0) < 1 && command.current.either()) return { kind: "break", loops };
  const chosen =
    wanted !== undefined && wanted > 0
      ? wanted
      : command.current.choose(Array.from({ length: loops }, (_, index) => index + 1));
  return { kind: name === "break" ? "break" : "continue", loops: Math.min(chosen, loops) };
};

const evaluate: Builtin = (command, args) => {
  const code = joinTexts(
    args.map(({ text }) => text).filter((text, at) => at > 0 || text !== "--"),
    " ",
  );
  return { kind: "code", code: loadCode(command.current, { code, runner: "`eval`", form: "inline" }) };
};

/** For a name without a slash, only bash is sure to look in the working directory after the PATH. */
function requireOnPath(command: Command, name: Text): void {
  const { current, shell } = command;
  if ((shell.kind?.startsWith("bash") && !shell.isBashAsSh) || !/^[^/*]+$/.test(known(name) ?? "")) return;
  const path = assignedValue(command, "PATH");
  const isHere = (entry: Text): boolean => isSamePlace(locate(current, entry || "."), locate(current, ".")) === "yes";
  if (path !== undefined && splitText(path, ":").some(isHere)) return;
  const isFound = isOnPath(current, name, path);
  const why = `\`.\` looks for "${show(name)}" on the PATH, and "./${show(name)}" would name the working directory's`;
  if (isFound === false && shell.kind === "dash") command.exit(why);
  if (!isFound || !command.analysis.host.system) command.mayExit(why);
}

const source: Builtin = (command, [file, ...args], name) => {
  const path = withWildcards(file?.text ?? "");
  if (name === "." && command.analysis.host.isDescribed) requireOnPath(command, path);
  const call = callFor(command, name, [], pendingInput(command));
  const run = shellCodeIn(call, path);
  // An archive that is unpacked at the root is not taken to replace the file that names the system.
  const isSystems = isReleaseFile(path) && !call.context.mayHaveStored(literal(baseName(path)), true);
  const isForeign = isSystems || loneHole(run.code)?.origins.every(({ source: from }) => from === "file") === true;
  if (isForeign) call.read(path);
  // If the file is missing, bash goes on and dash exits.
  command.mayFail = !run.file || (name === "source" && command.shell.dialect !== "bash");
  if (command.mayFail && command.shell.dialect !== "bash" && !command.analysis.host.isDescribed) command.mayExit();
  if (isForeign && sourceReleaseFile(command, path)) return OK;
  if (args.length > 0 && command.isBash()) setPositionals(command, asArguments(command, args), true);
  return { kind: "code", code: loadCode(command.current, run), isSourced: true };
};

const execute: Builtin = (command, args) => {
  const { operands } = readFlags(args, "a");
  const fields = withoutVanished(command, operands);
  if (fields.length > 0) {
    const outcome = runProgram(command, fields);
    // The program takes the shell's place, so no trap runs unless it cannot start. A simulation has seen to that failure.
    const { current, shell } = command;
    if (shell.exits.hasTrap(current.state) && (shell.analysis.host.isDescribed || current.either()))
      current.state = withoutTraps(shell, current.state);
    command.mayFail = command.isOn("execfail");
    return { kind: "exit", status: outcome.kind === "status" ? outcome.status : "either" };
  }
  for (const location of command.temporary) if (location.part !== "shellVariables") command.temporary.delete(location);
  return OK;
};

/** The shell may not know any other. */
const USUAL_EVENT =
  /^(?:1?\d|EXIT|ERR|DEBUG|RETURN|(?:SIG)?(?:HUP|INT|QUIT|ILL|TRAP|ABRT|BUS|FPE|KILL|USR[12]|SEGV|PIPE|ALRM|TERM|CHLD|CONT|TSTP|WINCH))$/;

const trap: Builtin = (command, args) => {
  const { current, analysis } = command;
  const [action, ...events] = readFlags(args).operands.map(({ text }) => text);
  const isExit = (event: Text): boolean => /^(?:(?:SIG)?EXIT|0)$/i.test(known(event) ?? "EXIT");
  if (action === undefined || args[0]?.text === "-p") {
    write(command, command.unknown("the traps"));
    return OK;
  }
  command.mayFail ||= !events.every((event) => USUAL_EVENT.test(show(event)));
  const value = events.length === 0 ? false : trapValue(command, action);
  if ((events.length === 0 ? [action] : events).some(isExit))
    current.write(trapAt(command, "exit"), value === false ? undefined : value);
  if (value === false || events.every((event) => known(event) !== undefined && isExit(event))) return OK;
  const signal = trapAt(command, "signal");
  current.replace(
    signal,
    abstractValue(...new Set([...(load(analysis, current.state, signal)?.alternatives ?? []), value])),
  );
  current.mark(hadTrapAt(command));
  noteHandler(command, command.shell.tables.codes.at(value), events);
  return OK;
};

const alias: Builtin = (command, args) => {
  for (const { text } of args) {
    const [name, value] = cut(text, "=");
    if (known(name) === undefined) command.current.emit({ kind: "opaque", what: "an alias whose name is not known" });
    else if (value !== undefined) command.current.write(aliasAt(command, known(name) ?? ""), value);
  }
  // A name alone, or none, asks for the definitions.
  if (args.length === 0 || args.some(({ text }) => cut(text, "=")[1] === undefined))
    write(command, command.unknown("the aliases"));
  return EITHER;
};

const test: Builtin = (command, args, name): Outcome => {
  if (name === "[" && args.at(-1)?.text !== "]") return EITHER;
  return endsWith(testFields(command, name === "[" ? args.slice(0, -1) : args) ? 0 : "failed");
};

const calculateAll: Builtin = (command, args) => {
  const last = known(args.map(({ text }) => calculate(command, withWildcards(text), true)).at(-1) ?? "0");
  command.mayFail = command.shell.dialect !== "bash";
  return last === undefined ? EITHER : endsWith(last === "0" ? 1 : 0);
};

export const CONTROL: Builtins = {
  ": true": () => OK,
  false: () => endsWith(1),
  "test [": test,
  let: calculateAll,
  exit: (command, args) => ({ kind: "exit", status: statusOf(command, args) }),
  return: leaveFunction,
  "break continue": jump,
  eval: evaluate,
  "source .": source,
  exec: execute,
  builtin: (command, args) => dispatch(command, args, false),
  trap,
  alias,
};

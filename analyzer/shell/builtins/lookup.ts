// Built-ins that ask what a name stands for, and those that change nothing that the analysis follows.
import { concat, known, show, type Text } from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import { unknownText } from "../../solver/holes.ts";
import { forgetAnswers } from "../answers.ts";
import { type Command, EITHER, endsWith } from "../command.ts";
import { write } from "../descriptors.ts";
import type { Field } from "../fields.ts";
import { definitionOf } from "../functions.ts";
import { assignedSearchPath, hasProgram } from "../host_questions.ts";
import { aliasAt, lowLimitAt } from "../locations.ts";
import { doubted } from "../program_output.ts";
import { callFor } from "../program_start.ts";
import { dispatch } from "../simple_command.ts";
import { mayLowerLimit } from "./ulimit.ts";
import { assign, assignedValue } from "../variables.ts";
import { stockDirectoryOf } from "../simulation/host_answers.ts";
import { readFlags } from "./flags.ts";
import { type Builtin, builtinOf, type Builtins } from "./mod.ts";

/** Prints where a program is, and gives whether it is there. Whatever the directory, the name tells what it starts. */
export function describeProgram(command: Command, name: Text): boolean {
  if (!hasProgram(command, name)) return false;
  const { current } = command;
  const alphabet = assignedSearchPath(command).texts.some((path) => /\s/.test(show(path))) ? "any" : "word";
  const directory =
    stockDirectoryOf(command, name) ?? unknownText(current, "program", "which", { not: [""], alphabet });
  write(command, concat(...(show(name).includes("/") ? [] : [directory, "/"]), name, "\n"));
  return true;
}

const IN_EVERY_SHELL = `: . [ alias break cd command continue echo eval exec exit export false getopts printf pwd read
  readonly return set shift test trap true type ulimit umask unalias unset wait
  ! { } case do done elif else esac fi for if in then until while`;
/** bash has these too, though the analysis takes them for syntax or for programs. */
const IN_BASH = "[[ ]] coproc function select time kill logout suspend";

function describeName(command: Command, name: Text): boolean {
  const whole = known(name) ?? "";
  const isOwn =
    definitionOf(command, whole) !== undefined ||
    isAmong(whole, IN_EVERY_SHELL) ||
    ((builtinOf(whole) !== undefined || isAmong(whole, IN_BASH)) && command.isBash());
  if (command.current.isMarked(aliasAt(command, whole)) && command.current.either()) {
    write(command, command.unknown("an alias"));
    return true;
  }
  if (isOwn) write(command, `${whole}\n`);
  // An unknown name may be a built-in's, which is printed with no directory.
  else if (known(name) === undefined) write(command, doubted(command, ""));
  return isOwn || describeProgram(command, name);
}

const printsSomething: Builtin = (command, _, name) => {
  write(command, unknownText(command.current, "program", name));
  return EITHER;
};

/** `type` and `hash`, whose words differ from shell to shell. */
function find(command: Command, names: readonly Field[], name: string, isPlain: boolean) {
  const [only, another] = names;
  const whole = known(only?.text ?? "") ?? "";
  const isNoSearch =
    builtinOf(whole) !== undefined ||
    isAmong(whole, IN_EVERY_SHELL) ||
    isAmong(whole, IN_BASH) ||
    command.current.isMarked(aliasAt(command, whole)) ||
    (name === "hash" && whole.includes("/"));
  if (!only || another || !isPlain || isNoSearch) return printsSomething(command, [], name);
  const isFound = definitionOf(command, whole) !== undefined || hasProgram(command, only.text);
  if (name !== "hash") printsSomething(command, [], name);
  return endsWith(isFound ? 0 : "failed");
}

const runOrDescribe: Builtin = (command, args, name) => {
  const { flags, operands } = readFlags(args);
  const [only, another] = operands;
  // `-p` searches the system's own PATH.
  const isPlain = !flags.has("p") || command.analysis.host.isDescribed;
  if (flags.has("v") && only && !another && isPlain) return endsWith(describeName(command, only.text) ? 0 : "failed");
  return flags.has("v") || flags.has("V") ? find(command, operands, name, isPlain) : dispatch(command, operands, false);
};

const rebinds: Builtin = (command, args, name) => {
  const { flags, operands } = readFlags(args);
  if (name === "hash" && !flags.has("p")) return find(command, operands, name, flags.size === 0);
  command.current.emit({ kind: "opaque", what: `what \`${name}\` makes a name stand for` });
  return EITHER;
};

/** With one of these options, the built-in runs a command. */
const runsWith =
  (options: RegExp): Builtin =>
  (command, args, name) => {
    if (args.some(({ text }) => options.test(show(text))))
      command.current.emit({ kind: "opaque", what: `what \`${name}\` runs` });
    return printsSomething(command, args, name);
  };

const history: Builtin = (command, args, name) => {
  const { flags, operands } = readFlags(args, "d");
  if (flags.has("w") || flags.has("a")) {
    const call = callFor(command, name);
    const path = operands[0]?.text ?? assignedValue(command, "HISTFILE") ?? call.inHome(".bash_history");
    call.write(path, call.output(), { append: true });
    forgetAnswers(command);
  }
  return printsSomething(command, args, name);
};

export const LOOKUP: Builtins = {
  command: runOrDescribe,
  type(command, args, name) {
    const { flags, operands } = readFlags(args);
    const [only] = operands;
    const isPath = (flags.has("P") || flags.has("p")) && only && operands.length === 1 && command.isBash();
    return isPath
      ? endsWith(describeProgram(command, only.text) ? 0 : "either")
      : find(command, operands, name, flags.size === 0);
  },
  "hash enable fc": rebinds,
  wait(command, args) {
    const name = known(readFlags(args, "p").flags.get("p") ?? "");
    if (name) assign(command, name, command.unknownNumber("process id"));
    forgetAnswers(command);
    return EITHER;
  },
  compgen: runsWith(/^-\w*[CF]|\$\(|`/),
  jobs: runsWith(/^-\w*x/),
  history,
  ulimit(command, args, name) {
    const isFollowed = !command.analysis.host.isDescribed;
    if (isFollowed && mayLowerLimit(args.map(({ text }) => text))) command.current.write(lowLimitAt(command), true);
    return printsSomething(command, args, name);
  },
  "umask times caller help disown fg bg unalias bind complete compopt dirs": printsSomething,
};

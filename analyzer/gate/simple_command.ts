// One simple command: its words, assignments and redirections, and what its name turns out to be.
import {
  HARMLESS_BUILTINS,
  holesOf,
  isShellBuiltin,
  isWithin,
  joinTexts,
  known,
  mayBe,
  REBINDING_BUILTINS,
  type ShellSimple,
  type ShellWord,
  show,
  type Text,
} from "../../language/mod.ts";
import { joinResults, type Result } from "../shell/results.ts";
import { inspectBuiltin } from "./builtins.ts";
import { evaluateText } from "./code.ts";
import { pathsFrom } from "./directories.ts";
import { call, definitionsOf } from "./functions.ts";
import { readOptions, splits } from "./options.ts";
import { inspectRedirection } from "./redirections.ts";
import { mayHaveFlag, setFlag } from "./settings.ts";
import { bothWays, type Step } from "./step.ts";
import { setTrap } from "./traps.ts";
import { assign, inspectWords } from "./words.ts";

type Words = readonly ShellWord[];

/** Names that are harmless as programs too. */
const HARMLESS_PROGRAMS = new Set(["true", "false", "echo", "printf", "test", "[", "pwd"]);

function addProgram(step: Step, program: Text): void {
  if (show(program).includes("/"))
    for (const path of pathsFrom(step, program)) step.effects.add({ kind: "spawn", program: path });
  else step.effects.add({ kind: "spawn", program, ...(mayHaveFlag(step, "PATH is changed") && { displaced: "yes" }) });
}

function evaluateEval(step: Step, args: Words): Result {
  const texts = args.slice(args[0]?.text === "--" ? 1 : 0).map(({ text }) => text);
  return step.absorb(evaluateText(step.shell, joinTexts(texts, " "), step.state));
}

/** `command` and `builtin`, which bypass the script's functions. */
function passOverFunctions(step: Step, args: Words): Result {
  const { state } = step;
  const { given, operands } = readOptions(args);
  if (given.has("v") || given.has("V")) return bothWays(state);
  if (given.has("p")) setFlag(step, "PATH is changed");
  const result = dispatch(step, operands, false);
  return given.size > 0 ? joinResults(step, result, bothWays(state)) : result;
}

function builtinOrProgram(step: Step, name: string, args: Words): Result {
  const { effects } = step;
  if (HARMLESS_BUILTINS.has(name)) return inspectBuiltin(step, name, args);
  if (name === "eval") return evaluateEval(step, args);
  if (name === "command" || name === "builtin") return passOverFunctions(step, args);
  if (REBINDING_BUILTINS.has(name)) effects.add({ kind: "spawn", program: name, rebinds: true });
  else if (name === "exec") {
    const program = readOptions(args, "a").operands[0]?.text;
    if (program !== undefined && (mayHaveFlag(step, "PATH is changed") || !HARMLESS_PROGRAMS.has(show(program))))
      addProgram(step, program);
  } else if (name === "source" || name === ".") {
    effects.addHiddenScript();
    const [file] = readOptions(args, "p").operands;
    for (const path of file ? pathsFrom(step, file.text) : []) effects.add({ kind: "read", path });
  } else if (name === "trap") setTrap(step, args);
  else addProgram(step, name);
  return bothWays(step.state);
}

function addUnknownName(step: Step, { text, parts }: ShellWord): void {
  const { effects } = step;
  // A name that perch fills in may be that of a harmless built-in.
  if (mayBe(text, "true") && !mayHaveFlag(step, "PATH is changed"))
    effects.addPossible({ kind: "spawn", program: text }, text);
  else addProgram(step, text);
  // A run will know the name, and will then read the arguments of a built-in as what they are.
  const isSpliced = holesOf(text).every((hole) => !hole.computed && !isWithin(hole, "number"));
  if (isSpliced && ["eval", "cd", "."].some((builtin) => mayBe(text, builtin))) effects.addHiddenScript(text);
  else if (parts.some(splits) && show(text).includes("/")) effects.addHiddenProgram(text);
}

/** Once the script has removed the function, its name is a program's again. */
function addIfUnset(step: Step, name: string): void {
  const { gate, effects } = step;
  const displaced = mayHaveFlag(step, "PATH is changed");
  gate.finalChecks.push(() => {
    if (gate.unset.has(name)) effects.add({ kind: "spawn", program: name, ...(displaced && { displaced: "yes" }) });
  });
}

function dispatch(step: Step, [first, ...args]: Words, findsFunctions: boolean): Result {
  const { state } = step;
  const name = first && known(first.text);
  if (first && name === undefined) addUnknownName(step, first);
  if (!first || name === undefined) return bothWays(state);
  const { definitions, isCertain } = definitionsOf(step, name);
  if (!findsFunctions || definitions.length === 0) return builtinOrProgram(step, name, args);
  // In POSIX mode some built-ins win over a function of their name.
  const isOnlyFunction = isCertain && !isShellBuiltin(name);
  if (isOnlyFunction) addIfUnset(step, name);
  call(step, definitions, first);
  const asFunction = bothWays(step.state);
  if (isOnlyFunction) return asFunction;
  step.state = state;
  return joinResults(step, asFunction, builtinOrProgram(step, name, args));
}

export function evaluateSimple(step: Step, { words, assignments, redirections }: ShellSimple): Result {
  inspectWords(step, words);
  for (const assignment of assignments) {
    inspectWords(step, assignment.values);
    assign(step, assignment, words.length === 0);
  }
  for (const redirection of redirections) inspectRedirection(step, redirection);
  const { start, state } = step;
  const result = dispatch(step, words, true);
  return redirections.length === 0 ? result : joinResults(step, result, { failed: step.join(start, state) });
}

// Bash evaluates the index in text such as `a[$(cmd)]` wherever it takes that text for a number or a variable's name.
// Each such place must be shown to get nothing of the kind, so the gate knows each variable's class, and not its value.
import {
  concat,
  isWithin,
  known,
  type ShellPart,
  type ShellWord,
  type Text,
  VARIABLE_NAME,
} from "../../language/mod.ts";
import { type Flag, isAssigned, markAssigned, setFlag } from "./settings.ts";
import type { Step } from "./step.ts";
import { VALUE_CLASSES, type ValueClass } from "./tables.ts";

const ALWAYS_NUMBERS = /^([?#$!]|RANDOM|SRANDOM|SECONDS|LINENO|PPID|BASHPID|EPOCHSECONDS)$/;
const SET_BY_THE_SHELL = /^(_|BASH\w*|REPLY|OPTARG|(OLD)?PWD|MAPFILE|FUNCNAME|DIRSTACK|COPROC|SHELLOPTS|E?UID)$/;
const EVALUATED_WHEN_SET = /^(S?RANDOM|SECONDS|OPTIND|HISTCMD|LINENO|BASHPID|BASH_SUBSHELL|MAILCHECK|E?UID|PPID)$/;

const FLAGS: ReadonlyMap<string, Flag> = new Map([
  ["PATH", "PATH is changed"],
  ["EXECIGNORE", "PATH is changed"],
  ["CDPATH", "CDPATH is set"],
  ["PWD", "PWD is set"],
  ["OLDPWD", "PWD is set"],
] as const);

const isAtMost = (value: ValueClass, limit: ValueClass): boolean =>
  VALUE_CLASSES.indexOf(value) <= VALUE_CLASSES.indexOf(limit);

function isNumber(part: ShellPart): boolean {
  if (part.kind === "literal") return /^-?\d*$/.test(part.text);
  if (part.kind === "hole") return isWithin(part.hole, "number");
  if (part.kind !== "variable") return part.kind === "arithmetic";
  return part.prefix === "#" || (!part.prefix && !part.operator && ALWAYS_NUMBERS.test(part.name));
}

/** What a program prints, a file holds or another variable has may be anything. */
export function classOf(words: readonly ShellWord[]): ValueClass {
  const parts = words.flatMap((word) => word.parts);
  const isRange = (part: ShellPart): boolean => part.kind === "pattern" && /^\{[-\d.,]+\}$/.test(part.text);
  if (parts.every((part) => isNumber(part) || isRange(part))) return "number";
  const isPlain = (part: ShellPart): boolean => part.kind === "literal" && !/[[*?]/.test(part.text);
  return parts.every((part) => isNumber(part) || isPlain(part)) ? "plain" : "any";
}

/** Every assignment of the script counts, since a trap or a caller's `local` may make any of them the one that holds. */
export function requireVariableClass(step: Step, name: string, limit: ValueClass): void {
  const { gate, effects } = step;
  if (!ALWAYS_NUMBERS.test(name) && (!isAssigned(step, name) || SET_BY_THE_SHELL.test(name)))
    return effects.addHiddenProgram();
  gate.finalChecks.push(() => {
    if (gate.unset.has(name) || !isAtMost(gate.classes.get(name) ?? "number", limit)) effects.addHiddenProgram();
  });
}

/** Records a hidden program unless the part's value is within the limit. */
export function requireClass(step: Step, part: ShellPart, limit: ValueClass): void {
  if (isNumber(part)) return;
  if (part.kind === "hole") step.effects.addHiddenProgram(concat(part.hole));
  else if (part.kind === "variable" && !part.prefix && !part.operator) requireVariableClass(step, part.name, limit);
  else step.effects.addHiddenProgram();
}

/** A variable gets a value, by whatever route. Only an assignment that cannot be skipped is certain. */
export function assignName(step: Step, target: Text, value: ValueClass, isCertain = false): void {
  const { gate, effects } = step;
  const name = known(target)?.replace(/\[\d+\]$/, "");
  if (name === undefined || !VARIABLE_NAME.test(name)) {
    if (name === undefined || name.includes("[")) effects.addHiddenProgram(target);
    if (name === undefined) effects.add({ kind: "passenv", name: target });
    return;
  }
  effects.add({ kind: "passenv", name });
  if (name !== known(target)) gate.arrays.add(name);
  if (isAtMost(gate.classes.get(name) ?? "number", value)) gate.classes.set(name, value);
  if (name === "BASH_CMDS" || name === "BASH_ALIASES") effects.add({ kind: "spawn", program: name, rebinds: true });
  if (name === "PS4" || (value !== "number" && EVALUATED_WHEN_SET.test(name))) effects.addHiddenProgram();
  const flag = FLAGS.get(name);
  if (flag) setFlag(step, flag);
  else if (isCertain) markAssigned(step, name);
}

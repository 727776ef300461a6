// What expanding a word and assigning a variable may run. Bash evaluates the index in text such as `a[$(cmd)]` wherever
// it takes that text for a number or a variable's name, so each such place must be shown to get nothing of the kind.
import { concat, isWithin, known, show, type Text } from "../../../language/text.ts";
import { VARIABLE_NAME } from "../../../language/shell/builtins.ts";
import { type Flow, join, joinFlow, withName } from "./flow.ts";
import type {
  ShellArithmetic,
  ShellAssignment,
  ShellPart,
  ShellVariable,
  ShellWord,
} from "../../../language/shell/tree.ts";
import { emit, emitHiddenProgram, inSubshell, TAMENESS, type Tameness, type Walk } from "./walk.ts";

const ALWAYS_NUMBERS = /^([?#$!]|RANDOM|SRANDOM|SECONDS|LINENO|PPID|BASHPID|EPOCHSECONDS)$/;
const SET_BY_THE_SHELL = /^(_|BASH\w*|REPLY|OPTARG|(OLD)?PWD|MAPFILE|FUNCNAME|DIRSTACK|COPROC|SHELLOPTS|E?UID)$/;
const EVALUATED_WHEN_SET = /^(S?RANDOM|SECONDS|OPTIND|HISTCMD|LINENO|BASHPID|BASH_SUBSHELL|MAILCHECK|E?UID|PPID)$/;

const isTamer = (value: Tameness, limit: Tameness): boolean => TAMENESS.indexOf(value) <= TAMENESS.indexOf(limit);

function isNumber(part: ShellPart): boolean {
  if (part.kind === "literal") return /^-?\d*$/.test(part.text);
  if (part.kind === "hole") return isWithin(part.hole, "number");
  if (part.kind !== "variable") return part.kind === "arithmetic";
  return part.prefix === "#" || (!part.prefix && !part.operator && ALWAYS_NUMBERS.test(part.name));
}

export function tamenessOf(words: readonly ShellWord[]): Tameness {
  const parts = words.flatMap((word) => word.parts);
  const isRange = (part: ShellPart): boolean => part.kind === "pattern" && /^\{[-\d.,]+\}$/.test(part.text);
  if (parts.every((part) => isNumber(part) || isRange(part))) return "number";
  return parts.every((part) => isNumber(part) || (part.kind === "literal" && !/[[*?]/.test(part.text)))
    ? "plain"
    : "wild";
}

function requireTameVariable(walk: Walk, name: string, limit: Tameness, flow: Flow): void {
  const inherited = !flow.assigned.has(name) && !ALWAYS_NUMBERS.test(name);
  if (inherited || (SET_BY_THE_SHELL.test(name) && !ALWAYS_NUMBERS.test(name))) return emitHiddenProgram(walk);
  walk.atEnd.push(() => {
    if (walk.unset.has(name) || !isTamer(walk.values.get(name) ?? "number", limit)) emitHiddenProgram(walk);
  });
}

/** Records a hidden program unless the part's value is within the limit. */
export function requireTame(walk: Walk, part: ShellPart, limit: Tameness, flow: Flow): void {
  if (isNumber(part)) return;
  if (part.kind === "hole") emitHiddenProgram(walk, concat(part.hole));
  else if (part.kind === "variable" && !part.prefix && !part.operator)
    requireTameVariable(walk, part.name, limit, flow);
  else emitHiddenProgram(walk);
}

/** A variable gets a value, by whatever route. Only an assignment that cannot be skipped is `certain`. */
export function assignName(walk: Walk, target: Text, value: Tameness, flow: Flow, certain = false): Flow {
  const name = known(target)?.replace(/\[\d+\]$/, "");
  if (name === undefined || !VARIABLE_NAME.test(name)) {
    if (name === undefined || name.includes("[")) emitHiddenProgram(walk, target);
    if (name === undefined) emit(walk, { kind: "passenv", name: target });
    return flow;
  }
  emit(walk, { kind: "passenv", name });
  if (name !== known(target)) walk.arrays.add(name);
  if (!isTamer(value, walk.values.get(name) ?? "number") || !walk.values.has(name)) walk.values.set(name, value);
  if (name === "BASH_CMDS" || name === "BASH_ALIASES") emit(walk, { kind: "spawn", program: name, rebinds: true });
  if (name === "PS4" || (value !== "number" && EVALUATED_WHEN_SET.test(name))) emitHiddenProgram(walk);
  if (name === "PATH" || name === "EXECIGNORE") return { ...flow, displaced: true };
  const assigned = certain ? withName(flow.assigned, name) : flow.assigned;
  return assigned === flow.assigned ? flow : { ...flow, assigned };
}

export function walkArithmetic(walk: Walk, part: ShellArithmetic, entry: Flow): Flow {
  let flow = walkParts(walk, part.inner, entry);
  if (part.obscure) emitHiddenProgram(walk);
  for (const name of part.reads) requireTameVariable(walk, name, "number", flow);
  for (const inner of part.inner) requireTame(walk, inner, "number", flow);
  for (const name of part.assigns) flow = assignName(walk, name, "number", flow);
  return flow;
}

function walkVariable(walk: Walk, part: ShellVariable, entry: Flow): Flow {
  const { name, prefix, operator } = part;
  const flow = walkParts(walk, part.inner, entry);
  const listsNames = operator === "@" || operator === "*" || (operator === "[" && part.inner.length === 0);
  if ((prefix === "!" && !listsNames) || (operator?.startsWith("@") && !/^@[QEAaKkUuL]?$/.test(operator)))
    emitHiddenProgram(walk);
  if (operator !== "=" && operator !== ":=") return flow;
  if (part.inner[0]?.kind === "arithmetic") walk.arrays.add(name);
  return assignName(walk, name, "wild", flow);
}

function walkParts(walk: Walk, parts: readonly ShellPart[], entry: Flow): Flow {
  let flow = entry;
  for (const part of parts) {
    if (part.kind === "literal" || part.kind === "hole") continue;
    const before = flow;
    if (part.kind === "variable") flow = walkVariable(walk, part, flow);
    else if (part.kind === "arithmetic") flow = walkArithmetic(walk, part, flow);
    else if (part.kind === "pattern") flow = walkParts(walk, part.inner, flow);
    else if (part.kind === "substitution" && part.form === "inPlace") {
      walk.list(part.body, flow);
      flow = joinFlow(flow, walk.seen);
    } else if (part.kind === "substitution") inSubshell(walk, () => walk.list(part.body, before));
    walk.dropped = join(walk.dropped, flow);
  }
  return flow;
}

export function walkWords(walk: Walk, words: readonly ShellWord[], entry: Flow): Flow {
  return words.reduce((flow, word) => walkParts(walk, word.parts, flow), entry);
}

/** Takes the assignment's values as expanded already. */
export function assign(walk: Walk, assignment: ShellAssignment, entry: Flow, certain: boolean): Flow {
  const { name, values, index, array, append } = assignment;
  const flow = index ? walkArithmetic(walk, index, entry) : entry;
  if (array || index) walk.arrays.add(name);
  const written = (word: ShellWord): string =>
    word.parts.map((part) => (part.kind === "literal" || part.kind === "pattern" ? part.text : "*")).join("");
  if (array && values.some((word) => /^\[(?!\d+\]=)/.test(written(word)))) emitHiddenProgram(walk);
  const isPlainPrompt = name === "PS4" && !append && values.every(({ text }) => !/[$`\\*]/.test(show(text)));
  const after = isPlainPrompt ? flow : assignName(walk, name, tamenessOf(values), flow, certain && !append && !index);
  walk.dropped = join(walk.dropped, joinFlow(flow, after));
  return after;
}

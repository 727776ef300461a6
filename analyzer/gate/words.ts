// What expanding a word and making an assignment may run. What a word expands to is never worked out: it keeps the
// `computed` holes that the parser gave it, which a restricted policy refuses.
import {
  type ShellArithmetic,
  type ShellAssignment,
  type ShellPart,
  type ShellVariable,
  type ShellWord,
  show,
} from "../../language/mod.ts";
import { evaluateList } from "../shell/lists.ts";
import { shellWith } from "../shell/shell.ts";
import { inSubshell } from "../shell/subshells.ts";
import type { Step } from "./step.ts";
import { assignName, classOf, requireClass, requireVariableClass } from "./variables.ts";

export function inspectArithmetic(step: Step, part: ShellArithmetic): void {
  inspectParts(step, part.inner);
  if (part.obscure) step.effects.addHiddenProgram();
  for (const name of part.reads) requireVariableClass(step, name, "number");
  for (const inner of part.inner) requireClass(step, inner, "number");
  for (const name of part.assigns) assignName(step, name, "number");
}

function inspectVariable(step: Step, { name, prefix, operator, inner }: ShellVariable): void {
  inspectParts(step, inner);
  const listsNames = operator === "@" || operator === "*" || (operator === "[" && inner.length === 0);
  if ((prefix === "!" && !listsNames) || (operator?.startsWith("@") && !/^@[QEAaKkUuL]?$/.test(operator)))
    step.effects.addHiddenProgram();
  if (operator !== "=" && operator !== ":=") return;
  if (inner[0]?.kind === "arithmetic") step.gate.arrays.add(name);
  assignName(step, name, "any");
}

function inspectSubstitution(step: Step, { form, body }: ShellPart & { kind: "substitution" }): void {
  const { state } = step;
  const shell = shellWith(step.shell, { tested: true });
  if (form === "inPlace") step.state = step.throughout(state, (inside) => evaluateList(inside, body, state));
  else inSubshell(shell, state, (inside, start) => evaluateList(inside, body, start));
}

function inspectParts(step: Step, parts: readonly ShellPart[]): void {
  for (const part of parts) {
    if (part.kind === "literal" || part.kind === "hole") continue;
    if (part.kind === "variable") inspectVariable(step, part);
    else if (part.kind === "arithmetic") inspectArithmetic(step, part);
    else if (part.kind === "pattern") inspectParts(step, part.inner);
    else if (part.kind === "substitution") inspectSubstitution(step, part);
    step.mayAbort();
  }
}

export function inspectWords(step: Step, words: readonly ShellWord[]): void {
  for (const { parts } of words) inspectParts(step, parts);
}

const asWritten = ({ parts }: ShellWord): string =>
  parts.map((part) => (part.kind === "literal" || part.kind === "pattern" ? part.text : "*")).join("");

/** Records an assignment. The caller must already have inspected its values for substitutions. */
export function assign(step: Step, { name, values, index, array, append }: ShellAssignment, isCertain: boolean): void {
  if (index) inspectArithmetic(step, index);
  if (array || index) step.gate.arrays.add(name);
  if (array && values.some((word) => /^\[(?!\d+\]=)/.test(asWritten(word)))) step.effects.addHiddenProgram();
  const isPlainPrompt = name === "PS4" && !append && values.every(({ text }) => !/[$`\\*]/.test(show(text)));
  step.mayAbort();
  if (!isPlainPrompt) assignName(step, name, classOf(values), isCertain && !append && !index);
  step.mayAbort();
}

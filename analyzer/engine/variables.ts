// Environment variables: those that the file sets, over those of the host.
import {
  type Abstract,
  concat,
  expectsVariable,
  isExportedBinding,
  isSameText,
  known,
  looksLikeVariable,
  piecesOf,
  Pattern,
  prefixOf,
  readsEnv,
  type Span,
  splitText,
  type Text,
} from "../../language/mod.ts";
import { ANY_VARIABLE } from "./cells.ts";
import { gate, objectionsTo } from "./gate.ts";
import { derive, unknownText, withKnowledge } from "./holes.ts";
import { hostVariable } from "./host_facts.ts";
import type { Trial } from "./trial.ts";
import { textOf } from "./values.ts";
import { bindingOf } from "./words.ts";

/** `false` if the file has unset it, and `undefined` if the file has not touched it. */
function setByFile(trial: Trial, name: string): Text | false | undefined {
  if (trial.atStart) return undefined;
  const unnamed = trial.read(ANY_VARIABLE);
  if (unnamed !== undefined && trial.either())
    return trial.walk.host && trial.either() ? false : derive(trial, [unnamed]);
  const value = trial.read(trial.walk.slots.variable(name));
  return value === undefined || value === false ? value : textOf(withKnowledge(trial, value));
}

/** What the file gives programs under this name: a variable, or else a capitalised binding. */
export function ownVariable(trial: Trial, name: string): Text | false | undefined {
  const own = setByFile(trial, name);
  if (own !== undefined || !isExportedBinding(name)) return own;
  const bound = bindingOf(trial, name);
  return bound === undefined ? undefined : textOf(bound);
}

/** As a program started now would see it; `undefined` if it is unset. */
export function variable(trial: Trial, name: Text): Text | undefined {
  const whole = known(name);
  if (whole === undefined) return trial.either() ? hostVariable(trial, name) : undefined;
  const own = ownVariable(trial, whole);
  return own === undefined ? hostVariable(trial, whole) : own === false ? undefined : own;
}

export function setVariable(trial: Trial, name: Text, value: Text | undefined): void {
  const whole = known(name);
  if (value !== undefined) trial.emit({ kind: "variable", name, value });
  if (whole !== undefined) return trial.write(trial.walk.slots.variable(whole), value ?? false);
  trial.write(ANY_VARIABLE, derive(trial, [trial.read(ANY_VARIABLE) ?? "", value ?? ""]));
}

export function variableSlot(trial: Trial, name: Text): number {
  const whole = known(name);
  return whole === undefined ? ANY_VARIABLE : trial.walk.slots.variable(whole);
}

export function searchPath(trial: Trial): Text {
  return variable(trial, "PATH") ?? "";
}

/** Whether a bare name may find another program than it did at the start. Adding to the end changes nothing. */
export function isPathChanged(trial: Trial): boolean {
  const own = ownVariable(trial, "PATH");
  if (own === undefined || own === false) return own === false;
  const start = hostVariable(trial, "PATH") ?? "";
  if (typeof start === "string")
    return start === "" || !`${prefixOf(own)}${known(own) === undefined ? "" : ":"}`.startsWith(`${start}:`);
  const [first = "", next = ":"] = piecesOf(own);
  return !(isSameText(concat(first), start) && typeof next === "string" && /^[:;]/.test(next));
}

/** Whether every directory of the PATH at the start is still on it, so that no program is lost. */
export function isPathKept(trial: Trial): boolean {
  const own = ownVariable(trial, "PATH");
  const start = hostVariable(trial, "PATH") ?? "";
  if (own === undefined || own === false || start === "") return own === undefined;
  const separator = trial.walk.host?.os === "windows" ? ";" : ":";
  const entries = splitText(own, separator);
  return splitText(start, separator).every((wanted) => entries.some((entry) => isSameText(entry, wanted)));
}

function unresolved(trial: Trial, name: string, span: Span): Abstract {
  const message = `\${${name}} is neither bound nor set`;
  if (looksLikeVariable(name)) {
    const obstacle = { source: "host", need: { kind: "env", name }, help: `set ${name}` } as const;
    trial.stumble("unresolved_var", message, { span, name, obstacle });
  } else trial.stumble("unresolved_var", message, { span, name, fault: "unresolved-name" });
  return unknownText(trial, "env", name);
}

/** A name with a lower-case letter is read from the host only if that is permitted and it is known to be set. */
function lowerCaseVariable(trial: Trial, name: string, span: Span): Abstract {
  const { host, program } = trial.walk;
  const effect = readsEnv(name);
  if (!/^\w+$/.test(name) || objectionsTo(trial, [effect]).length > 0) return unresolved(trial, name, span);
  trial.emit({ kind: "effect", effect });
  const listed = [
    ...(program.manifest?.env.map((entry) => entry.name) ?? []),
    ...(trial.walk.settings.flags?.env ?? []),
  ];
  const isExpected = host?.env.has(name) || expectsVariable(listed, name);
  return (isExpected ? hostVariable(trial, name) : undefined) ?? unresolved(trial, name, span);
}

/** `${name}` where no binding has that name. */
export function placeholderVariable(trial: Trial, name: string, span: Span): Abstract {
  const own = setByFile(trial, name);
  if (own !== undefined) return own === false ? unresolved(trial, name, span) : own;
  if (!looksLikeVariable(name)) return lowerCaseVariable(trial, name, span);
  gate(trial, [readsEnv(name)], { span });
  const value = hostVariable(trial, name);
  if (value instanceof Pattern && !trial.walk.host && trial.context.catching)
    trial.mayFail("unresolved_var", `\${${name}} may be unset`, { span });
  return value ?? unresolved(trial, name, span);
}

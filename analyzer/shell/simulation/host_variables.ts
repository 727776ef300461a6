// The variables that a script finds on a described host, where the description does not name them.
import { isBaselineVariable, memoised, memoisedWeakly, type Script, type ShellCommand } from "../../../language/mod.ts";
import { hostVariable } from "../../host/host_facts.ts";
import { isAmong } from "../../models/programs/words.ts";
import type { Command } from "../command.ts";
import { unseenCodeAt } from "../locations.ts";
import { nameOf, readersOf, settersOf } from "../observations/syntax.ts";
import type { Variable } from "../variables.ts";

const OSTYPES = { gnu: "linux-gnu", busybox: "linux-musl", bsd: "darwin24" } as const;

/** What scripts ask to learn which shell runs them, if the host says which does. */
export function describedShellVariable(command: Command, name: string): Variable | undefined {
  const { kind } = command.shell;
  const tools = command.analysis.host.system?.tools;
  if (!kind || !tools || !/^(?:(?:BASH|ZSH|KSH)_VERSION|OSTYPE)$/.test(name)) return undefined;
  if (!kind.startsWith("bash") || /^[ZK]SH/.test(name)) return { value: undefined };
  if (name === "OSTYPE") return { value: OSTYPES[tools] };
  return { value: kind === "bash3" ? "3.2.57(1)-release" : command.unknown(name, { alphabet: "word", not: [""] }) };
}

/**
 * How a script treats a variable: it has a default for it or tests for it, it only compares it, or it cannot do
 * without it.
 */
type Demand = "optional" | "compared" | "needed";

function demandFor(script: Script, name: string): Demand {
  const has = (pattern: string): boolean => new RegExp(pattern).test(script.source);
  if (!/^\w+$/.test(name) || has(String.raw`\$\{${name}:?\?`)) return "needed";
  if (settersOf(script).has(name)) return "optional";
  const value = String.raw`"?\$\{?${name}\b(?::?-)?\}?"?`;
  const stops = String.raw`[\s{]*(?:(?:echo|printf)\b[^\n;]*[\n;]\s*)*(?:exit [1-9]|\w*(?:die|abort|err|fail|fatal|usage))`;
  if (has(String.raw`(?:-z +${value} +\]\]?\s*(?:&&|;?\s*then)|-n +${value} +\]\]?\s*\|\|)${stops}`)) return "needed";
  if (has(String.raw`\$\{${name}:?[-=+]|-[nz] +${value}|-v +${name}\b`)) return "optional";
  const readers = readersOf(script).get(name) ?? [];
  const compares = (node: ShellCommand): boolean =>
    node.kind === "case" || node.kind === "test" || isAmong(nameOf(node), "[ test");
  return readers.length > 0 && readers.every(compares) ? "compared" : "needed";
}

const demandsOf = memoisedWeakly((script: Script) => memoised((name) => demandFor(script, name)));

/**
 * A host has every variable that a script needs, and none that is plainly the script's own. One that the script can do
 * without may be missing, and is missing where the script is started by itself on a stock host.
 */
export function describedVariable(command: Command, name: string): Variable {
  const { current, shell, analysis } = command;
  const { host, program } = analysis;
  if (host.setsVariable(name)) return { value: hostVariable(current, name) };
  if (/[a-z]/.test(name)) return { value: undefined };
  if (name === "POSIXLY_CORRECT" && shell.isBashAsSh) return { value: "y" };
  const demand = demandsOf(shell.code.script)(name);
  const isOptional = demand === "optional" || (demand === "compared" && !command.isOn("nounset"));
  const mayBeUnset = isOptional && !isBaselineVariable(name, false);
  const isStock = host.system !== undefined && program.script !== undefined && !current.isMarked(unseenCodeAt(command));
  return mayBeUnset && isStock ? { value: undefined } : { value: hostVariable(current, name), mayBeUnset };
}

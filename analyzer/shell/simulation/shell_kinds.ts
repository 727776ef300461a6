// Which shell a described host runs a script with, and what happens where that lacks something.
import { commandsIn, positionOf, type ShellCommand } from "../../../language/mod.ts";
import type { State } from "../../domain/state.ts";
import { mayHaveInstalled } from "../../host/installed_programs.ts";
import { lackedFeature, type ShellFeature } from "../../host/systems/shell_features.ts";
import type { ShellKind } from "../../host/systems/system.ts";
import type { Case } from "../../solver/case.ts";
import { splitCommand } from "../command.ts";
import { ending, joinResults, type Result } from "../results.ts";
import { type Shell, shellWith } from "../shell.ts";
import { obstruct, passOf } from "./pass.ts";

const NAMES: Readonly<Record<ShellKind, string>> = {
  dash: "dash",
  busybox: "BusyBox's sh",
  bash3: "bash 3.2",
  bash: "bash",
};

const KINDS: Readonly<Record<string, ShellKind>> = { dash: "dash", ash: "busybox" };

/** The shell that a name or a `#!` line starts. It has no `kind` if it is an `sh` of which the host says nothing. */
export function describedShell(current: Case, interpreter: string): Pick<Shell, "dialect" | "kind" | "isBashAsSh"> {
  const { system, os } = current.analysis.host;
  const name = /\b(?:ba|da|a|k|z)sh\b/.exec(interpreter)?.[0];
  const bash = system && !mayHaveInstalled(current, "bash") ? system.bash : "bash";
  const sh = system?.sh ?? (os === "darwin" ? "bash" : undefined);
  const kind = name === undefined ? sh : name === "bash" ? bash : (KINDS[name] ?? "bash");
  return {
    dialect: kind === undefined || kind === "dash" ? "sh" : "bash",
    kind,
    isBashAsSh: name === undefined && kind?.startsWith("bash") === true,
  };
}

interface Lack {
  readonly feature: ShellFeature;
  readonly node: ShellCommand;
}

function findLack(kind: ShellKind, node: ShellCommand, source: string, isOutermost: boolean): Lack | undefined {
  const feature = lackedFeature(kind, node, source);
  const rejected = (inner: ShellCommand): Lack | undefined => {
    const lacked = lackedFeature(kind, inner, source);
    return lacked?.without === "rejects"
      ? { feature: lacked, node: inner }
      : commandsIn(inner).map(rejected).find(Boolean);
  };
  // A shell reads a whole statement before it runs any of it.
  return (isOutermost ? rejected(node) : undefined) ?? (feature && { feature, node });
}

/** Evaluates a command, unless its shell lacks something that it uses. An `sh` that is not described may be dash. */
export function withShellsLimits(
  shell: Shell,
  node: ShellCommand,
  state: State,
  isOutermost: boolean,
  evaluate: (shell: Shell, state: State) => Result,
): Result {
  const { file, script } = shell.code;
  const kind = shell.kind ?? "dash";
  const lack = kind === "bash" ? undefined : findLack(kind, node, script.source, isOutermost);
  if (!lack) return evaluate(shell, state);
  const { name, without } = lack.feature;
  const line = file && lack.node !== node ? `, which line ${positionOf({ file, ...lack.node }).line} uses` : "";
  const help = kind === "bash3" ? "install a current bash" : "start the script with bash";
  const obstacle = { source: "host", need: { kind: "capability", name }, help } as const;
  let ran: Result = {};
  const { failed } = splitCommand<void>(shell, node, state, {
    run({ current }) {
      const code = without === "fails" ? 127 : 2;
      if (shell.kind) obstruct(current, `${NAMES[kind]} lacks ${name}${line}`, { obstacle, code }, false);
      else
        current.mayFail("shell_exit_nonzero", `sh may be dash, which lacks ${name}${line}`, {
          code,
          unknowns: [{ kind: "system", name: "sh" }],
        });
    },
    keyOf: () => "",
    goOn: (start) => ((ran = evaluate(shellWith(shell, { dialect: "bash" }), start)), {}),
    unknown: undefined,
  });
  if (without === "fails" || !failed) return joinResults(shell, ran, { failed });
  const visit = passOf(shell.analysis)?.visit;
  if (visit) visit.aborts = true;
  shell.exits.add(ending(shell, failed, 2));
  return ran;
}

// dash has neither `(( … ))` nor `[[ … ]]`, and reads what bash takes for an expression as commands.
import type { ShellCommand } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import { evaluateCode, loadCode } from "./code.ts";
import { splitCommand } from "./command.ts";
import type { Result } from "./results.ts";
import type { Code, Shell } from "./shell.ts";

/** Text that bash reads as dash reads this test, if dash would run anything in it. */
function asCommands(test: string): string | undefined {
  if (test.startsWith("((") && test.endsWith("))")) return `( ( ${test.slice(2, -2)} ) )`;
  // No program is named `[[`, so what follows an `||` runs.
  return test.startsWith("[[") && test.includes("||") ? `false${test.slice(2)}` : undefined;
}

/** What a test does where `sh` is dash. A simulation reports the missing feature instead. */
export function evaluateAsDash(shell: Shell, node: ShellCommand, state: State): Result {
  if (shell.dialect === "bash" || shell.analysis.host.isDescribed) return {};
  // A script that names no shell, and uses these forms, is meant for bash.
  if (!shell.startedBy.some(({ run, script }) => run.shell !== undefined || script.source.startsWith("#!"))) return {};
  const code = asCommands(shell.code.script.source.slice(node.start, node.redirections[0]?.start ?? node.end).trim());
  if (code === undefined) return {};
  return splitCommand<Code | undefined>(shell, node, state, {
    run: ({ current }) => loadCode(current, { code, runner: "dash", form: "inline" }),
    keyOf: (loaded) => String(loaded?.id),
    goOn: (start, [loaded]) => (loaded ? evaluateCode(shell, loaded, start) : {}),
    unknown: undefined,
  });
}

// dash has neither `(( … ))` nor `[[ … ]]`, and reads what bash takes for an expression as commands.
import { known, originsOf, readScript, type ShellCommand, type ShellSimple, show } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import { behaviourOf } from "../models/programs/table/mod.ts";
import { builtinOf } from "./builtins/mod.ts";
import { evaluateCode, loadCode } from "./code.ts";
import { type Command, splitCommand } from "./command.ts";
import type { Field } from "./fields.ts";
import { definitionOf } from "./functions.ts";
import type { Result } from "./results.ts";
import type { Code, Shell } from "./shell.ts";

const RUNNER = "dash, which takes a test for commands";
const OPERATOR = /^(?:[-+*/%^=!~?:]+|-(?:eq|ne|lt|le|gt|ge|nt|ot|ef)|\]\])$/;

/** Text that bash reads as dash reads this test, if dash would run or open anything in it. */
function asCommands(test: string): string | undefined {
  const isArithmetic = test.startsWith("((") && test.endsWith("))");
  // No program is named `[[`, so what follows an `||` runs.
  if (!isArithmetic && !(test.startsWith("[[") && /\|\||>/.test(test))) return undefined;
  const code = isArithmetic ? `( ( ${test.slice(2, -2)} ) )` : `false${test.slice(2)}`;
  return readScript(code).errors.length === 0 ? code : undefined;
}

/** What a test does where `sh` is dash. A simulation reports the missing feature instead. */
export function evaluateAsDash(shell: Shell, node: ShellCommand, state: State): Result {
  if (shell.dialect === "bash" || shell.analysis.host.isDescribed) return {};
  const code = asCommands(shell.code.script.source.slice(node.start, node.redirections[0]?.start ?? node.end).trim());
  if (code === undefined) return {};
  const { failed, ok } = splitCommand<Code | undefined>(shell, node, state, {
    run: ({ current }) => loadCode(current, { code, runner: RUNNER, form: "inline" }),
    keyOf: (loaded) => String(loaded?.id),
    goOn: (start, [loaded]) => (loaded ? evaluateCode(shell, loaded, start) : {}),
    unknown: undefined,
  });
  return { failed, ok };
}

/**
 * Whether the command is only a piece of an expression, such as `$1 == b ]]` or `count > 3`. dash fails on it, which
 * `--check` reports. It counts as a command if it names something that is known to run, or a file in another directory.
 */
export function isPieceOfExpression(command: Command, node: ShellSimple, fields: readonly Field[]): boolean {
  if (command.shell.code.run.runner !== RUNNER) return false;
  if (node.redirections.some(({ target }) => show(target.text).includes("/"))) return false;
  const [first = "", second] = node.words.map(({ text }) => show(text));
  const program = fields[0]?.text ?? "";
  const name = known(program) ?? "";
  const isCommand =
    (name !== "false" && (behaviourOf(name) ?? builtinOf(name) ?? definitionOf(command, name)) !== undefined) ||
    /^[.~]*\//.test(show(program)) ||
    originsOf(program).some(({ source, decoded }) => source === "network" || decoded);
  return !isCommand && (second === undefined || OPERATOR.test(second) || /^(?:[-!]|false$)/.test(first));
}

/** dash splits these commands elsewhere than bash does, so their text may hold a command that the tree does not show. */
export function noteOtherReading({ current, shell }: Command, node: ShellSimple): void {
  if (shell.dialect === "bash" || shell.analysis.host.isDescribed) return;
  const source = shell.code.script.source.slice(node.start, node.end);
  const joinsOutputs = node.redirections.find(({ operator }) => operator.startsWith("&"));
  const what =
    joinsOutputs && node.words.some(({ start }) => start > joinsOutputs.start)
      ? "the words after `&>`"
      : /\$'[^']*\\'[^']*[;&|\n]|\$\[[^\]]*[;\n]/.test(source)
        ? "text inside `$'…'` or `$[…]`"
        : undefined;
  if (what) current.emit({ kind: "opaque", what: `${what}, which dash runs as a command` });
}

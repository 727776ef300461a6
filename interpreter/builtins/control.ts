import { byCodePoint, isPublic, ops, PerchError, type Program } from "../../language/mod.ts";
import { Exit } from "../errors.ts";
import { abortable, delay } from "../interrupts.ts";
import { printable } from "../printable.ts";
import type { Channel } from "../output.ts";
import { realDirectory } from "../real_path.ts";
import type { Scope, Soon } from "../scope.ts";
import { builtin } from "./builtin.ts";
import { CONFIRM } from "./confirm.ts";
import { TEST_OUTPUT } from "./test_output.ts";

const NAME_WIDTH = 20;

function write(channel: Channel, text: string, { signal }: Scope): Soon<void> {
  const drained = channel.write(text);
  return drained instanceof Promise ? abortable(drained, signal) : undefined;
}

function commandListing({ commands }: Program): string {
  return [...commands]
    .filter(([, command]) => isPublic(command))
    .sort(([left], [right]) => byCodePoint(left, right))
    .map(([name, { description }]) => (description === "" ? name : `${name.padEnd(NAME_WIDTH)} ${description}`))
    .map((line) => `  ${printable(line)}\n`)
    .join("");
}

export const CONTROL = [
  CONFIRM,
  TEST_OUTPUT,
  builtin(ops.print, ({ text = "" }, scope) => write(scope.stdout, `${text}\n`, scope)),
  builtin(ops.eprintln, ({ text = "" }, scope) => write(scope.stderr, `${text}\n`, scope)),
  builtin(ops.listCommands, (_, scope) => write(scope.stdout, commandListing(scope.run.program), scope)),
  builtin(ops.sleep, ({ seconds }, { signal }) => delay(seconds, signal)),
  builtin(ops.cd, ({ path }, { state }) => void (state.cwd = realDirectory(state.cwd, path))),
  builtin(ops.fail, ({ message = "failed" }) => {
    throw new PerchError("user_fail", message);
  }),
  builtin(ops.exit, ({ status = 0 }) => {
    throw new Exit(status);
  }),
];

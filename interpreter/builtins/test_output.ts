// `test_output`: what the command that a test called last has printed.
import { ops, PerchError } from "../../language/mod.ts";
import { type Channel, createCapture } from "../output.ts";
import type { Scope } from "../scope.ts";
import { builtin } from "./builtin.ts";

function copying(channel: Channel, copy: Channel): Channel {
  return {
    isTerminal: false,
    write(data) {
      void copy.write(data);
      return channel.write(data);
    },
  };
}

/** The scope for a command that a test calls. The two outputs are told apart only for a file that asks for them. */
export function recordingOutput(scope: Scope): Scope {
  const { run } = scope;
  if (!run.program.files.some(({ text }) => text.includes(ops.testOutput.name))) return scope;
  const printed = (run.printed = { stdout: createCapture(), stderr: createCapture() });
  const stdout = copying(scope.stdout, printed.stdout);
  const shown = scope.shown === scope.stdout ? stdout : scope.shown;
  return { ...scope, stdout, shown, stderr: copying(scope.stderr, printed.stderr) };
}

export const TEST_OUTPUT = builtin(ops.testOutput, ({ stream = "stdout" }, { run }) => {
  if (run.printed) return run.printed[stream].text();
  throw new PerchError("bad_value", "test_output: no test has called a command", {
    help: "use it in a test, after the call whose output is meant",
  });
});

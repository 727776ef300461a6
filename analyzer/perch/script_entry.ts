// The body of a shell script that is analysed by itself.
import { Forwarded, type SourceFile } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import { runScript } from "../models/program_runs.ts";
import { simulateScriptFile } from "../models/simulated_runs.ts";
import type { Completion } from "../solver/completion.ts";
import type { Context } from "../solver/context.ts";
import { step } from "./expressions.ts";
import { bindingOf } from "./words.ts";

export function evaluateScriptFile(file: SourceFile, state: State, context: Context): Completion {
  return step({ span: { file, start: 0, end: 0 }, op: "shell" }, state, context, (current) => {
    const words = context.analysis.host.isDescribed ? bindingOf(current, "proxy_args") : undefined;
    if (words instanceof Forwarded) return simulateScriptFile(current, file, words.words);
    if (!context.analysis.preset.usesProgramTable) return void runScript(current, file.text);
    current.emit({ kind: "effect", effect: { kind: "shell", script: file.text } });
    context.analysis.frontEnd.followScriptFile(current, file);
  });
}

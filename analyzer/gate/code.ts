// A script, or the text of an `eval` or a trap.
import { concatAll, readScript, type Text, textKey } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import { evaluateList } from "../shell/lists.ts";
import { joinResults, type Result } from "../shell/results.ts";
import { type Code, type Shell, shellWith } from "../shell/shell.ts";
import { joinMaybe } from "../solver/joins.ts";
import { bothWays, isAbort } from "./step.ts";
import { gateOf } from "./tables.ts";

export function codeOf({ tables: { codes }, statement }: Pick<Shell, "tables" | "statement">, text: Text): Code {
  const run = { code: text, runner: "the shell", form: "inline" } as const;
  const make = (id: number): Code => ({ id, script: readScript(text), run, file: undefined, startedAt: statement });
  return codes.at(codes.idOf(textKey(text), make));
}

/** Each line also starts from the states in which the one before it may have been aborted. */
export function evaluateText(outer: Shell, text: Text, state: State): Result {
  const { analysis } = outer;
  const code = codeOf(outer, text);
  const { body, source, liveHoles, errors } = code.script;
  const shell = shellWith(outer, { code });
  let last = bothWays(state);
  let returned: Result = {};
  let aborted: State | undefined;
  for (const [index, statement] of body.entries()) {
    let start = joinMaybe(analysis, last.ok, last.failed);
    const between = source.slice(body[index - 1]?.end ?? statement.start, statement.start);
    if (between.includes("\n")) {
      start = joinMaybe(analysis, start, aborted);
      if (!between.includes("\\")) aborted = undefined;
    }
    const { ok, failed, jumps = [] }: Result = start ? evaluateList(shell, [statement], start) : {};
    last = { ok, failed };
    aborted = joinMaybe(analysis, aborted, jumps.find(isAbort)?.state);
    returned = joinResults(shell, returned, { jumps: jumps.filter((jump) => !isAbort(jump)) });
  }
  if (liveHoles.length > 0) gateOf(shell).effects.addHiddenScript(concatAll(liveHoles));
  else if (errors.length > 0) gateOf(shell).effects.addHiddenScript();
  const result = joinResults(shell, last, returned);
  if (!aborted) return result;
  return joinResults(shell, result, { failed: aborted, jumps: [{ kind: "break", loops: 0, state: aborted }] });
}

// Text that becomes shell code.
import { known, loneHole, memoisedWeakly, readScript, type Script, show, type Span } from "../../language/mod.ts";
import { keyOf } from "../domain/identity.ts";
import type { State } from "../domain/state.ts";
import type { ScriptRun } from "../models/programs/site.ts";
import { addBudget, isOutOfBudget } from "../solver/analysis.ts";
import type { Case } from "../solver/case.ts";
import { withVerified } from "../solver/holes.ts";
import { MAX_SELF_STARTS, STEPS_PER_SCRIPT_LINE } from "../solver/limits.ts";
import { withWildcards } from "./fields.ts";
import { evaluateTopLevel } from "./lists.ts";
import { eitherWay, ending, joinResults, type Result } from "./results.ts";
import { type Code, type Shell, shellWith, spanOf, tablesOf } from "./shell.ts";
import { afterUnseenCode, havocCommand } from "./unseen_code.ts";

const nameOfSpan = ({ file, start }: Span): string => `${file.path}:${start}`;

/** Equal texts share one script. */
const lineCount = memoisedWeakly(({ source }: Script) => source.split("\n").length);

function recordDoubts(current: Case, code: Code): void {
  const { script, file, run } = code;
  if (script.errors.some(({ isDoubt }) => !isDoubt)) {
    const what = `${run.path === undefined ? "a script" : show(run.path)}, which does not parse as shell code`;
    return current.emit({ kind: "opaque", what });
  }
  for (const { message, start } of script.errors) {
    const { facts } = current.analysis.frame.activation;
    current.emit({ kind: "gap", why: message });
    if (file) Object.assign(facts.at(-1) ?? {}, { scriptLine: spanOf(code, { start, end: start + 1 }) });
  }
}

/** A shell runs a file up to the command that it cannot parse. */
function asSaved(run: ScriptRun): ScriptRun {
  if (run.file?.saved === undefined) return run;
  const { path, saved } = run.file;
  const { body, errors } = readScript(saved);
  const firstError = Math.min(...errors.map(({ isDoubt, start }) => (isDoubt ? Infinity : start)));
  const text = saved.slice(
    0,
    firstError === Infinity ? undefined : (body.findLast(({ start }) => start <= firstError)?.start ?? 0),
  );
  return { ...run, code: text, file: { path, text } };
}

/** Parses the text, and records that it runs. */
export function loadCode(current: Case, asked: ScriptRun): Code {
  const { analysis, site } = current;
  const given = analysis.settings.readsAsSaved ? asSaved(asked) : asked;
  if (given.file?.saved !== undefined && analysis.host.isDescribed && analysis.host.os !== "windows")
    current.mayFail("shell_exit_nonzero", "the script has CRLF line ends or a BOM, which a shell takes for text");
  const { codes, funded } = tablesOf(analysis);
  const text = withVerified(current, withWildcards(given.code));
  const run = text === given.code ? given : { ...given, code: text };
  const { file, runner, form, path } = run;
  const place = file?.path ?? site.script?.id ?? nameOfSpan(site.span);
  const key = `${place} ${runner} ${keyOf(path ?? "")} ${keyOf(run.code)}`;
  const code = codes.at(codes.idOf(key, (id) => ({ id, script: readScript(run.code), run, file, startedAt: site })));
  // Only code that stands in a source file adds to the budget, and only once.
  if ((file ?? !site.script) && funded.size < funded.add(place).size)
    addBudget(analysis, STEPS_PER_SCRIPT_LINE * lineCount(code.script));
  if (file) current.emit({ kind: "script", file });
  current.emit({ kind: "code", code: code.run.code, runner, form, path, liveHoles: code.script.liveHoles });
  recordDoubts(current, code);
  return code;
}

export function evaluateCode(outer: Shell, code: Code, state: State): Result {
  const { analysis, tables, startedBy } = outer;
  const shell = shellWith(outer, { code, depth: outer.depth + 1, startedBy: [...startedBy, code] });
  const isRecursive = startedBy.filter(({ script }) => script.source === code.script.source).length > MAX_SELF_STARTS;
  if (
    isRecursive ||
    (isOutOfBudget(analysis) &&
      tables.evaluatedLate.size === tables.evaluatedLate.add(code.file ?? code.startedAt.script?.id).size)
  )
    return havocCommand(
      shell,
      { start: 0, end: 0 },
      state,
      isRecursive ? "a script runs itself" : "code is run in too many ways",
    );
  const result = evaluateTopLevel(shell, state);
  const isWhole =
    code.script.errors.every(({ isDoubt }) => isDoubt) &&
    (known(code.run.code) !== undefined || loneHole(code.run.code) !== undefined || code.script.liveHoles.length === 0);
  if (isWhole) return result;
  // What the tree does not show may end in any way, and may keep what it shows from running.
  const skipped = ending(shell, eitherWay(shell, result) ?? state, "either");
  if (code.script.errors.length === 0)
    return joinResults(shell, result, { ok: result.ok ? undefined : skipped.ok, failed: skipped.failed });
  const after = afterUnseenCode(
    shell,
    eitherWay(shell, joinResults(shell, result, { ok: state })) ?? state,
    code.startedAt.span,
  );
  shell.exits.add(ending(shell, after, "failed"));
  return { ...ending(shell, after, "either"), jumps: result.jumps };
}

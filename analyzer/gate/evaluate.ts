// One analysis of one bash script, with the gate's preset.
import { type Effect, isStackOverflow, scriptProgram, show, type Text } from "../../language/mod.ts";
import { createAnalysis } from "../create_analysis.ts";
import { type State, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import type { FrontEnd } from "../host/front_end.ts";
import { GATE } from "../presets.ts";
import { Exits } from "../shell/exits.ts";
import { functionAt, optionAt } from "../shell/locations.ts";
import { type Shell, shellWith, tablesOf } from "../shell/shell.ts";
import { isOverBudget } from "../solver/analysis.ts";
import { startContext } from "../solver/context.ts";
import { GATE_STEPS } from "../solver/limits.ts";
import { codeOf, evaluateText } from "./code.ts";
import { evaluateDeadCode } from "./dead_code.ts";
import { inDirectories } from "./directories.ts";
import { call } from "./functions.ts";
import { atAnyTime } from "./settings.ts";
import { Step } from "./step.ts";
import { gateOf } from "./tables.ts";
import { evaluateTrap } from "./traps.ts";

/** Bash calls this function itself, for any name that it does not find. */
const HANDLER = "command_not_found_handle";

function startShell(text: Text, frontEnd: FrontEnd): Shell {
  const file = { path: "-", text: "" };
  const analysis = createAnalysis(scriptProgram(file), GATE, {}, frontEnd);
  analysis.budget = GATE_STEPS + show(text).length;
  const tables = tablesOf(analysis);
  const statement = { span: { file, start: 0, end: 0 }, op: "shell" };
  return {
    analysis,
    context: startContext(analysis, { key: "gate", manifest: undefined, testManifest: undefined, others: [] }),
    tables,
    statement,
    firstFrame: analysis.frame,
    code: codeOf({ tables, statement }, text),
    dialect: "bash",
    kind: undefined,
    isBashAsSh: false,
    realm: "local",
    isOutermost: true,
    exits: new Exits(analysis, analysis.frame.input, "all"),
    depth: 0,
    loops: 0,
    returnsFrom: undefined,
    inFunction: false,
    tested: false,
    mayBeTested: false,
    forkedFor: undefined,
    startedBy: [],
    calls: [],
    isTryingEveryFunction: false,
    aliases: [],
  };
}

/** The options that change what a pipeline leaves behind may be on or off throughout. */
function startState(shell: Shell): State {
  return ["pipefail", "lastpipe"].reduce(
    (state, option) => withValue(state, optionAt(shell, option), { ...abstractValue(true), absent: true }),
    inDirectories(new Step(shell, shell.analysis.frame.input), [""]),
  );
}

/** A function that nothing calls by name may be called at any time. */
function evaluateUncalled(shell: Shell, start: State): void {
  const { definitions } = gateOf(shell);
  const defined = [...definitions.values()].reduce(
    (state, { id, node }) => withValue(state, functionAt(shell, node.name), abstractValue(id)),
    start,
  );
  for (const definition of definitions.values()) {
    const { name, body } = definition.node;
    if (name === HANDLER || !shell.tables.reached.has(body))
      call(new Step(shell, atAnyTime(shell, name === HANDLER ? start : defined)), [definition], body);
  }
}

/** Returns whether a trap has changed something, so that the script must be evaluated again. */
function evaluateAll(shell: Shell, start: State): boolean {
  const { analysis, tables, code } = shell;
  const { pendingTraps, traps } = gateOf(shell);
  let isOutdated = false;
  evaluateText(shell, code.run.code, start);
  for (let reached = -1; (reached < tables.reached.size || pendingTraps.size > 0) && !isOverBudget(analysis);) {
    reached = tables.reached.size;
    for (const each of tables.codes.items) evaluateDeadCode(shellWith(shell, { code: each }), start);
    for (const key of pendingTraps) {
      pendingTraps.delete(key);
      const trap = traps.get(key);
      if (trap && evaluateTrap(shell, trap)) isOutdated = true;
    }
    evaluateUncalled(shell, start);
  }
  return isOutdated;
}

function hasGap({ analysis }: Shell): boolean {
  const activations = [analysis.frame.activation, ...analysis.finished];
  return isOverBudget(analysis) || activations.some(({ facts }) => facts.some(({ kind }) => kind === "gap"));
}

export function bashEffects(text: Text, frontEnd: FrontEnd): readonly Effect[] {
  const shell = startShell(text, frontEnd);
  const { effects, finalChecks, descriptors, traps } = gateOf(shell);
  try {
    const start = startState(shell);
    while (evaluateAll(shell, start)) {
      shell.analysis.summaries.clear();
      traps.clear();
    }
  } catch (thrown) {
    if (!isStackOverflow(thrown)) throw thrown;
    effects.addHiddenScript();
  }
  if (hasGap(shell)) effects.addHiddenScript();
  for (const check of finalChecks) check();
  if (descriptors.isReopenedToWrite && descriptors.mayBeInput)
    for (const effect of effects.toArray()) if (effect.kind === "read") effects.add({ ...effect, kind: "write" });
  return effects.toArray();
}

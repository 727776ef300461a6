import { isCall, mapBlocks, opStep, type Setting, type Step, type Steps, stepsIn, type Task } from "./task.ts";
import { constant, text, type Value } from "./value.ts";

const calls = (step: Step): boolean => stepsIn(step).some(isCall);

/** `with_env` splits its word at a comma that `NAME=` follows, so such a value is set by an `export` inside the block. */
function withEnvironment(environment: readonly Setting[], body: Steps): Steps {
  if (environment.length === 0) return body;
  const maySplit = ([, value]: Setting): boolean => /,.*=/s.test(constant(value) ?? ",=");
  const args = environment.map((setting) => text(`${setting[0]}=`, maySplit(setting) ? "" : setting[1]));
  const exports = environment.filter(maySplit).map(([name, value]) => opStep("export", name, value));
  return [{ kind: "block", keyword: "with_env", args, body: [...exports, ...body] }];
}

/**
 * A called command runs in its caller's directory and environment, where a runner's task starts afresh. So in a task
 * that calls others, these hold only for the steps between the calls.
 */
export function shieldCalls(task: Task): void {
  if (task.steps.some(calls)) moveIntoBody(task);
}

/** Turns the task's directory and environment into blocks around its own steps. */
export function moveIntoBody(task: Task): void {
  const { directory, environment } = task;
  if (!directory && environment.length === 0) return;
  const wrap = (body: Steps): Steps => {
    const inner = withEnvironment(environment, body);
    return directory ? [{ kind: "block", keyword: "with_cwd", args: [directory], body: inner }] : inner;
  };
  const shield = (steps: Steps): Step[] => {
    const runs: Step[][] = [];
    for (const step of steps) {
      const run = runs.at(-1);
      if (run?.[0] && !calls(run[0]) && !calls(step)) run.push(step);
      else runs.push([step]);
    }
    return runs.flatMap((run) => {
      const [step] = run;
      return step && calls(step) ? [mapBlocks(step, shield)] : wrap(run);
    });
  };
  const inDirectory = (path: Value): Value => {
    const [first, ...others] = path;
    if (!directory || typeof first !== "string" || /^!?\//.test(first) || first === "!") return path;
    return text(first.startsWith("!") ? "!" : "", directory, "/", first.replace(/^!/, ""), others);
  };
  task.steps = shield(task.steps);
  task.sources = task.sources.map(inDirectory);
  task.generates = task.generates.map(inDirectory);
  task.movesInside = directory !== undefined;
  task.directory = undefined;
  task.environment = [];
}

import type { Step, Steps, Task } from "./task.ts";
import { text, type Value } from "./value.ts";

const isCall = (step: Step): boolean =>
  step.kind === "call" ||
  (step.kind === "if" && [...step.yes, ...step.no].some(isCall)) ||
  (step.kind === "finally" && step.cleanup.some(isCall)) ||
  ("body" in step && step.body.some(isCall));

/**
 * A called command runs in its caller's directory and environment, where a runner's task starts afresh. So in a task
 * that calls others, these hold only for the steps between the calls.
 */
export function shieldCalls(task: Task): void {
  if (task.steps.some(isCall)) moveIntoBody(task);
}

/** Turns the task's directory and environment into blocks around its own steps. */
export function moveIntoBody(task: Task): void {
  const { directory, environment } = task;
  if (!directory && environment.length === 0) return;
  const wrap = (body: Steps): Steps => {
    const settings = environment.map(([name, value]) => text(`${name}=`, value));
    const inner: Steps = settings.length > 0 ? [{ kind: "block", keyword: "with_env", args: settings, body }] : body;
    return directory ? [{ kind: "block", keyword: "with_cwd", args: [directory], body: inner }] : inner;
  };
  const shield = (steps: Steps): Step[] => {
    const runs: Step[][] = [];
    for (const step of steps) {
      const run = runs.at(-1);
      if (run?.[0] && !isCall(run[0]) && !isCall(step)) run.push(step);
      else runs.push([step]);
    }
    return runs.flatMap((run) => {
      const [step] = run;
      if (!step || !isCall(step)) return wrap(run);
      if (step.kind === "if") return [{ ...step, yes: shield(step.yes), no: shield(step.no) }];
      if (step.kind === "finally") return [{ ...step, body: shield(step.body), cleanup: shield(step.cleanup) }];
      return "body" in step ? [{ ...step, body: shield(step.body) }] : run;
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

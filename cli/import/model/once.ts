// A call in a body always runs, and only `needs` runs a command once.
import { groupBy } from "../../../analyzer/mod.ts";
import { type Call, callsOf, createTask, isCall, mapBlocks, type Steps, stepsIn, type Task } from "./task.ts";
import { constant } from "./value.ts";

/** The same for calls that do the same. Nothing, where an argument is known only as it runs. */
function keyOf({ task, args }: Call): string | undefined {
  const values = args.map(([{ name }, value]) => [name, constant(value)]);
  return values.some(([, value]) => value === undefined) ? undefined : JSON.stringify([task.name, values]);
}

/** A task that is up to date, or has only dependencies, does nothing the second time. */
const repeatsWork = ({ sources, steps }: Task): boolean => sources.length === 0 && steps.length > 0;

/** The tasks that this one `needs`, directly or not, and that would do something if they ran again. */
export function workBefore(task: Task): Task[] {
  const reached = new Set(task.needs.map((call) => call.task));
  for (const each of reached) for (const call of each.needs) reached.add(call.task);
  return [...reached].filter(repeatsWork);
}

/**
 * Whether calls do what a line that starts the runner anew does. That runs each task of the line once, and its
 * dependencies even if they are among those that have `run`. If they do, `run` gets those dependencies.
 */
export function callsRunAlike(steps: Steps, run: Set<Task>): boolean {
  const called = steps.flatMap(stepsIn).flatMap((step) => (isCall(step) ? [step.task] : []));
  const needed = called.flatMap(workBefore);
  const all = [...called, ...needed];
  if (new Set(all).size < all.length || needed.some((task) => run.has(task))) return false;
  for (const task of needed) run.add(task);
  return true;
}

/** Sends each call that must run once through a command that only `needs` its task, and gives those commands. */
export function routeSingleRuns(tasks: readonly Task[]): Task[] {
  const uses = groupBy(tasks.flatMap(callsOf), keyOf);
  const routes = new Map<string, Task>();
  const route = (steps: Steps): Steps =>
    steps.map((step) => {
      if (!isCall(step)) return mapBlocks(step, route);
      const key = step.isOnce && repeatsWork(step.task) ? keyOf(step) : undefined;
      if (key === undefined || uses.get(key)?.length === 1) return step;
      const task = routes.get(key) ?? { ...createTask(`${step.task.name}-once`), isPrivate: true, needs: [step] };
      routes.set(key, task);
      return { ...step, task, args: [] };
    });
  for (const task of tasks) task.steps = [...route(task.steps)];
  return [...routes.values()];
}

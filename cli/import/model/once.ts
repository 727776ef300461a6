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
function workBefore(task: Task): Task[] {
  const reached = new Set(task.needs.map((call) => call.task));
  for (const each of reached) for (const call of each.needs) reached.add(call.task);
  return [...reached].filter(repeatsWork);
}

/**
 * A line such as `make a b` runs each task once, and runs again a dependency that the caller has already had. Gives a
 * function that says, for each such line of the caller in turn, whether the calls that stand for it do the same.
 */
export function createCallJudge(caller: Task): (steps: Steps) => boolean {
  let done: Set<Task> | undefined;
  return (steps) => {
    const called = steps.flatMap(stepsIn).flatMap((step) => (isCall(step) ? [step.task] : []));
    const needed = called.flatMap(workBefore);
    if (new Set([...called, ...needed]).size < called.length + needed.length) return false;
    if (needed.some((task) => (done ??= new Set(workBefore(caller))).has(task))) return false;
    for (const task of needed) done?.add(task);
    return true;
  };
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

// A call in a body always runs, and only `needs` runs a command once.
import { groupBy } from "../../../analyzer/mod.ts";
import { type Call, callsOf, createTask, isCall, mapBlocks, type Steps, type Task } from "./task.ts";
import { constant } from "./value.ts";

/** The same for calls that do the same. Nothing, where an argument is known only as it runs. */
function keyOf({ task, args }: Call): string | undefined {
  const values = args.map(([{ name }, value]) => [name, constant(value)]);
  return values.some(([, value]) => value === undefined) ? undefined : JSON.stringify([task.name, values]);
}

/** A task that is up to date, or has only dependencies, does nothing the second time. */
const repeatsWork = ({ task }: Call): boolean => task.sources.length === 0 && task.steps.length > 0;

/** Sends each call that must run once through a command that only `needs` its task, and gives those commands. */
export function routeSingleRuns(tasks: readonly Task[]): Task[] {
  const uses = groupBy(tasks.flatMap(callsOf), keyOf);
  const routes = new Map<string, Task>();
  const route = (steps: Steps): Steps =>
    steps.map((step) => {
      if (!isCall(step)) return mapBlocks(step, route);
      const key = step.isOnce && repeatsWork(step) ? keyOf(step) : undefined;
      if (key === undefined || uses.get(key)?.length === 1) return step;
      const task = routes.get(key) ?? { ...createTask(`${step.task.name}-once`), isPrivate: true, needs: [step] };
      routes.set(key, task);
      return { ...step, task, args: [] };
    });
  for (const task of tasks) task.steps = [...route(task.steps)];
  return [...routes.values()];
}

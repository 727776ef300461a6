import { PerchError } from "../../language/mod.ts";
import type { Imported } from "./imported.ts";
import { routeSingleRuns } from "./model/once.ts";
import type { Project } from "./model/source.ts";
import type { TaskFile } from "./model/task.ts";
import { writeDraft } from "./writer/mod.ts";

/** Drafts a `.perch` file from a task file. Throws a `LoadError` if that does not parse. */
export function importTasks(project: Project, read: (project: Project) => TaskFile): Imported {
  const { path } = project.main;
  try {
    const file = read(project);
    if (file.tasks.length === 0) throw new PerchError("bad_value", `${path} defines no tasks`);
    return writeDraft({ ...file, tasks: [...file.tasks, ...routeSingleRuns(file.tasks)] });
  } catch (error) {
    // The readers throw this at their limits, and so does the engine when its stack or a string is full.
    if (!(error instanceof RangeError)) throw error;
    throw new PerchError(
      "bad_value",
      `${path} cannot be imported: its variables or tasks nest too deep, or expand to too much`,
    );
  }
}

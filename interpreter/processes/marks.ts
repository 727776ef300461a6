// Marks a program with a variable that its descendants inherit, so that they can be found after they have left its
// process group and lost their parents.
import { processTable, readProcFile, startTimeOf } from "./process_table.ts";

let count = 0;

/** The name of a variable that no other process has. */
export function createMark(): string {
  return `PERCH_TREE_${process.pid}_${(count += 1)}`;
}

/** The processes, started since perch was, that have this variable or this `NAME=value`. Works only on Linux. */
export function markedProcesses(mark: string): number[] {
  const since = process.platform === "linux" ? startTimeOf(process.pid) : undefined;
  if (since === undefined) return [];
  const isMarked = (setting: string): boolean => setting === mark || setting.startsWith(`${mark}=`);
  return processTable()
    .filter(({ pid, started = 0 }) => started >= since && readProcFile(pid, "environ").split("\0").some(isMarked))
    .map(({ pid }) => pid);
}

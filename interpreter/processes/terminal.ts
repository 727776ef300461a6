import { closeSync, openSync } from "node:fs";
import { statFields } from "./process_table.ts";

/** A program in a group of its own could not prompt on this terminal. */
export function hasTerminal(): boolean {
  try {
    closeSync(openSync("/dev/tty", "r"));
    return true;
  } catch {
    return false;
  }
}

/** Whether a Ctrl-C at the terminal reaches this process. Only Linux tells a background job apart. */
export function isInForeground(): boolean {
  const { 2: group, 5: foreground } = statFields(process.pid);
  return hasTerminal() && group === foreground;
}

// Real runs: the evaluator, the gate, processes, the ops' handlers and the test runner.
export { installedAddon } from "./confine/linux/addon.ts";
export { CLOSED_PIPE_STATUS, errorCode } from "./errors.ts";
export { machineOf } from "./machine.ts";
export { findOnPath } from "./processes/find_program.ts";
export { isInForeground } from "./processes/terminal.ts";
export * from "./observer.ts";
export { sleepSync, writeAll } from "./output.ts";
export type * from "./options.ts";
export { realPath } from "./real_path.ts";
export { createSession, runCommand } from "./run.ts";
export { entryInclude, includeOf, isDirectoryMode, listBundle } from "./ops/bundle.ts";
export { commonMode, endsInMidLine, isInside, writeAtomic } from "./ops/disk/mod.ts";
export { readAtMost } from "./ops/disk/read.ts";
export * from "./testing/mod.ts";
export { Interruption } from "./interruption.ts";
export { CTRL_C, now } from "./interrupts.ts";

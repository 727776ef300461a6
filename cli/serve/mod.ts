// What perch-mcp and --server share: a file whose public commands are run on request, each run by itself.
export {
  type ArgInfo,
  type CommandInfo,
  describeProgram,
  type ProgramInfo,
  serverRedactor,
  typedValue,
} from "./describe.ts";
export { narrowPolicy } from "./narrow.ts";
export { checkServed, simulateServed, testServed } from "./reports.ts";
export { namedValues, parseRequest, publicCommand, publicCommands, wordsOf } from "./request.ts";
export { type OutputLine, prepareRun, type RunHandlers } from "./run.ts";
export { openServedFile, type ServedFile } from "./served_file.ts";
export { createRunPool, type PoolInterrupts, type RunPool } from "./run_pool.ts";

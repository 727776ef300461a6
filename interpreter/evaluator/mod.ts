export { invoke } from "./calls.ts";
export { rehearse } from "./dry_run.ts";
export { runStatements } from "./statements.ts";
export { learnArguments } from "./steps.ts";

import type { Evaluator } from "../scope.ts";
import { globalValue } from "./globals.ts";
import { evaluate, runBlock, runCall, runStatement } from "./statements.ts";

export { invoke } from "./calls.ts";
export { runInOrder } from "./dependencies.ts";
export { fillManifest } from "./fill_manifest.ts";
export { runStatements } from "./statements.ts";
export { enterFile } from "./surroundings.ts";
export { learnArguments } from "./steps.ts";

export const EVALUATOR: Evaluator = { runBlock, runStatement, runCall, evaluate, globalValue };

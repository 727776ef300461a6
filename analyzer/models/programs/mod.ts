// What well-known programs do with their arguments and their input.
export { isAfterFailure, isFromSocket, isSecretOutput, isShellSession, mayHaveBeenConsumed } from "./origins.ts";
export type { CodeFact, Conduct, ProgramFact } from "../../program_facts.ts";
export type { ProgramContext } from "./context.ts";
export { isElevator } from "./table/wrappers.ts";
export { isWellKnownProgram } from "./well_known.ts";
export { isAnchored, mayGoInside } from "./words.ts";

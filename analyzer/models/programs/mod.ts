// What well-known programs do with their arguments and their input.
export { isFromSocket, isSecretOutput, isShellSession, mayHaveBeenConsumed } from "./origins.ts";
export type { CodeFact } from "../../program_facts.ts";
export type { ProgramContext } from "./context.ts";
export { isElevator } from "./table/wrappers.ts";
export { isWellKnownProgram } from "./well_known.ts";
export { isAnchored, mayGoInside } from "./words.ts";

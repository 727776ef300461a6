// What well-known programs and shell scripts do with their arguments and their input.
export { followProgram, followScript, followScriptFile } from "./follow.ts";
export { isFromSocket, isSecretOutput, isShellSession, mayHaveBeenConsumed } from "./origins.ts";
export type { CodeFact, Conduct, ProgramFact } from "./program_fact.ts";
export type { Scene } from "./scene.ts";
export { isElevator } from "./table/wrappers.ts";
export { isWellKnownProgram } from "./well_known.ts";
export { isAnchored, mayGoInside } from "./words.ts";

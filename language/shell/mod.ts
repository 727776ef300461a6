export { isShellBuiltin } from "./builtins.ts";
export { readScript } from "./read_script.ts";
export { type Opening } from "./redirections.ts";
export { scriptEffects } from "./script_effects.ts";
export { type ScriptOutcome, scriptStatus } from "./script_status.ts";
export type { ShellProbe } from "./status_run.ts";
export type * from "./tree.ts";
export * from "./usage.ts";

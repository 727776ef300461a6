// `--check`: what is wrong with a file, from the loader's diagnostics and the analysis's facts.
export * from "./check.ts";
export * from "./fix/mod.ts";
export type { CheckDiagnostic } from "./problem.ts";
export type { CheckRule } from "./rule.ts";
export { CHECK_RULES } from "./rules/mod.ts";

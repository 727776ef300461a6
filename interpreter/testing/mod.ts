export * from "./coverage.ts";
export * from "./runner.ts";
export { removeDirectory, withoutHookVariables } from "./sandbox.ts";

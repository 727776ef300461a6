export * from "./coverage.ts";
export * from "./runner.ts";
export { removeDirectory } from "../ops/disk/remove_directory.ts";
export { withoutHookVariables } from "./sandbox.ts";

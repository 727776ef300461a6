export * from "./arguments.ts";
export * from "./blocks.ts";
export * from "./hooks.ts";
export * from "./cmd_quoting.ts";
export * from "./shell_start.ts";
export * from "./wasm.ts";
export * from "./paths.ts";
export * from "./removals.ts";

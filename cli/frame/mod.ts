// What every tool shares: its declaration, its flags, its files and its errors.
export * from "./common_flags.ts";
export * from "./failure.ts";
export * from "./files.ts";
export * from "./flags.ts";
export * from "./hints.ts";
export * from "./load.ts";
export * from "./open_command.ts";
export * from "./outputs.ts";
export * from "./scripts.ts";
export * from "./standalone.ts";
export * from "./suggest.ts";
export * from "./tool.ts";
export * from "./version.ts";
export * from "./signals.ts";
export * from "./policy.ts";
export * from "./usage_error.ts";
export * from "./input.ts";

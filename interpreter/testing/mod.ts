export * from "./coverage.ts";
export * from "./runner.ts";

export * from "./coverage.ts";
export * from "./run_test.ts";

// Real runs: the evaluator, the gate, processes, the ops' handlers and the test runner.
export type { EmbeddedBundle } from "./handler.ts";
export * from "./observer.ts";
export type * from "./options.ts";
export * from "./run.ts";

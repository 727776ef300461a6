// The library: what `import … from "perch"` gives. docs/library.md describes it.
export * from "./cli/mod.ts";
export { PerchError } from "./language/mod.ts";
export type { Capability, ErrorKind, PolicyFlags } from "./language/mod.ts";
export type { Observer, Outcome, RunResult, Step } from "./interpreter/mod.ts";
export type { ScanDocument } from "./analyzer/mod.ts";

// File-system steps that several ops share. Paths here are absolute and have passed the gate.
export * from "./atomic.ts";
export * from "./input.ts";
export * from "./links.ts";
export * from "./modes.ts";
export * from "./named_pipe.ts";
export * from "./read.ts";
export * from "./rename.ts";
export * from "./stat.ts";
export * from "./tree.ts";

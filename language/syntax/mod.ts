export * from "./reader.ts";
export * from "./walk.ts";

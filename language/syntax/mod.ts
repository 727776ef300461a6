export { RESERVED_ARGUMENTS } from "./arguments.ts";
export { STATEMENT_KEYWORDS } from "./forms.ts";
export * from "./load.ts";
export * from "./reader.ts";
export * from "./walk.ts";

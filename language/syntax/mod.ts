export { ARG_TYPES, RESERVED_ARGUMENTS } from "./arguments.ts";
export { type Context as LineContext, formOf, FORMS, STATEMENT_KEYWORDS } from "./forms.ts";
export * from "./load.ts";
export * from "./reader.ts";
export * from "./walk.ts";
export * from "./format.ts";
export { type PlacedLine, placeLines } from "./layout.ts";
export { keywordOf, type Line, spanOf } from "./lines.ts";
export type { Token } from "./token.ts";

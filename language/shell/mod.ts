export { readScript } from "./read_script.ts";
export type * from "./tree.ts";

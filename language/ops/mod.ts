export type * from "./op.ts";
export type * from "./world.ts";

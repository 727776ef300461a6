// Static analysis: the abstract interpreter, and the checks and scan rules that read its facts.
export * from "./check/mod.ts";
export * from "./analyze.ts";
export { groupBy, groupLinked } from "./domain/group_by.ts";
export type * from "./facts.ts";
export type { System } from "./host/systems/system.ts";
export { scriptEffects } from "./gate/mod.ts";
export * from "./presets.ts";
export type * from "./settings.ts";
export * from "./scan/mod.ts";
export { variablesReadBy } from "./models/programs/variables_read.ts";
export type { Mutable } from "./domain/lattice.ts";

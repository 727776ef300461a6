export * from "./confinement.ts";
export * from "./decide.ts";
export * from "./hosts.ts";
export * from "./programs.ts";
export * from "./restrictions.ts";
export * from "./types.ts";
export * from "./variables.ts";
export * from "./http_rules.ts";

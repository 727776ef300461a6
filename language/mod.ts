// The language: syntax, IR, values, the op catalogue, shell reading and the policy. Nothing here touches the machine.
export * from "./diagnostic.ts";
export * from "./effect.ts";
export * from "./env_file.ts";
export * from "./error.ts";
export * from "./host.ts";
export * from "./ir.ts";
export * from "./limits.ts";
export * from "./ops/mod.ts";
export * from "./place.ts";
export * from "./policy/mod.ts";
export * from "./secrets/mod.ts";
export * from "./semantics/mod.ts";
export * from "./shell/mod.ts";
export * from "./source.ts";
export * from "./syntax/mod.ts";
export * from "./text.ts";
export * from "./value.ts";

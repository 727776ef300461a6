import { type Effect, reads, readsEnv, writes } from "../effect.ts";
import type { WasmGrant } from "../ir.ts";
import { connectsTo } from "../policy/mod.ts";
import { concat, splitText, type Text } from "../text.ts";

/** The variables that one `wasm_env` line names. */
export function wasmVariables(list: Text): Text[] {
  return splitText(list, /[,\s]+/).filter((name) => name !== "");
}

/** What a line of a `wasm_run` block lets the module do. */
export function grantEffects(kind: WasmGrant["kind"], value: Text): Effect[] {
  switch (kind) {
    case "wasm_arg":
      return [];
    case "wasm_env":
      return wasmVariables(value).map(readsEnv);
    case "wasm_mount_read":
      return [reads(value)];
    case "wasm_mount_write":
      return [writes(value)];
    case "wasm_allow_host": {
      const { host, port } = connectsTo(concat("wasm://", value));
      return [{ kind: "connect", host, port }];
    }
  }
}

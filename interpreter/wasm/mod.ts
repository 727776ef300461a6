import { PerchError } from "../../language/mod.ts";
import type { WasmRunner } from "../handler.ts";

export const runWasm: WasmRunner = () => {
  throw new PerchError("unclassified", "wasm_run is not supported yet");
};

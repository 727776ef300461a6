// `wasm_run`. The module runs in a thread (`guest/`) that asks this side before every path, request and stream.
export { runWasm } from "./run_wasm.ts";

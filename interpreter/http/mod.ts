// The HTTP client of the ops and of `wasm_run`.
export { checkAddresses, type NetworkScope, pinnedLookup, resolveHost } from "./addresses.ts";
export { withProgress } from "./progress.ts";
export * from "./request.ts";
export * from "./response.ts";

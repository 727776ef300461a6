// A family's file exports its ops and nothing else: the catalogue is these exports.
export * from "./files.ts";

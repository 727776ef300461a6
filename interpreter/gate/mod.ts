export { placeAt, placeOfReal } from "../real_path.ts";
export * from "./gate.ts";
export * from "./manifest.ts";
export * from "./preflight.ts";
export { permitOwn } from "./refusals.ts";
export { reportWords } from "./inputs.ts";

import type { Host } from "../solver/preset.ts";

/** Any machine at all. */
export const UNKNOWN_HOST: Host = {
  isDescribed: false,
  os: undefined,
  arch: undefined,
  cwd: undefined,
  oracles: { fileExists: new Map(), hasBin: new Map(), shellOutput: new Map(), exitCode: new Map(), http: new Map() },
  restriction: undefined,
  variable: () => undefined,
  setsVariable: () => false,
  hasProgram: () => undefined,
};

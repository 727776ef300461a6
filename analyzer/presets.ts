// The kinds of analysis. `solver/preset.ts` says what each field means.
import { evaluateForGate } from "./gate/commands.ts";
import { describedHost } from "./host/described_host.ts";
import { UNKNOWN_HOST } from "./host/unknown_host.ts";
import type { DescribedHost } from "./settings.ts";
import type { Preset } from "./solver/preset.ts";

/** Finds a file's own faults, on any host and with any arguments. */
export const CHECK: Preset = {
  name: "check",
  host: UNKNOWN_HOST,
  trustsFiles: false,
  tracksDataFlow: false,
  usesProgramTable: false,
  tracksTime: false,
  tracksUnknowns: false,
  unrollsRecursion: false,
  failureEndsPath: false,
  anyStepMayFail: true,
};

/** Finds all that a file may do, on any host and with any arguments. */
export const SCAN: Preset = { ...CHECK, name: "scan", tracksDataFlow: true, usesProgramTable: true };

/** Finds all that a script may do even if it was written to deceive, for a policy to allow or refuse. */
export const GATE: Preset = { ...CHECK, name: "gate", evaluateShellCommand: evaluateForGate };

/** Predicts one run on one host. */
export function simulateOn(host: DescribedHost): Preset {
  return {
    name: "simulate",
    host: describedHost(host),
    trustsFiles: true,
    tracksDataFlow: false,
    usesProgramTable: true,
    tracksTime: true,
    tracksUnknowns: true,
    unrollsRecursion: true,
    failureEndsPath: true,
    anyStepMayFail: false,
  };
}

// Which mechanism confines a program on this machine.
import { PerchError, TRUST_PROGRAMS_VARIABLE } from "../../language/mod.ts";
import type { Run } from "../scope.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { landlock } from "./landlock.ts";
import { ARCHITECTURES } from "./linux/numbers.ts";
import type { Confiner, Limits, Mechanism } from "./mechanism.ts";
import { seatbelt } from "./seatbelt.ts";

type Named = readonly [name: string, mechanism: Mechanism];

/** The best first. Landlock leaves a program its signals and its view of the machine, but cannot hide a file's name. */
function mechanismsFor({ read }: Limits, { machine }: Run): Named[] {
  if (machine.os === "darwin") return [["sandbox-exec", seatbelt]];
  if (machine.os !== "linux" || !ARCHITECTURES.includes(process.arch)) return [];
  const tight: Named[] = [
    ["Landlock", landlock({ isSupervised: true })],
    ["bubblewrap", bubblewrap],
  ];
  return [...(read ? tight.toReversed() : tight), ["Landlock", landlock({ isSupervised: false })]];
}

export function unavailable(cause: string): PerchError {
  return new PerchError(
    "confinement_unavailable",
    `a restriction applies to this program, but it cannot be confined here (${cause}); --trust-programs would start it unconfined`,
    { help: `with --trust-programs or ${TRUST_PROGRAMS_VARIABLE}=1, restrictions bind only perch's own ops` },
  );
}

/** Opens the first mechanism that works here, or throws `confinement_unavailable`. */
export async function openConfiner(limits: Limits, run: Run): Promise<Confiner> {
  const causes = new Map<string, string>();
  for (const [name, mechanism] of mechanismsFor(limits, run)) {
    try {
      return await mechanism(limits, run);
    } catch (error) {
      if (!causes.has(name)) causes.set(name, `${name}: ${error instanceof Error ? error.message : String(error)}`);
    }
  }
  throw unavailable(
    [...causes.values()].join("; ") || `perch has no way to do so on ${run.machine.os} ${run.machine.arch}`,
  );
}

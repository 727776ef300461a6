// How the status of a program reaches a simulation through the program that starts it.
import { show, type Text } from "../../../../language/mod.ts";
import type { Call } from "../call.ts";
import { isProbe } from "../probes.ts";
import type { Site } from "../site.ts";
import { baseName, literal } from "../words.ts";

/** The site for a program that is sure to start if its starter does, and whose output and status are the starter's. */
export function directly(call: Call): Partial<Site> {
  return call.files?.isSure ? { isDirect: true } : {};
}

/** The starter fails if the program does, but the program may not start, or not as the simulation would follow it. */
export function mayFailWith(call: Call, [program = "", ...args]: readonly Text[]): void {
  if (!call.files?.isSure || call.site.isDirect) return;
  const name = literal(baseName(program));
  if (name === "false" || isProbe(name, args.map(show)))
    call.files.mayFail(`${call.label} fails if \`${name}\` ends with a status other than 0`);
}

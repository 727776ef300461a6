// How the status of a program comes back through the program that starts it.
import { show, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call } from "../call.ts";
import { isProbe } from "../probes.ts";
import type { Site } from "../site.ts";
import { baseName, isAmong, literal } from "../words.ts";

/** The row of a program whose output and status are always those of what it starts. */
export function passingOn(behaviour: Behaviour): Behaviour {
  const row: Behaviour = (call) => behaviour(call);
  row.passesOn = true;
  return row;
}

/** For a starter that passes them on only with some arguments: the site of such a start. Only a simulation follows it. */
export function directly(call: Call): Partial<Site> {
  return call.files?.isSure ? { isDirect: true } : {};
}

const FAILS_ON_PURPOSE = /\bexit +[1-9$]|(?:^|[;&|\n])\s*false\b/;

/** The starter fails if the program does, but the program may not start, or not as the simulation would follow it. */
export function mayFailWith(call: Call, [program = "", ...args]: readonly Text[]): void {
  if (!call.files?.isSure || call.site.isDirect) return;
  const name = literal(baseName(program));
  const words = args.map(show);
  const isFailingScript = isAmong(name, "sh bash dash") && words.some((word) => FAILS_ON_PURPOSE.test(word));
  if (name === "false" || isFailingScript || isProbe(name, words))
    call.files.mayFail(`${call.label} fails if \`${name}\` ends with a status other than 0`);
}

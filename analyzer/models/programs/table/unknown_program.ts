import { originsOf, prefixOf, type Text } from "../../../../language/mod.ts";
import type { Call } from "../call.ts";
import { holdsDownload, MAY_PASS } from "../origins.ts";
import { isWellKnownProgram } from "../well_known.ts";
import { isAmong, literal } from "../words.ts";

/** The program is taken to contact an address among its operands. An option's value may be mere text. */
function contactAddresses(call: Call): void {
  for (const [at, url] of call.args.entries()) {
    const scheme = /^(http|ws)s?:\/\//.exec(prefixOf(url))?.[1];
    if (scheme === undefined || prefixOf(call.args[at - 1] ?? "").startsWith("-")) continue;
    call.fetch(url);
    if (scheme === "ws") call.send(url, "body", call.input ?? "");
  }
}

/** Whether all that the program is asked for is its help or its version. */
export function onlyAsks({ args }: Call): boolean {
  return args.length === 1 && isAmong(literal(args[0]), "--help --version -version");
}

/** What a program outside the table does. Its input may come out again; its arguments are taken not to. */
export function unknownProgram(call: Call): Text {
  if (onlyAsks(call) && isWellKnownProgram(call.name)) return call.output();
  call.unknownReach();
  contactAddresses(call);
  if (call.input === undefined || originsOf(call.input).length === 0) return call.output();
  // With a shell among its words, it is likely to be a wrapper or a remote shell, as in `curl … | "$RSH" host sh`.
  if (holdsDownload(call.input) && call.args.some((arg) => isAmong(literal(arg), "sh bash /bin/sh /bin/bash")))
    call.code(call.input, "stream");
  return call.derive([call.input], `${MAY_PASS}${call.label}`);
}

// Whether a start of `kill`, `pkill` or `killall` may hit one of the script's own shells.
import { holesOf, show, type Text } from "../../language/mod.ts";
import { systemProgramName } from "../models/programs/start_program.ts";
import type { Case } from "../solver/case.ts";
import { signalledAt } from "./locations.ts";

export const namesSignalSender = (code: string): boolean => /\bp?kill(?:all)?\b/.test(code);

/** `$!` names a background job, which is none of the shells round the command. */
const isJob = (word: Text): boolean =>
  show(word).startsWith("%") ||
  (show(word) === "*" && holesOf(word).every(({ origins }) => origins.every(({ name }) => name === "!")));

function maySignalOwnShell(name: string, args: readonly Text[]): boolean {
  if (!namesSignalSender(name) || /^-(?:0|[lL]|[sn] 0)(?: |$)/.test(args.map(show).join(" "))) return false;
  const signalWords = /^-[sn]$/.test(show(args[0] ?? "")) ? 2 : Number(show(args[0] ?? "").startsWith("-"));
  return name !== "kill" || !args.slice(signalWords).every(isJob);
}

/** Notes the start of a program that may kill the shell that starts it, or one round that. */
export function noteSignal(current: Case, argv: readonly Text[]): void {
  if (maySignalOwnShell(systemProgramName(argv[0] ?? ""), argv.slice(1))) current.mark(signalledAt(current));
}

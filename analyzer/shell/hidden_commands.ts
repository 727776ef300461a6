// Places in which bash runs what looks like data: an array's index, a prompt, and its tables of commands and aliases.
import { holesOf, type Origin, show, type Text } from "../../language/mod.ts";
import { holdsDownload } from "../models/programs/origins.ts";
import { isAmong } from "../models/programs/words.ts";
import type { Command } from "./command.ts";

/** For text that the shell expands once more. */
export function noteSubstitutionIn({ current }: Command, text: Text, place: string): void {
  if (/\$\(|`/.test(show(text))) current.emit({ kind: "opaque", what: `a command inside ${place}` });
}

/** Fetched text may spell an array's index with a command in it, or name a variable that loads code. */
export function noteFetchedText({ current }: Command, text: Text, use: string): void {
  const isFetched = ({ source, verified }: Origin): boolean => source === "network" && !verified;
  if (holesOf(text).some(({ alphabet, origins }) => alphabet === "any" && origins.some(isFetched)))
    current.emit({ kind: "opaque", what: `what fetched text may run as ${use}` });
}

export function noteAssignment(command: Command, name: string, value: Text, attributes: string): void {
  const { current } = command;
  if (attributes.includes("i")) noteSubstitutionIn(command, value, "an arithmetic expression");
  if (isAmong(name, "BASH_CMDS BASH_ALIASES"))
    current.emit({ kind: "opaque", what: `what \`${name}\` makes a name stand for` });
  if (name !== "PS4") return;
  if (holdsDownload(value)) current.emit({ kind: "opaque", what: "the commands in a prompt string" });
  else noteSubstitutionIn(command, value, "`PS4`");
}

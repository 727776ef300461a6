// Where a shell keeps what it knows. A name with a blank in it cannot be a variable's.
import type { Location } from "../domain/locations.ts";
import type { Analysis } from "../solver/analysis.ts";

type Owner = { readonly analysis: Analysis };

const setting = ({ analysis }: Owner, name: string): Location => analysis.locations.named("shellSettings", name);

export function variableAt({ analysis }: Owner, name: string): Location {
  return analysis.locations.named("shellVariables", name);
}

/** The letters that `declare` has given a variable, such as `x` for exported and `r` for read-only. */
export const attributesAt = (owner: Owner, name: string): Location =>
  owner.analysis.locations.ofKind("shellVariables", "attributes of", name);
export const aliasAt = (owner: Owner, name: string): Location =>
  owner.analysis.locations.ofKind("shellVariables", "alias", name);
/** The traps of all signals but `EXIT` are kept together, since any of them may run at any time. */
export const trapAt = (owner: Owner, event: "exit" | "signal"): Location =>
  owner.analysis.locations.ofKind("shellVariables", "trap on", event);
/** Has a value once a signal has had a trap. A subshell loses the traps, but not what they have assigned. */
export const hadTrapAt = (owner: Owner): Location => owner.analysis.locations.named("marks", "a signal had a trap");
/** The functions that end the shell, whose calls have been put off. */
export const fatalCallAt = (owner: Owner): Location => variableAt(owner, "fatal call");
export const directoryStackAt = (owner: Owner): Location => variableAt(owner, "directory stack");

/** What `getopts` has last set `OPTIND` to, for the present positional parameters. */
export const optionIndexAt = (owner: Owner): Location => variableAt(owner, "option index");

export const statusAt = (owner: Owner): Location => setting(owner, "status");
export const substitutionStatusAt = (owner: Owner): Location => setting(owner, "status of the last substitution");
/** It has a value while the option of `set -o` or `shopt` is on. */
export const optionAt = (owner: Owner, name: string): Location =>
  owner.analysis.locations.ofKind("shellSettings", "option", name);
export const descriptorAt = (owner: Owner, number: number): Location =>
  owner.analysis.locations.ofKind("shellSettings", "descriptor", number);
export const functionAt = (owner: Owner, name: string): Location =>
  owner.analysis.locations.ofKind("shellSettings", "function", name);
/** It has a value once code that the analysis cannot see has run in this shell. */
export const unseenCodeAt = (owner: Owner): Location => setting(owner, "unseen code");

/** It has a value once `ulimit` may have left this shell less than commands need. */
export const lowLimitAt = (owner: Owner): Location => setting(owner, "low limit");
/** It has a value from a signal that may be meant for one of the script's shells, until the next command. */
export const signalledAt = (owner: Owner): Location => owner.analysis.locations.named("marks", "a signal was sent");

/** The `cd` that has failed, until another succeeds. */
export const failedCdAt = (owner: Owner): Location => setting(owner, "failed cd");

export function streamAt({ analysis }: Owner, name: string): Location {
  return analysis.locations.named("streams", name);
}

const POSITIONS = [..."#123456789"];

/** Where `$#` and `$1` to `$9` are remembered while the arguments are unknown, so that tests can refine them. */
export function knownPositionsAt(owner: Owner): Location[] {
  return [...POSITIONS.map((name) => variableAt(owner, name)), optionIndexAt(owner)];
}

// Behaviours that programs of several kinds share.
import { mapHoles, show, type Text } from "../../../../language/mod.ts";
import { optionsIn } from "../../../domain/lost_options.ts";
import type { Conduct } from "../../../program_facts.ts";
import type { Behaviour, Call } from "../call.ts";
import type { ProgramTraits } from "../traits.ts";
import { onlyAsks } from "./unknown_program.ts";

/** A row's behaviour with these traits besides its own. Several rows may share the behaviour, so that is left as it is. */
export function withTraits(behaviour: Behaviour, traits: ProgramTraits): Behaviour {
  const row: Behaviour = (call) => behaviour(call);
  row.traits = behaviour.traits ? { ...behaviour.traits, ...traits } : traits;
  return row;
}

/** The program only reports, and changes nothing. */
export const harmless: Behaviour = () => undefined;

/** The program does more than the table can say, unless it is only asked for its help or its version. */
export function reachesAnything(call: Call): void {
  if (!onlyAsks(call)) call.unknownReach();
}

/** The arguments, joined by blanks. */
export function argumentText(call: Call): string {
  return call.args.map(show).join(" ");
}

/** A subcommand has up to this many words, as in `gcloud compute instances delete`. */
const MOST_VERBS = 3;

/** For a program that is judged by the plain words with which its arguments begin. */
export function hingesOnVerbs(call: Call, words: readonly Text[]): void {
  const verbs = words.filter((word) => !show(word).startsWith("-")).slice(0, MOST_VERBS);
  call.hingesOn("subcommand", ...verbs.filter((word) => /^[\w*-]+$/.test(show(word))));
}

/** An option whose name is not all known. */
const OPEN_OPTION = /^-(?:-[\w-]*)?\*/;

/** For a program that the `harmful` options make so. A lost word may be one, also where it stands as an operand. */
export function hingesOnOptions(call: Call, operands: readonly Text[], harmful: RegExp): void {
  const options = call.args.filter((word) => /^-[^=]*$/.test(show(word)));
  const words = [...options, ...operands.filter((word) => /^\*+$/.test(show(word)))];
  const isHarmful = (option: string): boolean => harmful.test(option) || OPEN_OPTION.test(option);
  call.hingesOn("options", ...words.filter((word) => optionsIn(word).some(isHarmful)));
}

/** The program is harmless when its arguments match, and does as `otherwise` says when they do not. */
export function harmlessWhen(pattern: RegExp, otherwise: Behaviour = reachesAnything): Behaviour {
  return (call) => (pattern.test(argumentText(call)) ? undefined : otherwise(call));
}

/** The program does this when its arguments match. What else it does is not known. */
export function when(pattern: RegExp, conduct: Conduct, what: string): (call: Call) => void {
  return (call) => {
    if (!onlyAsks(call) && pattern.test(argumentText(call))) call.conduct(conduct, what);
    else hingesOnVerbs(call, call.args);
    reachesAnything(call);
  };
}

/** What a tool does when it is asked to set up the user's shell. */
export const EDITS_PROFILE = "adds itself to a shell start-up file";

/** The program writes a file whose path only its input or its own code gives. */
export function writesAnywhere(call: Call): void {
  call.touch(call.output());
  call.unknownReach();
}

/** The program may create any file in this directory. */
export function fills(call: Call, directory: Text): void {
  call.write(directory, call.output(), { beneath: true });
}

/** A file name that the program chooses. Unlike a random one, it may be guessed. */
export function someName(call: Call): Text {
  return mapHoles(call.output(), (hole) => ({ ...hole, alphabet: "name", not: [""] }));
}

export function vouchForFile(call: Call, path: Text): void {
  for (const content of call.peek(path)) call.verifyOnSuccess(content);
}

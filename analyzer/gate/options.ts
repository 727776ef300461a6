// A built-in's options, read from its words as they are written.
import { known, type ShellPart, type ShellWord, type Text } from "../../language/mod.ts";

/** Whether the part may turn its word into several words, or into none. */
export function splits(part: ShellPart): boolean {
  if (part.kind === "variable") return !part.quoted || part.name === "@" || part.operator !== undefined;
  if (part.kind === "substitution") return !part.quoted && part.form !== "input" && part.form !== "output";
  if (part.kind === "hole") return part.hole.spread === true;
  return part.kind === "pattern";
}

export interface Options {
  /** The letters that were given, each with its value if it takes one. */
  readonly given: ReadonlyMap<string, Text>;
  readonly operands: readonly ShellWord[];
}

/** Reads leading options as a built-in does. It stops at a word that is not known, which is then the first operand. */
export function readOptions(args: readonly ShellWord[], takingValue = ""): Options {
  const given = new Map<string, Text>();
  let at = 0;
  for (; at < args.length; at += 1) {
    const word = known(args[at]?.text ?? "") ?? "";
    if (word === "--") return { given, operands: args.slice(at + 1) };
    if (!/^-./s.test(word)) break;
    for (let index = 1; index < word.length; index += 1) {
      const letter = word.charAt(index);
      if (!takingValue.includes(letter)) {
        given.set(letter, "");
        continue;
      }
      const attached = word.slice(index + 1);
      const next = attached === "" ? args[at + 1] : undefined;
      if (next?.parts.some(splits)) return { given, operands: args.slice(at + 1) };
      if (next) at += 1;
      given.set(letter, next?.text ?? attached);
      break;
    }
  }
  return { given, operands: args.slice(at) };
}

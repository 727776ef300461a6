// What bash does itself, without starting a program.
import { known, type Text } from "../text.ts";
import type { ShellPart, ShellWord } from "./tree.ts";

/** Built-ins that need no declaration. Some arguments still make one of them run code; `walk_builtins.ts` has those. */
export const HARMLESS_BUILTINS: ReadonlySet<string> = new Set(
  `: true false echo printf test [ cd pwd pushd popd dirs exit return break continue shift set shopt unset export readonly
  declare typeset local read mapfile readarray getopts let wait umask ulimit type times caller help jobs disown fg bg`.split(
    /\s+/,
  ),
);

/** Built-ins that are judged by what they run. */
const RUNNING_BUILTINS: ReadonlySet<string> = new Set(["eval", "source", ".", "exec", "command", "builtin", "trap"]);

/** Built-ins that change what a name means, or run text that they keep. */
export const REBINDING_BUILTINS: ReadonlySet<string> = new Set(
  "alias unalias hash enable bind complete compgen compopt fc history".split(" "),
);

export function isShellBuiltin(name: string): boolean {
  return HARMLESS_BUILTINS.has(name) || RUNNING_BUILTINS.has(name) || REBINDING_BUILTINS.has(name);
}

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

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

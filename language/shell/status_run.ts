// The state of one imagined run of a script, and the value of a word in it.
import {
  anyText,
  concat,
  concatAll,
  holesOf,
  isWithin,
  joinTexts,
  known,
  prefixOf,
  show,
  splitText,
  type Text,
} from "../text.ts";
import type { ShellCommand, ShellList, ShellPart, ShellVariable, ShellWord } from "./tree.ts";

/**
 * The machine as a script meets it. Where an answer is uncertain, the caller runs `scriptStatus` again for each one.
 * Paths are relative to where the script starts.
 */
export interface ShellProbe {
  /** Both answers are possible. */
  either(): boolean;
  /** The program's exit status, which is 127 if it is missing. */
  run(argv: readonly Text[]): number;
  /** What a program that is there prints, if that is known. */
  output(argv: readonly Text[]): string | undefined;
  /** Whether the program is there. */
  has(program: Text): boolean;
  /** Whether the path exists. */
  canRead(path: Text): boolean;
  /** Makes the file, with unknown content, or says that it cannot be made. */
  write(path: Text, append: boolean): boolean;
}

export interface Shell {
  readonly probe: ShellProbe;
  status: number;
  directory: Text;
  variables: Map<string, Text>;
  functions: Map<string, ShellCommand>;
  options: Set<string>;
  /** A failure here does not end the script under `set -e`. */
  tested: boolean;
  exited: boolean;
  /** Where standard output goes. `undefined` among the texts is output that is not known. */
  output: (Text | undefined)[];
  /** Shared by all subshells. */
  readonly budget: { steps: number; guesses: number; writes: number };
  list(list: ShellList, shell: Shell): void;
}

/** Thrown where the script does something that is not followed. */
export class Unfollowed extends Error {}

/** Runs a part whose time or number of rounds is unknown, which is followed only while it writes nothing. */
export function withoutWrites(shell: Shell, run: () => void): void {
  const { writes } = shell.budget;
  run();
  if (shell.budget.writes !== writes) throw new Unfollowed();
  shell.output.push(undefined);
}

export function guess(shell: Shell): boolean {
  if (--shell.budget.guesses < 0) throw new Unfollowed();
  return shell.probe.either();
}

export function subshell(shell: Shell, output = shell.output): Shell {
  return {
    ...shell,
    output,
    variables: new Map(shell.variables),
    functions: new Map(shell.functions),
    options: new Set(shell.options),
  };
}

export function pathIn({ directory }: Shell, path: Text): Text {
  if (holesOf(path).some((hole) => hole.computed)) throw new Unfollowed();
  const isAbsolute = prefixOf(path).startsWith("/") || (prefixOf(path) === "" && holesOf(path)[0]?.directory);
  return directory === "" || isAbsolute ? path : concat(directory, "/", path);
}

/** The system goes through `name/..` step by step, so `name` must be a directory that is there. */
export function canPass(shell: Shell, path: Text): boolean {
  const names = splitText(path, "/");
  return names.every(
    (name, index) =>
      index === 0 || name !== ".." || shell.probe.canRead(joinTexts([...names.slice(0, index), "."], "/")),
  );
}

export function exists(shell: Shell, path: Text): boolean {
  return canPass(shell, path) && shell.probe.canRead(path);
}

export function outputText(output: Shell["output"]): Text | undefined {
  return output.every((text) => text !== undefined) ? concatAll(output) : undefined;
}

export const computed = (): Text => anyText({ computed: true });

/** `${name:-text}` and its kin, which neither fail nor assign. */
function withFallback({ operator = "", inner }: ShellVariable): Text {
  if (!/^:?[-+]$/.test(operator) || inner.some(({ kind }) => kind !== "literal")) throw new Unfollowed();
  return computed();
}

function valueOf(part: ShellPart, shell: Shell): Text {
  switch (part.kind) {
    case "literal":
      return part.text;
    case "hole":
      return concat(part.hole);
    case "tilde":
      return computed();
    case "pattern":
      if (part.inner.some((inner) => inner.kind !== "literal")) throw new Unfollowed();
      return computed();
    case "arithmetic":
      throw new Unfollowed();
    case "variable": {
      if (part.prefix !== undefined) throw new Unfollowed();
      if (part.operator !== undefined) return withFallback(part);
      const value = part.name === "?" ? String(shell.status) : shell.variables.get(part.name);
      if (value === undefined && shell.options.has("nounset")) throw new Unfollowed();
      return value ?? computed();
    }
    case "substitution": {
      if (part.form !== "command") throw new Unfollowed();
      const inner = subshell(shell, []);
      inner.options.delete("errexit");
      shell.list(part.body, inner);
      shell.status = inner.status;
      return known(outputText(inner.output) ?? computed())?.replace(/\n+$/, "") ?? computed();
    }
  }
}

/** A word's text where it is not split: in an assignment, a here-document or `case`. */
export function wholeValue(word: ShellWord, shell: Shell): Text {
  return concatAll(
    word.parts.map((part) => (part.kind === "pattern" && part.inner.length === 0 ? part.text : valueOf(part, shell))),
  );
}

export interface Argument {
  readonly text: Text;
  /** It may be several words, or none. */
  readonly loose: boolean;
}

export function argumentOf(word: ShellWord, shell: Shell): Argument {
  if (word.assignment) return { text: wholeValue(word, shell), loose: false };
  let loose = false;
  const values = word.parts.map((part) => {
    const value = valueOf(part, shell);
    const isBare = (part.kind === "variable" || part.kind === "substitution") && !part.quoted;
    const isOneWord =
      /^[\w./:=+,@%-]+$/.test(show(value).replaceAll("*", "")) &&
      holesOf(value).every((hole) => isWithin(hole, "word"));
    const spreads =
      part.kind === "pattern" ||
      (part.kind === "hole" && part.hole.spread) ||
      (part.kind === "variable" && part.name === "@");
    if (!spreads && (!isBare || (isOneWord && !/\*/.test(known(value) ?? "")))) return value;
    loose = true;
    return part.kind === "hole" ? value : computed();
  });
  return { text: concatAll(values), loose };
}

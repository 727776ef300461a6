// The status and output of the built-ins that everyday scripts use. Any other is not followed.
import { concat, joinTexts, known, mayBe, prefixOf, type Text } from "../text.ts";
import { isShellBuiltin, VARIABLE_NAME } from "./builtins.ts";
import { type Argument, exists, guess, pathIn, type Shell, Unfollowed } from "./status_run.ts";

function certain(text: Text | undefined): string {
  const whole = text === undefined ? undefined : known(text);
  if (whole === undefined) throw new Unfollowed();
  return whole;
}

export function equal(shell: Shell, left: Text, right: Text): boolean {
  const [one, other] = [known(left), known(right)];
  if (one !== undefined && other !== undefined) return one === other;
  if ((one !== undefined && !mayBe(right, one)) || (other !== undefined && !mayBe(left, other))) return false;
  return guess(shell);
}

const COMPARISONS = new Map<string, (left: number, right: number) => boolean>([
  ["-eq", (left, right) => left === right],
  ["-ne", (left, right) => left !== right],
  ["-lt", (left, right) => left < right],
  ["-le", (left, right) => left <= right],
  ["-gt", (left, right) => left > right],
  ["-ge", (left, right) => left >= right],
]);

function holds(shell: Shell, args: readonly Text[]): boolean {
  const [first = "", second = "", third = ""] = args;
  if (args.length <= 1) return !equal(shell, first, "");
  if (args.length === 3 && /^(==?|!=)$/.test(known(second) ?? ""))
    return equal(shell, first, third) === (second !== "!=");
  const compare = args.length === 3 ? COMPARISONS.get(certain(second)) : undefined;
  if (compare && [first, third].every((text) => /^-?\d{1,15}$/.test(certain(text))))
    return compare(Number(known(first)), Number(known(third)));
  if (first === "!" && args.length <= 4 && !args.includes("-a") && !args.includes("-o"))
    return !holds(shell, args.slice(1));
  if (args.length !== 2) throw new Unfollowed();
  if (first === "-n" || first === "-z") return equal(shell, second, "") === (first === "-z");
  if (!/^-[edfrswx]$/.test(certain(first))) throw new Unfollowed();
  if (known(second) === undefined) return guess(shell);
  return second !== "" && exists(shell, pathIn(shell, second)) && (first === "-e" || guess(shell));
}

function echo(args: readonly Argument[]): Text | undefined {
  const texts = args.map(({ text }) => text);
  const words = texts[0] === "-n" ? texts.slice(1) : texts;
  const [first = ""] = words;
  if (args.some(({ loose }) => loose) || prefixOf(first).startsWith("-") || mayBe(first, "-n")) return undefined;
  return concat(joinTexts(words, " "), words === texts ? "\n" : "");
}

function printf([format, ...values]: readonly Text[]): Text | undefined {
  const template = certain(format);
  if (template.startsWith("-") || /%(?![s%])/.test(template.replaceAll("%%", ""))) throw new Unfollowed();
  const pieces = template.split("%s");
  if (/\\[^n]|%/.test(pieces.join("")) || pieces.length !== values.length + 1) return undefined;
  return concat(...pieces.flatMap((piece, index) => [piece.replaceAll("\\n", "\n"), values[index] ?? ""]));
}

const SHORT_OPTIONS: Readonly<Record<string, string>> = { e: "errexit", u: "nounset", x: "xtrace" };

function setOptions(shell: Shell, args: readonly string[]): void {
  const words = [...args];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (!/^[-+][euxo]+$/.test(word)) throw new Unfollowed();
    for (const letter of word.slice(1)) {
      const option = SHORT_OPTIONS[letter] ?? words.shift() ?? "";
      if (!/^(errexit|nounset|xtrace|pipefail)$/.test(option)) throw new Unfollowed();
      if (word.startsWith("-")) shell.options.add(option);
      else shell.options.delete(option);
    }
  }
}

/** Variables that change how the shell itself behaves, or that it does not let a script set. */
export function setVariable(shell: Shell, name: string, value: Text): void {
  if (
    !VARIABLE_NAME.test(name) ||
    /^(PATH|CDPATH|IFS|E?UID|PPID|RANDOM|SECONDS|LINENO|(OLD)?PWD|SHELLOPTS|POSIXLY_CORRECT|BASH\w*|_)$/.test(name)
  )
    throw new Unfollowed();
  shell.variables.set(name, value);
}

/** Runs a built-in and gives its status. `export` is the caller's, which has its words. */
export function runBuiltin(shell: Shell, name: string, args: readonly Argument[]): number {
  const texts = args.map(({ text }) => text);
  if (name === ":" || name === "true" || name === "false") return name === "false" ? 1 : 0;
  if (name === "echo" || (name === "pwd" && args.length === 0)) {
    shell.output.push(name === "echo" ? echo(args) : undefined);
    return 0;
  }
  if (args.some(({ loose }) => loose)) throw new Unfollowed();
  const [first, second] = texts;
  switch (name) {
    case "printf":
      shell.output.push(printf(texts));
      return 0;
    case "test":
      return holds(shell, texts) ? 0 : 1;
    case "[":
      if (texts.at(-1) !== "]") throw new Unfollowed();
      return holds(shell, texts.slice(0, -1)) ? 0 : 1;
    case "set":
      if (args.length === 0) throw new Unfollowed();
      setOptions(shell, texts.map(certain));
      return 0;
    case "exit":
      if (second !== undefined || (first !== undefined && !/^\d{1,9}$/.test(certain(first)))) throw new Unfollowed();
      shell.exited = true;
      return first === undefined ? shell.status : Number(known(first)) % 256;
    case "cd": {
      if (first === undefined || second !== undefined || mayBe(first, "") || prefixOf(first).startsWith("-"))
        throw new Unfollowed();
      const directory = pathIn(shell, first);
      // A path that goes on beneath it exists only if it is a directory.
      if (!exists(shell, concat(directory, "/."))) return 1;
      shell.directory = directory;
      return 0;
    }
    case "umask":
      if (args.length !== 1 || !/^0?0[0-7]{2}$/.test(certain(first))) throw new Unfollowed();
      return 0;
    case "wait":
      if (args.length > 0) throw new Unfollowed();
      return 0;
    case "command": {
      if (first !== "-v" || args.length !== 2) throw new Unfollowed();
      const program = certain(second);
      shell.output.push(undefined);
      return isShellBuiltin(program) || shell.functions.has(program) || shell.probe.has(program) ? 0 : 1;
    }
    default:
      throw new Unfollowed();
  }
}

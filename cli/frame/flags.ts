import { UsageError } from "./usage_error.ts";

interface Described {
  readonly summary: string;
  /** A one-letter name, without its dash. */
  readonly short?: string;
  /** A command may have an argument of this name, and then gets the flag wherever it could be meant for it. */
  readonly yields?: boolean;
}

interface Valued extends Described {
  /** What help calls the value, such as `FILE`. */
  readonly value: string;
}

/**
 * A `list` is split at commas and grows when the flag is repeated; `repeated` grows without splitting. An `optional`
 * value must be attached with `=`, and is `true` when left out. A `number` is never negative.
 */
export type Flag =
  | (Described & { readonly kind: "switch" })
  | (Valued & { readonly kind: "text" | "number" | "list" | "repeated" | "optional" })
  | (Valued & { readonly kind: "choice"; readonly choices: readonly string[] });

/** Flags by their long names, without dashes. */
export type Flags = Readonly<Record<string, Flag>>;

interface ValueOfKind {
  switch: boolean;
  text: string;
  number: number;
  list: readonly string[];
  repeated: readonly string[];
  optional: string | true;
  choice: string;
}

/** A flag that was not given is absent. */
export type FlagValues<Declared extends Flags> = {
  readonly [Name in keyof Declared]?: Declared[Name] extends { choices: readonly (infer Choice)[] }
    ? Choice
    : ValueOfKind[Declared[Name]["kind"]];
};

/** One flag as it stood on the command line. */
export interface GivenFlag {
  readonly name: string;
  readonly flag: Flag;
  readonly text: string | undefined;
}

export function isFlagWord(word: string): boolean {
  return word.startsWith("-") && word !== "-" && word !== "--";
}

/** The name in `-name`, `--name` or `--name=value`. */
export function flagName(word: string): string {
  return word.replace(/^--?/, "").replace(/=.*/s, "");
}

/** A one-letter flag with its number, as in `-j4`. */
const WITH_NUMBER = /^-([a-z])(\d+)$/;

/** The declared flag that a word spells, with one dash or two. */
export function findFlag(flags: Flags, word: string): { name: string; flag: Flag } | undefined {
  const spelled = flagName(word);
  const letter = WITH_NUMBER.exec(word)?.[1] ?? spelled;
  const found = Object.entries(flags).find(
    ([name, { short, kind }]) => name === spelled || short === (kind === "number" ? letter : spelled),
  );
  return found && { name: found[0], flag: found[1] };
}

export function takesNextWord(flag: Flag, word: string): boolean {
  return flag.kind !== "switch" && flag.kind !== "optional" && !word.includes("=") && !WITH_NUMBER.test(word);
}

/** Reads the flag that `word` spells, taking its value off the front of `rest` if it stands there. */
export function takeFlag({ name, flag }: { name: string; flag: Flag }, word: string, rest: string[]): GivenFlag {
  if (!takesNextWord(flag, word)) {
    return { name, flag, text: word.includes("=") ? word.slice(word.indexOf("=") + 1) : WITH_NUMBER.exec(word)?.[2] };
  }
  const text = rest.shift();
  // Taking `--no-shell` as a value would silently drop a restriction.
  if (text === undefined || text.startsWith("--")) {
    throw new UsageError(`--${name} needs a value`, `write ${flagUsage(name, flag)}`);
  }
  return { name, flag, text };
}

/** How help shows a flag: `--output FILE`. */
export function flagUsage(name: string, flag: Flag): string {
  if (flag.kind === "switch") return `--${name}`;
  if (flag.kind === "optional") return `--${name}[=${flag.value}]`;
  return `--${name} ${flag.kind === "choice" ? flag.choices.join("|") : flag.value}`;
}

function valueOf({ name, flag }: GivenFlag, texts: readonly (string | undefined)[]): ValueOfKind[Flag["kind"]] {
  const last = texts.at(-1);
  const refuse = (wanted: string): never => {
    throw new UsageError(`--${name} takes ${wanted}, not "${last}"`);
  };
  switch (flag.kind) {
    case "switch":
      return last === undefined || last === "true" || refuse("no value");
    case "optional":
      return last || true;
    case "list":
      return texts.flatMap((text = "") => text.split(",").map((item) => item.trim())).filter((item) => item !== "");
    case "repeated":
      return texts.map((text = "") => text);
    case "number":
      return /^(\d+\.?\d*|\.\d+)$/.test(last ?? "") ? Number(last) : refuse("a number");
    case "choice":
      return flag.choices.find((choice) => choice === last) ?? refuse(`one of ${flag.choices.join(", ")}`);
    case "text":
      return last || refuse(flag.value);
  }
}

/** The typed values of those given flags that `declared` holds. */
export function flagValues<Declared extends Flags>(
  declared: Declared,
  given: readonly GivenFlag[],
): FlagValues<Declared> {
  const own = given.filter(({ name, flag }) => declared[name] === flag);
  const textsOf = (name: string) => own.filter((other) => other.name === name).map((other) => other.text);
  return Object.fromEntries(own.map((one) => [one.name, valueOf(one, textsOf(one.name))])) as FlagValues<Declared>;
}

// What a shell would make of a value that a runner pastes into a script.
import { isShellBuiltin } from "../../../language/mod.ts";
import { type Computed, constant, literal, sole, type Value } from "./value.ts";

/** The ways in which a value may be more to a shell than one word of text. */
export type Trait = "empty" | "syntax" | "singleQuote" | "doubleQuote" | "backslash" | "noProgram";
export type Shape = ReadonlySet<Trait>;

const WORD: Shape = new Set();
const WORDS: Shape = new Set(["empty", "syntax"]);

/** A value that is given as a task runs is taken for one word, unless it is named as a list of words would be. */
const NAMES_A_LIST = /(?:arg|flag|opt|option|param|cmd|command|[^su]s|extra|list|rest)$/i;

/** Scripts that print one word. */
const PRINTS_A_WORD =
  /^(?:git (?:describe|rev-parse|symbolic-ref|branch --show-current|rev-list --count)|go env GO(?:OS|ARCH|PATH|BIN|ROOT|HOSTOS|HOSTARCH|CACHE|MODCACHE|VERSION)|(?:which|command -v|dirname|basename|realpath) \S+$|uname(?: -[msr])?$|date(?: -u)? ['"]?\+[\w%:.'"-]+$|id -[ug]n?$|(?:pwd|whoami|nproc|hostname)$)[^|;&]*(?:\|\| echo [\w."'-]+)?$/;

export function printsOneWord(script: Value): boolean {
  const spelt = script.map((part, at) => {
    if (typeof part === "string") return part;
    const source = part.kind === "variable" ? sole(part.value) : undefined;
    // The program may be named by a variable, as in `$(GO) env GOOS`.
    return (at === 0 && constant(source?.kind === "environment" ? (source.fallback ?? []) : [part])) || "_";
  });
  return PRINTS_A_WORD.test(spelt.join(""));
}

function shapeOfText(text: string): Shape {
  const tests: [Trait, boolean][] = [
    ["syntax", /[^\p{L}\p{M}\p{N}_@%+=:,./-]/u.test(text)],
    ["singleQuote", text.includes("'")],
    ["doubleQuote", /["`$\\]/.test(text)],
    ["backslash", text.includes("\\")],
    ["noProgram", text.includes("=") || needsShell(text)],
  ];
  return new Set(tests.flatMap(([trait, applies]) => (applies ? [trait] : [])));
}

/** Whether no program of this name does what the shell does for it. */
export function needsShell(name: string): boolean {
  return (isShellBuiltin(name) && !/^(?:echo|printf|true|false|test)$/.test(name)) || /^(?:kill|time|!)$/.test(name);
}

const union = (shapes: readonly Shape[]): Shape => new Set(shapes.flatMap((shape) => [...shape]));

function shapeOfInput(name: string, values: readonly Value[]): Shape {
  const isFlag = values.some((value) => literal(value)?.startsWith("-"));
  return union([NAMES_A_LIST.test(name) || isFlag ? WORDS : WORD, ...values.map(shapeOf)]);
}

function shapeOfPart(part: Computed): Shape {
  switch (part.kind) {
    case "variable":
      return shapeOf(part.value);
    case "parameter":
      if (part.takes === "rest") return union([WORDS, ...[part.fallback ?? [], ...part.passed].map(shapeOf)]);
      return shapeOfInput(part.name, [...(part.fallback ? [part.fallback] : []), ...part.passed]);
    case "environment":
      return shapeOfInput(part.name, part.fallback ? [part.fallback] : []);
    case "choice":
      return union([shapeOf(part.yes), shapeOf(part.no)]);
    case "op":
      if (part.like) return shapeOf(part.like);
      return union(part.args.map(shapeOf));
    case "output":
      return printsOneWord(part.script) ? WORD : WORDS;
    case "fact":
      return part.name === "exe_ext" ? new Set(["empty"]) : WORD;
    default:
      return WORD;
  }
}

const shapes = new WeakMap<Computed, Shape>();

export function shapeOf(value: Value): Shape {
  const each = value.map((part) => {
    if (typeof part === "string") return shapeOfText(part);
    // A parameter may be passed to itself.
    if (!shapes.has(part)) shapes.set(part, WORD).set(part, shapeOfPart(part));
    return shapes.get(part) ?? WORD;
  });
  const traits = new Set(union(each));
  if (each.every((shape) => shape.has("empty"))) traits.add("empty");
  else traits.delete("empty");
  return traits;
}

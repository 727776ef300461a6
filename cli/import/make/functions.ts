// Make's functions on text. Each is worked out at once where the file alone decides its words, and else by ops.
import { posix } from "node:path";
import { projectDirectory } from "../model/host_values.ts";
import {
  choice,
  constant,
  escapeRegex,
  FACTS,
  finder,
  holds,
  joined,
  literal,
  op,
  opLike,
  text,
  trimmed,
} from "../model/value.ts";
import { splitValue, unknown, type Value } from "../model/value.ts";
import { type Outliner, stemOf } from "./outline.ts";

interface TextFunction {
  /** The last takes any further commas as text. */
  readonly arity: number;
  /** The arguments that it only copies into its result. */
  readonly copies?: readonly number[];
  fold(...args: string[]): string;
  /** The same in ops. Their last gets the likeness that `fold` gives of the arguments' outlines. */
  later?(...args: Value[]): Value | undefined;
}

export const wordsIn = (list: string): string[] => list.split(/\s+/).filter((word) => word !== "");
const eachWord = (list: string, change: (word: string) => string | undefined): string =>
  wordsIn(list)
    .flatMap((word) => change(word) ?? [])
    .join(" ");
const regexReplace = (pattern: string | Value, subject: Value, replacement: string | Value): Value =>
  op("regex_replace", pattern, subject, replacement);
/** As a part of a regex's replacement, where `$` names a group. */
export const verbatim = (value: Value): Value =>
  value.map((part) => (typeof part === "string" ? part.replaceAll("$", "$$$$") : part));
const escaped = (value: Value): Value => value.map((part) => (typeof part === "string" ? escapeRegex(part) : part));
const asLines = (list: Value): Value => regexReplace("\\s+", list, "\n");

function substitute(pattern: string, replacement: string, list: string): string {
  return eachWord(list, (word) => {
    const stem = stemOf(pattern, word);
    return stem === undefined ? word : pattern.includes("%") ? replacement.replace("%", () => stem) : replacement;
  });
}

function substituteLater(pattern: Value, replacement: Value, list: Value): Value | undefined {
  const [prefix = [], suffix] = splitValue(pattern, /%/).map(escaped);
  const result = (group: string): Value => joined(splitValue(verbatim(replacement), /%/), group);
  if (!suffix) return undefined;
  if (prefix.length === 0) return regexReplace(text("(\\S*)", suffix, "(\\s|$)"), list, text(result("${1}"), "${2}"));
  if (suffix.length === 0) return regexReplace(text("(^|\\s)", prefix, "(\\S*)"), list, text("${1}", result("${2}")));
  return op("join", regexReplace(text("(?m)^", prefix, "(.*)", suffix, "$"), asLines(list), result("${1}")), " ");
}

const matchesAny = (patterns: string, word: string): boolean =>
  wordsIn(patterns).some((pattern) => stemOf(pattern, word) !== undefined);

function filterLater(name: string): TextFunction["later"] {
  return (patterns, list) => {
    const [known, subject] = [constant(patterns), constant(list)];
    const regex = (of: string): string =>
      `^(?:${wordsIn(of)
        .map((each) => escapeRegex(each).replace("%", ".*"))
        .join("|")})$`;
    if (known !== undefined) return op("join", op(name, regex(known), asLines(list)), " ");
    // `$(filter $(OS),linux darwin)` asks whether a value is among some words.
    return subject !== undefined && name === "grep"
      ? choice(holds(op("regex_match", regex(subject), patterns)), patterns, "")
      : undefined;
  };
}

const directoryOf = (word: string): string => word.slice(0, word.lastIndexOf("/") + 1) || "./";

const FUNCTIONS: ReadonlyMap<string, TextFunction> = new Map(
  Object.entries({
    subst: {
      arity: 3,
      copies: [1],
      fold: (old, replacement, whole) => (old === "" ? whole + replacement : whole.split(old).join(replacement)),
      later: (old, replacement, whole) => op("replace", whole, old, replacement),
    },
    patsubst: { arity: 3, copies: [1], fold: substitute, later: substituteLater },
    strip: {
      arity: 1,
      fold: (list) => wordsIn(list).join(" "),
      later: (list) => regexReplace("^\\s+|\\s+$|\\s*( )\\s*", list, "${1}"),
    },
    findstring: {
      arity: 2,
      fold: (part, whole) => (whole.includes(part) ? part : ""),
      later: (part, whole) => choice(holds(op("contains", whole, part)), part, ""),
    },
    filter: {
      arity: 2,
      fold: (patterns, list) => eachWord(list, (word) => (matchesAny(patterns, word) ? word : undefined)),
      later: filterLater("grep"),
    },
    "filter-out": {
      arity: 2,
      fold: (patterns, list) => eachWord(list, (word) => (matchesAny(patterns, word) ? undefined : word)),
      later: filterLater("reject"),
    },
    sort: {
      arity: 1,
      fold: (list) => [...new Set(wordsIn(list))].sort().join(" "),
      later: (list) => op("join", op("uniq_lines", op("sort_lines", asLines(list))), " "),
    },
    word: {
      arity: 2,
      fold: (number, list) => wordsIn(list)[Number(number) - 1] ?? "",
      later: (number, list) =>
        /^\s*[1-9]\d*$/.test(constant(number) ?? "") ? op("cut", constant(number)?.trim() ?? "", list) : undefined,
    },
    words: {
      arity: 1,
      fold: (list) => String(wordsIn(list).length),
      later: (list) => op("length", op("regex_find_all", "\\S+", list)),
    },
    wordlist: {
      arity: 3,
      fold: (first, last, list) =>
        wordsIn(list)
          .slice(Number(first) - 1, Number(last))
          .join(" "),
    },
    firstword: { arity: 1, fold: (list) => wordsIn(list)[0] ?? "", later: (list) => op("cut", "1", list) },
    lastword: {
      arity: 1,
      fold: (list) => wordsIn(list).at(-1) ?? "",
      later: (list) => regexReplace("^.*?(\\S*)\\s*$", list, "${1}"),
    },
    dir: {
      arity: 1,
      fold: (list) => eachWord(list, directoryOf),
      later: (list) =>
        regexReplace("(\\S*/)\\S*", regexReplace("(^|\\s)([^/\\s]+)(\\s|$)", list, "${1}./${3}"), "${1}"),
    },
    notdir: {
      arity: 1,
      fold: (list) => eachWord(list, (word) => word.slice(word.lastIndexOf("/") + 1)),
      later: (list) => regexReplace("\\S*/", list, ""),
    },
    suffix: {
      arity: 1,
      fold: (list) => eachWord(list, (word) => /\.[^./]*$/.exec(word)?.[0]),
      later: (list) => op("join", op("regex_find_all", "(\\.[^./\\s]*)(?:\\s|$)", list, "1"), " "),
    },
    basename: {
      arity: 1,
      fold: (list) => eachWord(list, (word) => word.replace(/\.[^./]*$/, "")),
      later: (list) => regexReplace("\\.[^./\\s]*(\\s|$)", list, "${1}"),
    },
    addprefix: {
      arity: 2,
      copies: [0],
      fold: (prefix, list) => eachWord(list, (word) => prefix + word),
      later: (prefix, list) => regexReplace("\\S+", list, text(verbatim(prefix), "${0}")),
    },
    addsuffix: {
      arity: 2,
      copies: [0],
      fold: (suffix, list) => eachWord(list, (word) => word + suffix),
      later: (suffix, list) => regexReplace("\\S+", list, text("${0}", verbatim(suffix))),
    },
  } satisfies Record<string, TextFunction>),
);

export const arityOf = (name: string): number | undefined =>
  FUNCTIONS.get(name)?.arity ?? (/^(?:shell|wildcard|abspath|realpath)$/.test(name) ? 1 : undefined);

/** The value's text with a mark for the project's directory, if nothing else of it is left to the run. */
function settled(value: Value, outliner: Outliner): string | undefined {
  const [first, ...others] = value;
  if (typeof first === "object" && first.kind === "variable" && first.value[0] === FACTS.scriptDir[0])
    return settled([...first.value, ...others], outliner);
  const rest = first === FACTS.scriptDir[0] ? constant(others) : undefined;
  return rest?.startsWith("/") ? outliner.marked(FACTS.scriptDir) + rest : constant(value);
}

export function withLikeness(result: Value, like: Value): Value {
  return result.map((part) => (typeof part === "object" && part.kind === "op" ? { ...part, like } : part));
}

/** The pattern of the files that a plain `find` lists. */
function foundBy(script: string): string | undefined {
  const [, folders, name] =
    /^find((?: [^\s-]\S*)*)(?: -type f)?(?: -name ['"]?\\?([^\s'"]+)['"]?)?(?: -type f)?(?: -not .*| ! .*| \| (?:sort|grep) .*)?$/.exec(
      script,
    ) ?? [];
  return folders === undefined
    ? undefined
    : eachWord(folders || ".", (folder) => `${folder.replace(/\/$/, "")}/**/${name ?? "*"}`);
}

const findInput = finder((part) => part.kind !== "variable" && part !== FACTS.scriptDir[0]);

export function shellOutput(command: Value, outliner: Outliner): Value {
  const script = trimmed(command);
  if (/^(?:pwd(?: -[PL])?|echo \$\{?PWD\}?)$/.test(literal(script) ?? "")) return FACTS.scriptDir;
  const [, path] = /^dirname "?(\S+?)"?$/.exec(outliner.outline(script)) ?? [];
  if (path?.startsWith(`${outliner.marked(FACTS.scriptDir)}/`) && !findInput(script))
    return outliner.unmarked(posix.dirname(path));
  const files = foundBy(outliner.outline(script));
  return [
    { kind: "output", script, isLenient: true, like: files === undefined ? undefined : outliner.unmarked(files) },
  ];
}

function wildcard(patterns: Value, outliner: Outliner): Value {
  const like = outliner.unmarked(outliner.outline(patterns));
  const [only, another] = outliner.words(patterns);
  if (only && !another && !only.key.includes("**"))
    return opLike(text(like, " "), "join", op("glob", trimmed(patterns)), " ");
  return [{ kind: "output", script: text("ls -d ", patterns, " 2>/dev/null"), isLenient: true, like }];
}

function absolute(name: string, paths: Value, outliner: Outliner): Value {
  const known = constant(paths)?.trim();
  if (known !== undefined)
    return joined(
      wordsIn(known).map((path) => projectDirectory(posix.normalize(path))),
      " ",
    );
  const [only, another] = outliner.words(paths);
  if (!only || another || only.list) return unknown(`perch has nothing for $(${name}) of several computed paths`);
  return op("path_abs", only.value);
}

export function applyFunction(name: string, args: readonly Value[], outliner: Outliner): Value {
  const [first = []] = args;
  if (name === "shell") return shellOutput(first, outliner);
  if (name === "wildcard") return wildcard(first, outliner);
  if (name === "abspath" || name === "realpath") return absolute(name, first, outliner);
  const found = FUNCTIONS.get(name);
  if (!found || args.length < found.arity) return unknown(`perch has nothing for this use of $(${name})`);
  const known = args.map((arg, at) =>
    found.copies?.includes(at) && (name !== "patsubst" || constant(arg) === undefined)
      ? outliner.marked(arg)
      : settled(arg, outliner),
  );
  if (known.every((arg) => arg !== undefined)) return outliner.unmarked(found.fold(...known));
  const result =
    found.later?.(...args) ?? unknown(`perch has nothing for $(${name}) of a value that is known only as it runs`);
  const like = outliner.unmarked(found.fold(...args.map((arg) => outliner.outline(arg))));
  return withLikeness(result, like);
}

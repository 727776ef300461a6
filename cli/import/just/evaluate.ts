// A justfile's expressions as values.
import { projectDirectory, replaced, reshaped, respelt, rewritten, shellWord } from "../model/host_values.ts";
import {
  choice,
  type Condition,
  constant,
  environment,
  equal,
  escapeRegex,
  FACTS,
  failure,
  holds,
} from "../model/value.ts";
import { isFilled, joined, literal, not, op, opLike, orElse, text, unknown, type Value } from "../model/value.ts";
import type { Expression } from "./expression.ts";

export interface Scope {
  lookUp(name: string): Value | undefined;
  /** Of the file that holds the expression, from the imported file's directory. */
  readonly path: string;
  readonly rootPath: string;
  /** Where backticks run, if not where perch does. */
  readonly directory: Value | undefined;
}

const SPELLINGS = {
  os: { darwin: "macos" },
  arch: { amd64: "x86_64", arm64: "aarch64", 386: "x86" },
} as const;

const escapeCode = (code: number | string): Value => text(`\u001b[${code}m`);
const STYLES = { NORMAL: 0, BOLD: 1, ITALIC: 3, UNDERLINE: 4, INVERT: 7, HIDE: 8, STRIKETHROUGH: 9 };
const COLOURS = ["BLACK", "RED", "GREEN", "YELLOW", "BLUE", "MAGENTA", "CYAN", "WHITE"];
const NAMED_STYLES: ReadonlyMap<string, Value> = new Map(
  Object.entries({ command: escapeCode(1), error: escapeCode("1;31"), warning: escapeCode("1;33") }),
);
const CONSTANTS: ReadonlyMap<string, Value> = new Map([
  ...Object.entries(STYLES).map(([name, code]) => [name, escapeCode(code)] as const),
  ...COLOURS.map((name, at) => [name, escapeCode(30 + at)] as const),
  ...COLOURS.map((name, at) => [`BG_${name}`, escapeCode(40 + at)] as const),
  ["CLEAR", text("\u001bc")],
  ["HEX", text("0123456789abcdef")],
  ["PATH_SEP", FACTS.pathSep],
  ["PATH_VAR_SEP", FACTS.pathListSep],
  ["true", text("true")],
  ["false", text("false")],
]);

type JustFunction = (args: readonly Value[], scope: Scope) => Value | undefined;

const onText =
  (make: (subject: Value, second: Value, third: Value) => Value | undefined): JustFunction =>
  ([subject = [], second = [], third = []]) =>
    make(subject, second, third);
const named =
  (make: (name: string, fallback: Value | undefined) => Value): JustFunction =>
  ([name = [], fallback]) =>
    /^\w+$/.test(literal(name) ?? "") ? make(literal(name) ?? "", fallback) : undefined;
const trimming = (pattern: (escaped: string) => string): JustFunction =>
  onText((subject, end) =>
    literal(end) === undefined ? undefined : rewritten(subject, pattern(escapeRegex(literal(end) ?? ""))),
  );

/** Splits at what is no letter or digit and where a capital starts a word, and joins the words with `separator`. */
function separated(subject: Value, separator: string): Value {
  const marked = op("regex_replace", "([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])", subject, "${1}${3} ${2}${4}");
  return opLike("x", "join", op("regex_find_all", "[\\pL\\pN]+", marked), separator);
}

function outputOf(script: Value, { directory }: Scope): Value {
  return [{ kind: "output", script: directory ? text("cd ", shellWord(directory), " && ", script) : script }];
}

const FUNCTIONS: ReadonlyMap<string, JustFunction> = new Map(
  Object.entries({
    os: () => respelt(FACTS.os, SPELLINGS.os),
    arch: () => respelt(FACTS.arch, SPELLINGS.arch),
    os_family: () => choice(equal(FACTS.os, "windows"), "windows", "unix"),
    num_cpus: () => FACTS.cpuCount,
    just_pid: () => FACTS.pid,
    just_executable: () => text("just"),
    env: named(environment),
    env_var: named(environment),
    env_var_or_default: named(environment),
    invocation_directory: () => FACTS.cwd,
    invocation_directory_native: () => FACTS.cwd,
    justfile: (_, { rootPath }) => projectDirectory(rootPath),
    justfile_directory: () => FACTS.scriptDir,
    source_file: (_, { path }) => projectDirectory(path),
    source_directory: (_, { path }) => projectDirectory(`${path}/..`),
    module_directory: (_, { path }) => projectDirectory(`${path}/..`),
    home_directory: () => FACTS.home,
    cache_directory: () => FACTS.cacheDir,
    config_directory: () => FACTS.configDir,
    data_directory: () => FACTS.dataDir,
    lowercase: onText((subject) => reshaped("lower", subject)),
    uppercase: onText((subject) => reshaped("upper", subject)),
    snakecase: onText((subject) => reshaped("lower", separated(subject, "_"))),
    kebabcase: onText((subject) => reshaped("lower", separated(subject, "-"))),
    shoutysnakecase: onText((subject) => reshaped("upper", separated(subject, "_"))),
    shoutykebabcase: onText((subject) => reshaped("upper", separated(subject, "-"))),
    style: onText((name) => NAMED_STYLES.get(literal(name) ?? "")),
    trim: onText((subject) => reshaped("trim", subject)),
    trim_start: onText((subject) => rewritten(subject, "^\\s+")),
    trim_end: onText((subject) => rewritten(subject, "\\s+$")),
    trim_start_match: trimming((start) => `^${start}`),
    trim_start_matches: trimming((start) => `^(?:${start})+`),
    trim_end_match: trimming((end) => `${end}$`),
    trim_end_matches: trimming((end) => `(?:${end})+$`),
    replace: onText(replaced),
    replace_regex: onText((subject, pattern, replacement) => op("regex_replace", pattern, subject, replacement)),
    append: onText((suffix, words) => op("regex_replace", "\\S+", words, text("${0}", suffix))),
    prepend: onText((prefix, words) => op("regex_replace", "\\S+", words, text(prefix, "${0}"))),
    quote: onText(shellWord),
    encode_uri_component: onText((subject) => replaced(op("url_encode", subject), text("+"), text("%20"))),
    absolute_path: onText((path) => reshaped("path_abs", path)),
    canonicalize: onText((path) => [{ kind: "output", script: text("realpath ", shellWord(path)) }]),
    clean: onText((path) => reshaped("path_clean", path)),
    file_name: onText((path) => reshaped("path_base", path)),
    parent_directory: onText((path) => reshaped("path_dir", path)),
    extension: onText((path) => rewritten(path, "^.*\\.")),
    file_stem: onText((path) => rewritten(path, "^.*/|\\.[^./]*$")),
    without_extension: onText((path) => rewritten(path, "\\.[^./]*$")),
    join: (args) => {
      // An absolute path replaces all before it.
      const parts = args.slice(
        Math.max(
          0,
          args.findLastIndex((arg) => constant(arg.slice(0, 1))?.startsWith("/")),
        ),
      );
      return opLike(joined(parts, "/"), "path_join", ...parts);
    },
    path_exists: onText((path) => opLike("true", "exists", path)),
    read: onText((path) => opLike(" ", "read_file", path)),
    sha256: onText((subject) => opLike("0", "sha256", subject)),
    sha256_file: onText((path) => opLike("0", "sha256_file", path)),
    which: onText((name) => opLike("", "which", name)),
    require: onText((name) =>
      choice(isFilled(op("which", name)), op("which", name), failure(text("could not find ", name))),
    ),
    datetime: onText((format) => [{ kind: "output", script: text("date ", shellWord(text("+", format))) }]),
    datetime_utc: onText((format) => [{ kind: "output", script: text("date -u ", shellWord(text("+", format))) }]),
    uuid: () => [{ kind: "output", script: text("uuidgen | tr A-F a-f") }],
    error: onText(failure),
    shell: ([script = [], ...args], scope) =>
      outputOf(args.length === 0 ? script : text("set -- ", joined(args.map(shellWord), " "), "; ", script), scope),
  } satisfies Record<string, JustFunction>),
);

/** `os() == "macos"` in perch's own spelling. */
function hostComparison([call, name]: readonly Expression[]): Condition | undefined {
  if (call?.kind !== "call" || name?.kind !== "text") return undefined;
  if (call.name === "os_family" && /^(?:unix|windows)$/.test(name.text))
    return { ...equal(FACTS.os, "windows"), negated: name.text === "unix" };
  if (call.name !== "os" && call.name !== "arch") return undefined;
  if (Object.hasOwn(SPELLINGS[call.name], name.text)) return undefined;
  const own = Object.entries(SPELLINGS[call.name]).find(([, spelling]) => spelling === name.text)?.[0];
  return equal(FACTS[call.name], own ?? name.text);
}

function conditionOf(expression: Expression, scope: Scope): Condition {
  if (!("operands" in expression) || !/^[=!]/.test(expression.kind)) return isFilled(evaluate(expression, scope));
  const [left = [], right = []] = expression.operands.map((operand) => evaluate(operand, scope));
  const condition = expression.kind.endsWith("~")
    ? holds(op("regex_match", right, left))
    : (hostComparison(expression.operands) ?? equal(left, right));
  return expression.kind.startsWith("!") ? not(condition) : condition;
}

function expanded(source: string): Value {
  const pieces = source.split(/(^~(?=\/|$)|\$\w+|\$\{\w+(?::-[^}]*)?\})/).map((piece, at) => {
    const [, name, fallback] = /^\$\{?(\w+)(?::-(.*)(?=\}))?/.exec(piece) ?? [];
    if (at % 2 === 0) return piece;
    return name === undefined ? FACTS.home : environment(name, fallback === undefined ? undefined : text(fallback));
  });
  return text(...pieces);
}

export function evaluate(expression: Expression, scope: Scope): Value {
  const each = (expressions: readonly Expression[]): Value[] => expressions.map((inner) => evaluate(inner, scope));
  switch (expression.kind) {
    case "text":
      return text(expression.text);
    case "expanded":
      return expanded(expression.text);
    case "backticks":
      return outputOf(text(expression.text), scope);
    case "name":
      return (
        scope.lookUp(expression.name) ??
        CONSTANTS.get(expression.name) ??
        unknown(`the variable ${expression.name} is not defined`)
      );
    case "call": {
      const [first, message] = expression.args;
      if (expression.name === "assert" && first)
        return choice(
          conditionOf(first, scope),
          "",
          failure(message ? evaluate(message, scope) : text("assert failed")),
        );
      const name = expression.name.replace(/_dir(?=_native$|$)/, "_directory");
      return (
        FUNCTIONS.get(name)?.(each(expression.args), scope) ?? unknown(`perch has nothing for this use of ${name}()`)
      );
    }
    case "if":
      return choice(
        conditionOf(expression.condition, scope),
        evaluate(expression.yes, scope),
        evaluate(expression.no, scope),
      );
    case "+":
      return joined(each(expression.operands));
    case "&&":
    case "||": {
      const [left = [], right = []] = each(expression.operands);
      return expression.kind === "||" ? orElse(left, right) : choice(isFilled(left), right, "");
    }
    default:
      return choice(conditionOf(expression, scope), "true", "");
  }
}

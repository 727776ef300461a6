// Every keyword, by the kind of block that it may stand in. Block matching, lowering and editors all read this table.
import { type Line, lineSpan, spanOf } from "./lines.ts";
import { didYouMean, mention, type Report, syntaxError } from "./report.ts";
import { spanText } from "../source.ts";

/** What the lines of a block are. */
export type Context =
  | "file"
  | "command"
  | "template"
  | "catch"
  | "arg"
  | "requires"
  | "pins"
  | "hooks"
  | "bundle"
  | "body"
  | "pipe"
  | "wasm";

export interface Form {
  readonly usage: string;
  readonly summary: string;
  /** How many words may follow the keyword. */
  readonly least: number;
  readonly most: number;
  readonly opens?: Context;
}

type Row = readonly [usage: string, least: number, most: number, summary: string, opens?: Context];

const ANY = Infinity;

function table(...rows: readonly Row[]): ReadonlyMap<string, Form> {
  const forms = new Map<string, Form>();
  rows.forEach((row) => {
    const form = { usage: row[0], least: row[1], most: row[2], summary: row[3], opens: row[4] };
    forms.set(form.usage.split(" ", 1)[0] ?? "", form);
  });
  return forms;
}

const DESCRIPTION: Row = ["description TEXT", 1, 1, "Help text."];
const ARG: Row = ["arg NAME", 1, ANY, "An argument, with its fields up to `end`; or `arg NAME TYPE [TEXT]`.", "arg"];
const DO: Row = ["do", 0, 0, "The statements to run. It may be left out, with its `end`.", "body"];
const ENV_FILE: Row = ["env_file PATH [optional]", 1, 2, "Set a dotenv file's variables, below the host's own."];
const PROXY_ARGS: Row = ["proxy_args", 0, 0, "Parse no arguments: all words become `${proxy_args}`."];

const TEST_MODIFIER_ROWS: readonly Row[] = [
  ["test_allow_shell", 0, 0, "Let the test use the `shell` ops."],
  ["test_allow_subprocess", 0, 0, "Let the test start programs."],
  ["test_allow_network", 0, 0, "Let the test use the network."],
  ["test_allow_write", 0, 0, "Let the test write outside its own directories."],
  ["test_keep_cwd", 0, 0, "Run the test in the file's directory."],
  ["test_confirm", 0, 0, "Answer yes to each `confirm`."],
  ["test_timeout SECONDS", 1, 1, "The test's time limit."],
  ["test_skip [REASON]", 0, 1, "Skip the test."],
  ["test_xfail [REASON]", 0, 1, "Expect the test to fail."],
];

const PIN_ROWS: readonly Row[] = [
  ['hash "sha256:HEX"', 1, 1, "Pin the bytes of the `bin` above."],
  ["hash_file PATH", 1, 1, "Pin the `bin` above to the hash in a file."],
];

/** The modifiers that may be the first lines of a `test "…"` block. */
export const TEST_MODIFIERS = table(...TEST_MODIFIER_ROWS);

export const FORMS: Readonly<Record<Context, ReadonlyMap<string, Form>>> = {
  file: table(
    ["name TEXT", 1, 1, "The program's name."],
    ["about TEXT", 1, 1, "What the program is for."],
    ["version TEXT", 1, 1, "The program's version."],
    ["import PATH [as ALIAS [dir DIR]]", 1, 5, "Add another file's commands, templates and bindings."],
    ENV_FILE,
    ["command NAME", 1, 1, "A verb of the command line; also `command NAME = STATEMENT`.", "command"],
    ["default COMMAND", 1, 1, "The command that a bare `perch` runs."],
    ["template NAME", 1, 1, "Statements that act as if they stood where they are called.", "template"],
    ["catch NAME", 1, 1, "Runs for an unknown command, whose name it gets as NAME.", "catch"],
    ['test "TEXT"', 1, 1, "A test, for `perch test`.", "body"],
    ["requires", 0, 0, "The manifest: everything external that the file may use.", "requires"],
    ["hooks", 0, 0, "Commands that run around ops.", "hooks"],
    ["bundle", 0, 0, "Files for `--build` to embed.", "bundle"],
  ),
  command: table(
    DESCRIPTION,
    ARG,
    DO,
    PROXY_ARGS,
    ["alias NAME...", 1, ANY, "More names for it on the command line."],
    ["private", 0, 0, "Only other commands and hooks can call it."],
    ["needs COMMAND...", 1, ANY, "Run these first, each once. Quote one together with its arguments."],
    ["sources PATTERN...", 1, ANY, "Skip the command while these files are as at its last success."],
    ["generates PATTERN...", 1, ANY, "The files that it leaves. It runs again when one is changed or missing."],
    ["env NAME VALUE", 2, 2, "A variable for the command and its programs."],
    ENV_FILE,
    ["requires", 0, 0, "What the command may use besides what the file may.", "requires"],
    ["dir PATH", 1, 1, "The command's working directory."],
    ["require_os NAME...", 1, ANY, "Refuse to run on another system."],
    ["require_arch NAME...", 1, ANY, "Refuse to run on another processor."],
    ["on_signal COMMAND", 1, 1, "Runs after SIGINT or SIGTERM has interrupted the body."],
    ["detached", 0, 0, "Accepted, and changes nothing."],
    ["test", 0, 0, "Makes the command a test."],
    ...TEST_MODIFIER_ROWS,
  ),
  template: table(DESCRIPTION, ARG, DO),
  catch: table(DESCRIPTION, PROXY_ARGS, DO),
  arg: table(
    ["type string|int|float|bool", 1, 1, "The argument's type."],
    ["default VALUE", 1, 1, "Its value when it is left out."],
    ["optional", 0, 0, "It may be left out."],
    ["index N", 1, 1, "It is the Nth positional, from 0."],
    ["rest", 0, 0, "It is a list of all remaining positionals."],
    ["choices VALUE...", 1, ANY, "The only values accepted."],
    DESCRIPTION,
  ),
  requires: table(
    ["bin NAME [as ALIAS] [optional]", 1, 4, "Permit a program."],
    ["env NAME [optional]", 1, 2, "Permit a host variable."],
    ["host PATTERN [optional]", 1, 2, "Permit a host."],
    ["read PATH", 1, 2, "Permit reading a file or tree."],
    ["write PATH", 1, 2, "Permit reading and writing a file or tree."],
    ["path DIR", 1, 1, "Put a project folder first on the PATH."],
    ["os NAME", 1, ANY, "Run only on the systems listed."],
    ["arch NAME", 1, ANY, "Run only on the processors listed."],
    ...PIN_ROWS,
  ),
  pins: table(...PIN_ROWS),
  hooks: table(
    ["before TARGET COMMAND", 2, 2, "Run COMMAND before each matching op; if it fails, so does the op."],
    ["after TARGET COMMAND", 2, 2, "Run COMMAND after each matching op."],
    ["on_error TARGET COMMAND", 2, 2, "Run COMMAND when a matching op fails."],
  ),
  bundle: table(["include PATH [as ALIAS]", 1, 3, "Embed a file or directory."]),
  body: table(
    ["if CONDITION", 1, ANY, "Run the block if the condition holds.", "body"],
    ["else [if CONDITION]", 0, ANY, "The arm for what no earlier arm of `if` or `match` took."],
    ["match VALUE", 1, 1, "Run the first `case` with an equal word.", "body"],
    ["case WORD...", 1, ANY, "An arm of `match`."],
    ["for_each VALUE NAME", 2, 3, "Run the block for each item or line; also `for_each NAME in VALUE`.", "body"],
    ["try", 0, 0, "A block whose errors `rescue` handles.", "body"],
    ["rescue [NAME]", 0, 1, "Handle an error of the `try`, as NAME or `err`."],
    ["finally", 0, 0, "Runs however the block ends."],
    ["os NAME", 1, 1, "Run the block only on this system.", "body"],
    ["arch NAME", 1, 1, "Run the block only on this processor.", "body"],
    ["parallel [max=N]", 0, 1, "Run each statement at the same time; before `for_each`, each turn.", "body"],
    ["retry [max=N] [delay=DURATION]", 0, 2, "Run the block again when it fails.", "body"],
    ["timeout DURATION", 1, 1, "Interrupt the block after this long.", "body"],
    ['with_env "NAME=VALUE,..."', 1, ANY, "Set variables for the block.", "body"],
    ["with_cwd PATH", 1, 1, "Move the working directory for the block.", "body"],
    ['sandbox "FLAG,..."', 1, ANY, "Refuse effects: no_shell, no_subprocess, no_network, no_write.", "body"],
    ["cache KEY [TTL]", 1, 2, "Skip the block if it succeeded under this key lately.", "body"],
    ["with_header NAME VALUE", 2, 2, "Add a header to the block's requests.", "body"],
    ["pipe", 0, 0, "Run programs together, each feeding the next.", "pipe"],
    ["wasm_run PATH", 1, 1, "Run a WASI module with only what the block grants.", "wasm"],
    ["return [VALUE]", 0, 1, "End the command, with a value."],
    ["break", 0, 0, "Leave the innermost `for_each`."],
    ["continue", 0, 0, "Go on with the next item of the innermost `for_each`."],
  ),
  pipe: table(),
  wasm: table(
    ["wasm_arg VALUE", 1, 1, "An argument for the module."],
    ['wasm_env "NAME,..."', 1, 1, "Variables that the module may read."],
    ["wasm_mount_read DIR", 1, 1, "Mount a directory at /ro/BASENAME."],
    ["wasm_mount_write DIR", 1, 1, "Mount a directory at /rw/BASENAME."],
    ["wasm_allow_host HOST", 1, 1, "A host that the module may fetch from."],
  ),
};

/** The keywords that divide a block, with the blocks that they divide. */
export const ARMS: ReadonlyMap<string, readonly string[]> = new Map([
  ["else", ["if", "match"]],
  ["case", ["match"]],
  ["rescue", ["try"]],
  ["finally", ["try", "do"]],
]);

/** How other languages spell an arm. If such a line were taken for a program, it would silently join two arms. */
export const FOREIGN_ARMS: ReadonlyMap<string, string> = new Map([
  ["elif", "else if"],
  ["elsif", "else if"],
  ["elseif", "else if"],
  ["catch", "rescue"],
  ["except", "rescue"],
]);

const PLACES: Readonly<Record<Context, string>> = {
  file: "at the top level",
  command: "among a command's modifiers",
  template: "among a template's modifiers",
  catch: "among the modifiers of `catch`",
  arg: "in an `arg` block",
  requires: "in `requires`",
  pins: "under a `bin`",
  hooks: "in `hooks`",
  bundle: "in `bundle`",
  body: "in a body",
  pipe: "in a `pipe`",
  wasm: "in `wasm_run`",
};

/** A form of its own, so that any other long `parallel` line still means the program of that name. */
const PARALLEL_LOOP: Form = {
  usage: "parallel [max=N] for_each VALUE NAME",
  summary: "Run the block for each item, several at a time.",
  least: 3,
  most: 5,
  opens: "body",
};

/** Where `for_each` stands among the words of a `parallel for_each` line, or -1. */
export function loopKeywordAt(line: Line): number {
  const { words } = line.shape;
  if (words.length < 3 || line.shape.keyword !== "parallel") return -1;
  return words.slice(0, 3).findIndex(({ bare }) => bare === "for_each");
}

export function formOf(line: Line, context: Context): Form | undefined {
  const { keyword } = line.shape;
  if (keyword === "parallel" && context === "body" && loopKeywordAt(line) > 0) return PARALLEL_LOOP;
  return FORMS[context].get(keyword ?? "");
}

/** Whether the line is `command NAME = …`. */
export function isOneLiner(line: Line): boolean {
  return line.shape.words[2]?.bare === "=" && line.shape.keyword === "command";
}

/** Whether the right number of words follows the keyword. */
export function fits(line: Line, form: Form): boolean {
  const count = line.shape.words.length - 1;
  return (count >= form.least && count <= form.most) || isOneLiner(line);
}

/** Reports a line that does not have its keyword's form. */
export function misformed(line: Line, form: Form, report: Report, help?: string): undefined {
  const surplus = line.shape.words[form.most + 1];
  const span = surplus ? spanOf(line, surplus, line.shape.words.at(-1)) : lineSpan(line);
  const quoting = surplus && form.most > 0 ? "put quotes around a value that holds blanks" : undefined;
  const message = `expected \`${form.usage}\`${surplus ? `, without ${mention(spanText(span))}` : ""}`;
  const asMake = line.shape.keyword === "command" && line.shape.words[1]?.lead.endsWith(":");
  return syntaxError(report, span, message, help ?? (asMake ? "list dependencies on a `needs` line below" : quoting));
}

/** The line's keyword, if it may stand in this context and has its form. Anything else is reported. */
export function expectForm(line: Line, context: Context, report: Report): string | undefined {
  const form = formOf(line, context);
  if (form) return fits(line, form) ? line.shape.keyword : misformed(line, form, report);
  const [first] = line.shape.words;
  const span = first ? spanOf(line, first) : lineSpan(line);
  const what = line.shape.kind === "assignment" ? "an assignment" : mention(spanText(span));
  return syntaxError(report, span, `${what} cannot stand ${PLACES[context]}`, adviceFor(line, context));
}

function adviceFor(line: Line, context: Context): string {
  const keyword = line.shape.keyword;
  const [first, second] = line.shape.words;
  if (context === "file" && (second?.lead.startsWith(":=") || first?.lead.includes(":=")))
    return "bind a name with `=`, or give it a default with `?=`";
  const keywords = [...FORMS[context].keys()];
  if (context === "file" && keyword === "globals") return "write each `NAME = value` at the top level, in no block";
  if (context === "pipe") return "each line is one program; capture the output with `NAME = pipe`";
  const near = didYouMean(keyword, keywords);
  if (near !== undefined) return near;
  if (context === "file") return "statements belong in a `command`";
  return keywords.includes("do") ? "statements go between `do` and `end`" : `expected one of ${keywords.join(", ")}`;
}

/** The words that have a meaning of their own at the start of a statement. */
export const STATEMENT_KEYWORDS: readonly string[] = [...FORMS.body.keys(), "assert", "exec", "let", "local", "end"];

// The lines of a recipe as steps.
import { shellWord } from "../model/host_values.ts";
import { shellStartedBy } from "../model/shell_options.ts";
import { opStep, type Shell, type Step, type Steps, unknownStep } from "../model/task.ts";
import { constant, joined, op, type Parameter, text, type Value, type Variable } from "../model/value.ts";

export interface BodyOptions {
  /** The program that gets each line, with its arguments. */
  readonly shell: readonly string[];
  /** With these, the body is one script for this program. */
  readonly interpreter: readonly string[] | undefined;
  /** The parameters that the script gets as `$1`, `$2`, … */
  readonly positionals: readonly Parameter[];
  readonly name: string;
  /** Of a script's file, by which some interpreters tell its language. */
  readonly extension: string;
  /** A line may start with `?`. */
  readonly hasGuards: boolean;
  /** A comment is dropped before a `\` at its end can continue it. */
  readonly skipsComments: boolean;
}

const words = (list: readonly string[]): Value[] => list.map((word) => text(word));

const isComment = ([first]: Value): boolean => typeof first === "string" && /^\s*#/.test(first);

function withPositionals(script: Value, { positionals }: BodyOptions): Value {
  const uses = script.some((part) => typeof part === "string" && /\$\{?[1-9@*#]|\bshift\b|\bgetopts\b/.test(part));
  if (!uses || positionals.length === 0) return script;
  return text(
    "set -- ",
    joined(
      positionals.map((parameter) => shellWord([parameter])),
      " ",
    ),
    "; ",
    script,
  );
}

function wholeScript(lines: readonly Value[], interpreter: readonly string[], options: BodyOptions): Steps {
  const shell = shellStartedBy(interpreter);
  if (shell) {
    const code = lines.filter((line, at) => at > 0 || !constant(line)?.startsWith("#!"));
    return [{ kind: "script", script: withPositionals(joined(code, "\n"), options), shell }];
  }
  const scratch = op(options.extension ? "mktemp_dir" : "mktemp_file");
  const file: Variable = { kind: "variable", name: "script", value: scratch, isLocal: true };
  const program = interpreter.filter(
    (word, at) => !(at === 0 && word.endsWith("/env")) && !(at === 1 && word === "-S"),
  );
  const path = text([file], options.extension && `/${options.name}${options.extension}`);
  const run: Step = { kind: "program", words: [...words(program), path, ...options.positionals.map((each) => [each])] };
  return [opStep("write_file", path, text(joined(lines, "\n"), "\n")), run, opStep("rm", [file])];
}

/** A line that ends with `\` goes on in the next, without that one's indentation. */
function logicalLines(lines: readonly Value[], { skipsComments }: BodyOptions): Value[] {
  const pieces: Value[][] = [];
  let isContinued = false;
  for (const line of lines) {
    if (skipsComments && !isContinued && isComment(line)) continue;
    const last = line.at(-1);
    const continues = typeof last === "string" && last.endsWith("\\");
    const piece = line.map((part, at) => {
      if (typeof part !== "string") return part;
      const rest = at === 0 && isContinued ? part.trimStart() : part;
      return at === line.length - 1 && continues ? rest.slice(0, -1) : rest;
    });
    if (isContinued) pieces.at(-1)?.push(piece);
    else pieces.push([piece]);
    isContinued = continues;
  }
  return pieces.map((line) => joined(line));
}

function lineStep(line: Value, shell: Shell | undefined, options: BodyOptions): Steps {
  const [first, ...others] = line;
  const prefix = typeof first === "string" ? (/^(?:@-?|-@?)/.exec(first)?.[0] ?? "") : "";
  const script = typeof first === "string" ? text(first.slice(prefix.length), others) : line;
  const ignoresFailure = prefix.includes("-");
  if (script.length === 0 || isComment(script)) return [];
  if (options.hasGuards && typeof script[0] === "string" && script[0].startsWith("?"))
    return [unknownStep("perch has nothing for a line that starts with `?`")];
  if (shell) return [{ kind: "script", script: withPositionals(script, options), shell, ignoresFailure }];
  const positionals =
    options.positionals.length > 0 ? [text(options.name), ...options.positionals.map((each) => [each])] : [];
  return [{ kind: "program", words: [...words(options.shell), script, ...positionals], ignoresFailure }];
}

export function bodySteps(lines: readonly Value[], options: BodyOptions): Steps {
  const [opening] = lines[0] ?? [];
  const hasShebang = typeof opening === "string" && opening.startsWith("#!");
  const shebang = hasShebang
    ? constant(lines[0] ?? [])
        ?.slice(2)
        .trim()
        .split(/\s+/)
    : undefined;
  if (hasShebang && !shebang && !options.interpreter) return [unknownStep("its `#!` line is computed")];
  const interpreter = options.interpreter ?? shebang;
  if (interpreter) return wholeScript(lines, interpreter, options);
  const shell = shellStartedBy(options.shell);
  return logicalLines(lines, options).flatMap((line) => lineStep(line, shell, options));
}

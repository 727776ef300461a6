// The lines of a recipe as steps.
import { shellWord } from "../model/host_values.ts";
import { shellStartedBy } from "../model/shell_options.ts";
import { opStep, type Shell, type Step, type Steps } from "../model/task.ts";
import { constant, joined, op, type Parameter, text, type Value, type Variable } from "../model/value.ts";

export interface BodyOptions {
  /** The program that gets each line, with its arguments. */
  readonly shell: readonly string[];
  /** With these, the body is one script for this program. */
  readonly interpreter: readonly string[] | undefined;
  /** The parameters that the script gets as `$1`, `$2`, … */
  readonly positionals: readonly Parameter[];
  readonly name: string;
}

const words = (list: readonly string[]): Value[] => list.map((word) => text(word));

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
  const file: Variable = { kind: "variable", name: "script", value: op("mktemp_file"), isLocal: true };
  const program = interpreter.filter(
    (word, at) => !(at === 0 && word.endsWith("/env")) && !(at === 1 && word === "-S"),
  );
  const run: Step = {
    kind: "program",
    words: [...words(program), [file], ...options.positionals.map((each) => [each])],
  };
  return [opStep("write_file", [file], text(joined(lines, "\n"), "\n")), run, opStep("rm", [file])];
}

/** A line that ends with `\` goes on in the next, without that one's indentation. */
function logicalLines(lines: readonly Value[]): Value[] {
  const pieces: Value[][] = [];
  let isContinued = false;
  for (const line of lines) {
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
  if (script.length === 0 || (typeof script[0] === "string" && /^\s*#/.test(script[0]))) return [];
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
  if (hasShebang && !shebang && !options.interpreter) return [{ kind: "unknown", reason: "its `#!` line is computed" }];
  const interpreter = options.interpreter ?? shebang;
  if (interpreter) return wholeScript(lines, interpreter, options);
  const shell = shellStartedBy(options.shell);
  return logicalLines(lines).flatMap((line) => lineStep(line, shell, options));
}

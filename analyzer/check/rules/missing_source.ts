import {
  type Command,
  findOp,
  isExact,
  ops,
  known,
  matcherOf,
  parseFilePattern,
  PerchError,
  type Place,
  placeOf,
  prefixOf,
  show,
} from "../../../language/mod.ts";
import type { Activation, Callee, Fact } from "../../facts.ts";
import type { Problem } from "../problem.ts";
import type { CheckRule } from "../rule.ts";

const PROJECT_ANCHORS: ReadonlySet<string> = new Set(["cwd", "script_dir"]);

/** Whether the line takes what a path holds, and does more than ask whether it is there. */
function takesContent({ op: name }: Fact): boolean {
  const op = findOp(name);
  if (!op) return !["sources", "generates", "with_cwd"].includes(name);
  return op.family === "Programs" || !(op === ops.cd || op.family === "Assertions" || op.result === "bool");
}

/** The path from the project's directory, if the place is known and lies there. */
function projectPath(place: Place | undefined): string | undefined {
  if (!place || typeof place.anchor === "string" || !PROJECT_ANCHORS.has(place.anchor.id)) return undefined;
  return isExact(place) && !place.segments.includes("..") ? place.segments.map(show).join("/") : undefined;
}

const isWithin = (directory: string, path: string): boolean =>
  directory === "" || path === directory || path.startsWith(`${directory}/`);

/** Whether a pattern may stand for the path, or for something in a directory there. What is unknown may. */
function mayCover(fact: Fact, path: string): boolean {
  if (fact.kind !== "pattern" || prefixOf(fact.pattern).startsWith("!")) return false;
  const text = known(fact.pattern);
  if (text === undefined) return true;
  try {
    const pattern = parseFilePattern(text, fact.directory.style);
    const base = projectPath(placeOf(pattern.base, fact.directory.style, fact.directory));
    if (base === undefined || isWithin(path, base)) return true;
    if (!isWithin(base, path)) return false;
    const rest = path.slice(base === "" ? 0 : base.length + 1);
    // A name without an ending is as likely a directory, where a pattern that goes deeper may have its files.
    const mayBeDirectory = !rest.includes(".") && rest !== rest.toUpperCase() && pattern.glob.includes("/");
    return mayBeDirectory || matcherOf(pattern)(rest);
  } catch (error) {
    if (error instanceof PerchError) return true;
    throw error;
  }
}

/** What works out the computed values. */
type Computations = ReadonlySet<Callee | undefined>;

/**
 * The activations that a command's body leads to, itself first, and those of its dependencies. A computed value is
 * compared as a value, so what it reads is no source.
 */
function partsOf(
  activation: Activation,
  { needs }: Command,
  computations: Computations,
): { body: Activation[]; needed: Activation[] } {
  const closure = (roots: Activation[]): Activation[] => {
    const all = new Set(roots);
    for (const each of all) {
      if (computations.has(each.callee)) all.delete(each);
      else for (const call of each.calls) all.add(call.activation);
    }
    return [...all];
  };
  const called = (isNeeded: boolean): Activation[] =>
    activation.calls.flatMap((call) =>
      needs.some(({ span }) => span === call.span) === isNeeded ? call.activation : [],
    );
  return { body: [activation, ...closure(called(false))], needed: closure(called(true)) };
}

function* unlistedReads(activation: Activation, command: Command, computations: Computations): Generator<Problem> {
  const { body, needed } = partsOf(activation, command, computations);
  // The variables of its own env files are compared too.
  const facts = body.flatMap((each) => each.facts.filter(({ op }) => op !== "env_file" || each !== activation));
  const generated = [...body, ...needed].flatMap((each) => each.facts.filter(({ op }) => op === "generates"));
  const patterns = [...activation.facts.filter(({ kind }) => kind === "pattern"), ...generated];
  const written = facts.flatMap((fact) =>
    fact.kind === "effect" && fact.effect.kind === "write" ? (projectPath(fact.effect.place) ?? []) : [],
  );
  for (const fact of facts) {
    if (fact.kind !== "effect" || (fact.effect.kind !== "read" && fact.effect.kind !== "spawn")) continue;
    const path = projectPath(fact.effect.place);
    if (!path || !takesContent(fact) || written.some((own) => isWithin(own, path) || isWithin(path, own))) continue;
    if (patterns.some((pattern) => mayCover(pattern, path))) continue;
    yield {
      message: `\`${command.name}\` ${fact.effect.kind === "read" ? "reads" : "runs"} ${path}, which its \`sources\` leave out`,
      span: fact.span,
      help: `add "${path}" to them, or a change to it will not make the command run`,
      notes: command.sources.slice(0, 1).map(({ span }) => ({ span, text: "its sources" })),
    };
  }
}

export const missingSource: CheckRule = {
  code: "missing-source",
  severity: "warning",
  summary: "A command with `sources` reads a project file that they leave out.",
  explanation:
    "The command would be skipped although that file has changed. Reads by ops, redirections and well-known programs count, in the command and in all that it calls, and so does starting a script of the project. A file that the command writes itself, or that one of its dependencies `generates`, needs no entry. Nor does its env file, or what a top-level value reads.",
  help: "add the file to the command's `sources`",
  example: 'command build\n    sources "src/*.c"\n    version = read_file "VERSION"\n    print version\nend\n',
  *check({ analysis, program }) {
    const computations = new Set(program.computed.map(({ computation }) => computation));
    for (const activation of analysis.activations) {
      const { callee } = activation;
      if (callee.kind !== "template" && callee.sources.length > 0)
        yield* unlistedReads(activation, callee, computations);
    }
  },
};

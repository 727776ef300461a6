// `perch test` in a file that has no tests, but a command of that name.
import { existsSync, statSync } from "node:fs";
import { testsOf } from "../../interpreter/mod.ts";
import { isPublic, type PolicyFlags, type Program, unaliased } from "../../language/mod.ts";
import {
  enterDirectories,
  type FoundFile,
  LoadError,
  openCommand,
  parseInvocation,
  preloadFile,
  type Tool,
  UsageError,
} from "../frame/mod.ts";
import { RUN_FLAGS } from "../run/flags.ts";

const RUN_SPEC = { name: "", summary: "", command: "flags-first", flags: RUN_FLAGS } as const;

export function hasTestCommand(program: Program): boolean {
  const command = program.commands.get(unaliased(program, "test"));
  return command !== undefined && isPublic(command);
}

/** Ignores errors, because the test tool then meets the same fault and reports it. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof UsageError || error instanceof LoadError) return undefined;
    throw error;
  }
}

function peek(found: FoundFile, policy?: PolicyFlags): Program {
  const { program, fatal } = preloadFile(found, policy);
  if (fatal.length > 0) throw new LoadError(fatal);
  return program;
}

/**
 * The command line that runs the file's own `test`, if that is what `perch test` means here. `place` is where the word
 * `test` stood in `argv`. Words that name files or directories ask for tests; any others are the command's arguments.
 */
export function ownCommandLine(spec: Tool["spec"], argv: readonly string[], place: number): string[] | undefined {
  const asTests = attempt(() => parseInvocation(spec, argv));
  if (asTests?.help || asTests?.given.some(({ name }) => name === "staged")) return undefined;
  const { directories = [] } = attempt(() => parseInvocation(RUN_SPEC, argv.slice(0, place))) ?? {};
  attempt(() => enterDirectories(asTests?.directories ?? directories));
  const paths = (asTests?.words ?? []).filter((word) => existsSync(word) || word.endsWith(".perch"));
  const [path] = paths;
  let line = argv.toSpliced(place, 0, "test");
  if (path !== undefined) {
    if (paths.length > 1 || !path.endsWith(".perch") || !statSync(path, { throwIfNoEntry: false })?.isFile())
      return undefined;
    line = ["-f", path, ...line.toSpliced(line.indexOf(path), 1)];
  }
  const opened = attempt(() => openCommand(parseInvocation(RUN_SPEC, line), undefined, peek));
  return opened &&
    opened.name === unaliased(opened.program, "test") &&
    hasTestCommand(opened.program) &&
    testsOf(opened.program).length === 0
    ? line
    : undefined;
}

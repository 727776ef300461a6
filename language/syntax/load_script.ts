// A shell script as a program, so that the analyses take it wherever they take a `.perch` file.
import type { Command, Loaded, Program } from "../ir.ts";
import { LIMITS } from "../limits.ts";
import { readScript } from "../shell/read_script.ts";
import type { SourceFile } from "../source.ts";
import { readSource } from "./decode.ts";
import { emptyCommand } from "./definitions.ts";
import { loadProgram } from "./load.ts";
import type { SourceReader } from "./reader.ts";
import { newReport, syntaxError } from "./report.ts";

const SHELLS: ReadonlySet<string> = new Set(["sh", "dash", "ash", "bash"]);
const LAUNCHERS: ReadonlySet<string> = new Set(["env", "busybox"]);

/** As much of a file as holds its `#!` line. */
export const SHEBANG_BYTES = 256;

/**
 * The program that a `#!` line names, without its directory.
 *
 * @example interpreterOf("#!/usr/bin/env -S bash -e\n") === "bash"
 */
export function interpreterOf(text: string): string | undefined {
  const words = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  return words
    .filter((word) => !/^-|^\w+=/.test(word))
    .map((word) => word.slice(word.lastIndexOf("/") + 1))
    .find((name) => !LAUNCHERS.has(name));
}

/** Whether a file is a shell script, by its name or its first bytes. What perch would run is never taken for one. */
export function isScript(path: string, start: Uint8Array): boolean {
  const interpreter = interpreterOf(new TextDecoder().decode(start.subarray(0, SHEBANG_BYTES))) ?? "";
  if (/\.perch$/i.test(path) || interpreter === "perch") return false;
  return /\.(?:sh|bash)$/i.test(path) || SHELLS.has(interpreter);
}

/** A program whose one command, `main`, is the script. */
export function scriptProgram(script: SourceFile): Program {
  const span = { file: script, start: 0, end: 0 };
  const main: Command = {
    ...emptyCommand("main", span),
    extent: { ...span, end: script.text.length },
    proxyArgs: true,
  };
  return {
    root: script,
    files: [script],
    script,
    name: "",
    about: "",
    version: "",
    commands: new Map([[main.name, main]]),
    allCommands: [main],
    aliases: new Map(),
    templates: new Map(),
    globals: new Map(),
    allGlobals: [],
    computed: [],
    scopes: new Map(),
    hooks: [],
    bundle: [],
    lostReads: new Set(),
    ignores: [],
    imports: [],
  };
}

/** Loads a shell script as a program with one command, `main`, which takes any words. It can be analysed, never run. */
export function loadScript(path: string, reader: SourceReader): Loaded {
  const report = newReport();
  const file = readSource(path, reader, report);
  // Later errors mostly follow from the first.
  const [error] = readScript(file.text)
    .errors.filter(({ isDoubt }) => !isDoubt)
    .toSorted((one, other) => one.start - other.start);
  if (error) {
    const start = Math.min(error.start, file.text.trimEnd().length);
    syntaxError(report, { file, start, end: start }, error.message, "mend the script's shell syntax");
  }
  return { program: scriptProgram(file), ...report };
}

/** Loads a shell script or a `.perch` file, whichever the file is. */
export function loadScriptOrProgram(path: string, reader: SourceReader): Loaded {
  const mayBeScript = !path.endsWith(".perch") && reader.size(path) <= LIMITS.sourceBytes;
  return (mayBeScript && isScript(path, reader.read(path)) ? loadScript : loadProgram)(path, reader);
}

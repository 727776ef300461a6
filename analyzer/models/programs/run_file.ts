// What happens when a file or a stream is run, rather than read.
import { concat, known, loneHole, originsOf, show, showPlace, splitText, type Text } from "../../../language/mod.ts";
import { type Call, isStandardInput } from "./call.ts";
import { readForeignCode } from "./foreign_code.ts";
import { isUncheckedDownload, SHELL_SESSION } from "./origins.ts";
import type { ScriptRun } from "./site.ts";
import { showPath } from "./words.ts";

const SHELL_SHEBANG = /^#!.*\b(?:ba|da|z|k|a)?sh\b/;
export const SYSTEM_DIRECTORY = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;
const SCRIPT_PATH = /\.(?:(?:ba|z|k)?sh|fish|py|rb|pl|php|[cm]?[jt]s|lua|ps1|bat|cmd|vbs)$|(?:^|\/)scripts?\//i;

type Code = Pick<ScriptRun, "code" | "file">;

function projectScript(call: Call, path: Text): Code | undefined {
  const file = call.context.projectScript(path);
  return file && { code: file.text, file };
}

/** The project's script, or what an update earlier in the run may have put in its place. */
function scriptAt(call: Call, path: Text): Code | undefined {
  const script = call.isLocal && !isStandardInput(path) ? projectScript(call, call.resolve(path)) : undefined;
  const others = script ? call.context.replacements(call.resolve(path)) : [];
  return call.context.choose([script, ...others.map((code) => ({ code }))]);
}

/** One thing that the file may hold, with the real text if it is a script of the project. */
function codeIn(call: Call, path: Text): Code {
  return scriptAt(call, path) ?? { code: call.context.choose(call.peek(path)) };
}

/** If the code is the unchanged content of a project's script, as from `cat`, gives that script. */
function withProjectScript(call: Call, content: Code): Code {
  const [origin, another] = loneHole(content.code)?.origins ?? [];
  if (origin?.source !== "file" || another || origin.steps || origin.name.includes("*")) return content;
  return projectScript(call, origin.name) ?? content;
}

/** The code that a shell finds in a file. */
export function shellCodeIn(call: Call, path: Text): ScriptRun {
  const fromInput = isStandardInput(path);
  const script = withProjectScript(call, codeIn(call, path));
  return {
    ...script,
    runner: call.label,
    form: "stream",
    input: fromInput ? undefined : call.input,
    ...(fromInput ? {} : { path }),
  };
}

/** A new shell runs the file. */
export function runShellFile(call: Call, path: Text, options: Partial<ScriptRun> = {}): Text {
  const run = { ...shellCodeIn(call, path), ...options };
  if (loneHole(run.code)) call.unknownReach();
  const isSession = isStandardInput(path) && known(call.input ?? "") === (call.input === undefined ? "" : undefined);
  return concat(call.shell(run.code, run), isSession ? call.context.unknown("program", SHELL_SESSION) : "");
}

export const OPTION_LETTERS: Readonly<Record<string, string>> = {
  e: "errexit",
  u: "nounset",
  x: "xtrace",
  f: "noglob",
  C: "noclobber",
  a: "allexport",
  P: "physical",
};
export const SHELL_OPTIONS = [...Object.values(OPTION_LETTERS), "pipefail"];

/** The options of a shell that a word such as `-eu` names. */
export function optionsIn(letters: string): string[] {
  return [...letters].flatMap((letter) => OPTION_LETTERS[letter] ?? []);
}

export function optionsOfShebang(script: string): string[] {
  return optionsIn(/^#!\S+ -(\w+)/.exec(script)?.[1] ?? "");
}

/** An interpreter of another language runs the file. */
export function runForeignFile(call: Call, path: Text): Text {
  const fromInput = isStandardInput(path);
  call.unknownReach();
  for (const code of call.peek(path)) {
    if (!isUncheckedDownload(code))
      call.opaque(fromInput ? `the code that ${call.label} reads from its input` : `the script ${showPath(path)}`);
    call.context.emit({ kind: "code", code, runner: call.label, form: "stream", ...(fromInput ? {} : { path }) });
    readForeignCode(call, code);
  }
  return call.output();
}

/** A build tool loads the file of this name from its working directory. */
export function loadRecipe(call: Call, name: string): void {
  if (call.context.mayHaveStored(name)) loadFile(call, name);
}

/** A program loads the file as a plug-in or a package. That matters only if the run put it there. */
export function loadFile(call: Call, path: Text): void {
  for (const code of call.peek(path)) {
    if (originsOf(code).some(({ source, decoded }) => source !== "file" || decoded)) call.code(code, "stream");
  }
}

/** Text that stands in the file itself, as opposed to what a download or a copy holds. */
const isOwnText = (code: Text): boolean => /[^\s*]/.test(show(code)) && !show(code).includes("\0");

/** The system may find a program at this path, which matters only if the run put it there. */
export function loadProgram(call: Call, path: Text): void {
  if (call.peek(path).some(isOwnText)) runExecutable(call, path);
  else loadFile(call, path);
}

/** A copy of a system's program, or a link to one, does what that program does. */
function systemOriginal(code: Text, path: Text): string | undefined {
  const [original, another] = loneHole(code)?.origins ?? [];
  const isCopy = original?.source === "file" && !another && original.name !== show(path);
  return isCopy && SYSTEM_DIRECTORY.test(original.name) ? original.name : undefined;
}

function runUnread(call: Call, path: Text, code: Text): void {
  if (isOwnText(code) || SCRIPT_PATH.test(showPlace(call.locate(path)))) call.opaque(`the script ${showPath(path)}`);
  const program = call.site.depth === 0 ? call.name : undefined;
  call.context.emit({ kind: "code", code, runner: "the system", form: "stream", program });
}

/** The system runs a program that is named by its path. */
export function runExecutable(call: Call, path: Text): Text | undefined {
  const script = scriptAt(call, path);
  // All arguments share one hole, so what the run has put beneath one of them would pass for a program that another names.
  const isArgument = loneHole(path)?.origins.every(({ source }) => source === "argument") === true;
  const contents = script ? [] : call.peek(path, isArgument);
  // Whichever of several downloads the file holds, the run goes on alike, so they need no cases of their own.
  if (!script && contents.every((code) => !isOwnText(code) && systemOriginal(code, path) === undefined)) {
    for (const code of contents) runUnread(call, path, code);
    return undefined;
  }
  const { code, file } = script ?? { code: call.context.choose(contents) };
  const start = show(code);
  const isText = isOwnText(code);
  const original = systemOriginal(code, path);
  if (original !== undefined) return call.start([original, ...call.args]);
  if (isText && (SHELL_SHEBANG.test(start) || !(start.startsWith("#!") || /\.(?!(ba|z|k)?sh$)\w+$/.test(show(path))))) {
    const parameters = [path, ...call.args];
    return call.shell(code, {
      file,
      runner: "the shell",
      form: "stream",
      parameters,
      options: optionsOfShebang(start),
    });
  }
  runUnread(call, path, code);
  return undefined;
}

const PRELOADS = ["LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "BASH_ENV", "PYTHONSTARTUP", "NODE_OPTIONS", "RUBYOPT"];

/** A file that a variable such as `LD_PRELOAD` names runs inside the program. */
export function loadPreloads(call: Call): void {
  const { site, context } = call;
  const mayBeOwn = context.mayHaveSetLoader();
  if (!mayBeOwn && !site.shellVariable && site.variables.size === 0) return;
  for (const name of PRELOADS) {
    const first = call.givenVariable(name) ?? (mayBeOwn ? context.ownVariable(name) : undefined);
    if (first === undefined) continue;
    for (const value of site.variables.get(name) ?? [first]) {
      for (const path of splitText(value, /[\s:=]+|^-r/).filter((each) => each !== "")) {
        loadFile(call, path);
        if (call.peek(path).some(isOwnText)) call.opaque(`the code that ${name} names`);
      }
    }
  }
}

// What happens when a file or a stream is run, rather than read.
import { concat, known, loneHole, originsOf, show, showPlace, splitText, type Text } from "../../../language/mod.ts";
import { type Call, isStandardInput } from "./call.ts";
import { readForeignCode } from "./foreign_code.ts";
import { isUncheckedDownload, SHELL_SESSION } from "./origins.ts";
import type { ScriptRun } from "./site.ts";
import { showPath } from "./words.ts";

const SHELL_SHEBANG = /^#!.*\b(?:ba|da|z|k|a)?sh\b/;
const SCRIPT_PATH = /\.(?:(?:ba|z|k)?sh|fish|py|rb|pl|php|[cm]?[jt]s|lua|ps1|bat|cmd|vbs)$|(?:^|\/)scripts?\//i;

type Code = Pick<ScriptRun, "code" | "file">;

function projectScript(call: Call, path: Text): Code | undefined {
  const file = call.scene.projectScript(path);
  return file && { code: file.text, file };
}

/** What the file may hold, with the real text if it is a script of the project. */
function codeIn(call: Call, path: Text): readonly Code[] {
  const script = call.isLocal && !isStandardInput(path) ? projectScript(call, call.resolve(path)) : undefined;
  return script ? [script] : call.peek(path).map((code) => ({ code }));
}

/** A file's untouched content, as from `cat`, is that file. */
function withProjectScript(call: Call, content: Code): Code {
  const [origin, another] = loneHole(content.code)?.origins ?? [];
  if (origin?.source !== "file" || another || origin.steps || origin.name.includes("*")) return content;
  return projectScript(call, origin.name) ?? content;
}

/** A shell runs the file. `start` replaces a new shell, for `source`. */
export function runShellFile(
  call: Call,
  path: Text,
  options: Partial<ScriptRun> = {},
  start: (run: ScriptRun) => Text = (run) => call.shell(run.code, run),
): Text {
  const fromInput = isStandardInput(path);
  const scripts = codeIn(call, path).map((content) => withProjectScript(call, content));
  if (scripts.some(({ code }) => loneHole(code) !== undefined)) call.unknownReach();
  const outputs = scripts.map((script) =>
    start({
      ...script,
      runner: call.label,
      form: "stream",
      input: fromInput ? undefined : call.input,
      ...(fromInput ? {} : { path }),
      ...options,
    }),
  );
  const isSession = fromInput && known(call.input ?? "") === (call.input === undefined ? "" : undefined);
  return concat(...outputs, isSession ? call.scene.unknown("program", SHELL_SESSION) : "");
}

/** An interpreter of another language runs the file. */
export function runForeignFile(call: Call, path: Text): Text {
  const fromInput = isStandardInput(path);
  call.unknownReach();
  for (const code of call.peek(path)) {
    if (!isUncheckedDownload(code))
      call.opaque(fromInput ? `the code that ${call.label} reads from its input` : `the script ${showPath(path)}`);
    call.scene.emit({ kind: "code", code, runner: call.label, form: "stream", ...(fromInput ? {} : { path }) });
    readForeignCode(call, code);
  }
  return call.output();
}

/** A build tool loads the file of this name from its working directory. */
export function loadRecipe(call: Call, name: string): void {
  if (call.scene.mayHaveStored(name)) loadFile(call, name);
}

/** A program loads the file as a plug-in or a package. That matters only if the run put it there. */
export function loadFile(call: Call, path: Text): void {
  for (const code of call.peek(path)) {
    if (originsOf(code).some(({ source, decoded }) => source !== "file" || decoded)) call.code(code, "stream");
  }
}

/** The system runs a program that is named by its path. */
export function runExecutable(call: Call, path: Text): Text | undefined {
  const outputs: Text[] = [];
  for (const { code, file } of codeIn(call, path)) {
    const start = show(code);
    const isText = /[^\s*]/.test(start) && !start.includes("\0");
    if (
      isText &&
      (SHELL_SHEBANG.test(start) || !(start.startsWith("#!") || /\.(?!(ba|z|k)?sh$)\w+$/.test(show(path))))
    ) {
      const errexit = /^#!\S+ -\w*e/.test(start);
      outputs.push(
        call.shell(code, { file, runner: "the shell", form: "stream", parameters: [path, ...call.args], errexit }),
      );
      continue;
    }
    if (isText || SCRIPT_PATH.test(showPlace(call.scene.locate(call.resolve(path)))))
      call.opaque(`the script ${showPath(path)}`);
    call.scene.emit({
      kind: "code",
      code,
      runner: "the system",
      form: "stream",
      program: call.site.depth === 0 ? call.name : undefined,
    });
  }
  return outputs.length === 0 ? undefined : concat(...outputs);
}

const PRELOADS = ["LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "BASH_ENV", "PYTHONSTARTUP", "NODE_OPTIONS", "RUBYOPT"];

/** A file that a variable such as `LD_PRELOAD` names runs inside the program. */
export function loadPreloads(call: Call): void {
  for (const name of PRELOADS) {
    for (const value of call.site.variables.get(name) ?? [call.scene.ownVariable(name)]) {
      const paths = value === undefined ? [] : splitText(value, /[\s:=]+|^-r/);
      for (const path of paths) if (path !== "") loadFile(call, path);
    }
  }
}

import { basename, relative, sep } from "node:path";
import { check, fixManifest } from "../../analyzer/mod.ts";
import { type Diagnostic, isBaselineVariable, loadSource, readScript } from "../../language/mod.ts";
import { LoadError } from "../frame/mod.ts";
import { type Draft, draftCommands, draftWhole } from "./draft.ts";
import { exportsDiffer } from "./exports.ts";
import { isInherited, type Outline, outlineOf } from "./outline.ts";
import { quote } from "./quoting.ts";

export interface Imported {
  readonly source: string;
  /** Why the draft has no `requires` block, if it has none. */
  readonly unbounded: readonly string[];
}

const OTHER_INTERPRETER = /^#!(?!.*\b(?:ba|da|k|a)?sh\b).*/;

function problemsOf(path: string, text: string): Diagnostic[] {
  const problem = (message: string, start: number, help: string): Diagnostic => {
    const at = Math.min(start, text.trimEnd().length);
    return { severity: "error", code: "syntax", message, span: { file: { path, text }, start: at, end: at }, help };
  };
  if (OTHER_INTERPRETER.test(text))
    return [problem("this is not a bash or sh script", 0, "only those can be imported")];
  return readScript(text).errors.map(({ message, start }) =>
    problem(message, start, "`bash -n SCRIPT` checks a script's syntax"),
  );
}

function hasErrors(source: string): boolean {
  return check(loadSource(source)).some(({ severity }) => severity === "error");
}

/** A script has no preflight: it may do without a variable, or build a program before it starts it. */
function lenient(source: string): string {
  return source.replace(/^requires\n(?: .*\n)*/m, (block) => block.replaceAll(/^ +(?:env|bin) ".*"$/gm, "$& optional"));
}

/** A manifest that misses something would stop the draft from working, so it is all or nothing. */
function withManifest(outline: Outline, header: string, { paragraphs, mayInherit }: Draft): Imported {
  const joined = (...parts: string[]): string => `${parts.join("\n\n")}\n`;
  const source = joined(header, ...paragraphs);
  if (!isInherited(outline, "PATH"))
    return { source, unbounded: ["the script changes PATH, and a `bin` entry admits only what the first PATH finds"] };
  // The analysis takes a variable that only a `shell` op reads for the shell's own affair.
  const inherited = [...outline.mentions.keys()].filter(
    (name) => (isInherited(outline, name) || mayInherit.includes(name)) && !isBaselineVariable(name, false),
  );
  const known = ["requires", ...inherited.sort().map((name) => `    env "${name}"`), "end"].join("\n");
  const fix = fixManifest(lenient(joined(header, known, ...paragraphs)), (text) => loadSource(text));
  const unbounded = [...new Set(fix.left.map(({ text }) => text))];
  if (unbounded.length === 0 && !hasErrors(fix.source)) return { source: lenient(fix.source), unbounded };
  return {
    source,
    unbounded: unbounded.length > 0 ? unbounded : ["the script does something that no manifest permits"],
  };
}

/**
 * Drafts a `.perch` file, to lie in `directory`, from the text of a shell script. Throws a `LoadError` if that does not
 * parse.
 */
export function importScript(path: string, text: string, directory: string): Imported {
  const problems = problemsOf(path, text);
  if (problems.length > 0) throw new LoadError(problems);
  const script = readScript(text);
  const [name, fromDraft] = [basename(path), relative(directory, path).replaceAll(sep, "/")];
  const outline = outlineOf(script, fromDraft);
  const header = `name ${quote([name.replace(/\.\w+$/, "")])}\nabout ${quote([`Drafted from ${name}`])}`;
  const imported = exportsDiffer(outline) ? undefined : withManifest(outline, header, draftCommands(script, fromDraft));
  // Whatever the translation made of the script, one `shell` op always means the same as it.
  return imported && !hasErrors(imported.source)
    ? imported
    : withManifest(outline, header, draftWhole(script, fromDraft));
}

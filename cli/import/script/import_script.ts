import { basename, relative, sep } from "node:path";
import { fixManifest } from "../../../analyzer/mod.ts";
import { type Diagnostic, isBaselineVariable, loadSource, readScript, type Script } from "../../../language/mod.ts";
import { LoadError } from "../../frame/mod.ts";
import { errorsIn, type Imported, isTooLong, joinParagraphs, lenient, TOO_LONG } from "../imported.ts";
import { type Draft, draftCommands, draftWhole } from "./draft.ts";
import { exportsDiffer } from "./exports.ts";
import { isInherited, type Outline, outlineOf } from "./outline.ts";
import { quote } from "../quoting.ts";

type Bounded = Pick<Imported, "source" | "unbounded">;

const OTHER_INTERPRETER = /^#!(?!.*\b(?:ba|da|k|a)?sh\b).*/;

function problemsOf(path: string, { source: text, errors }: Script): Diagnostic[] {
  const problem = (message: string, start: number, help: string): Diagnostic => {
    const at = Math.min(start, text.trimEnd().length);
    return { severity: "error", code: "syntax", message, span: { file: { path, text }, start: at, end: at }, help };
  };
  if (OTHER_INTERPRETER.test(text))
    return [problem("this is not a bash or sh script", 0, "only those can be imported")];
  return errors.map(({ message, start }) => problem(message, start, "`bash -n SCRIPT` checks a script's syntax"));
}

const hasErrors = (source: string): boolean => errorsIn(source).length > 0;

/** A manifest that misses something would stop the draft from working, so it is all or nothing. */
function withManifest(outline: Outline, header: string, { paragraphs, mayInherit }: Draft): Bounded {
  const joined = (...parts: string[]): string => joinParagraphs(parts);
  const source = joined(header, ...paragraphs);
  if (isTooLong(source)) return { source, unbounded: [TOO_LONG] };
  if (!isInherited(outline, "PATH"))
    return { source, unbounded: ["the script changes PATH, and a `bin` entry admits only what the first PATH finds"] };
  // The analysis takes a variable that only a `shell` op reads for the shell's own affair.
  const inherited = outline.mentions.names.filter(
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

/** Nothing, where functions call each other so much that a draft would repeat them without end. */
function commandsOf(script: Script, path: string): Draft | undefined {
  try {
    return draftCommands(script, path);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/**
 * Drafts a `.perch` file, to lie in `directory`, from the text of a shell script. Throws a `LoadError` if that does not
 * parse.
 */
export function importScript(path: string, text: string, directory: string): Imported {
  const script = readScript(text);
  const problems = problemsOf(path, { ...script, source: text });
  if (problems.length > 0) throw new LoadError(problems);
  const [name, fromDraft] = [basename(path), relative(directory, path).replaceAll(sep, "/")];
  const outline = outlineOf(script, fromDraft);
  const header = `name ${quote([name.replace(/\.\w+$/, "")])}\nabout ${quote([`Drafted from ${name}`])}`;
  const commands = exportsDiffer(outline) ? undefined : commandsOf(script, fromDraft);
  const imported = commands && withManifest(outline, header, commands);
  // Whatever the translation made of the script, one `shell` op always means the same as it.
  const draft =
    imported && !hasErrors(imported.source) ? imported : withManifest(outline, header, draftWhole(script, fromDraft));
  return { ...draft, untranslated: [], notes: [], example: "main" };
}

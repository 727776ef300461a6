// From a task file to a draft that passes `--check`.
import { fixManifest } from "../../../analyzer/mod.ts";
import { loadSource, PerchError } from "../../../language/mod.ts";
import type { Task, TaskFile } from "../model/task.ts";
import { environment, FACTS, text } from "../model/value.ts";
import { errorsIn, type Imported, isTooLong, joinParagraphs, lenient, TOO_LONG } from "../imported.ts";
import { type Caution, type Draft, Drafter } from "./draft.ts";

/** Each round takes the commands with errors one step back, and a step can bring an error to light in a caller. */
const MOST_ROUNDS = 8;

const textsOf = ({ paragraphs }: Draft): string[] => paragraphs.map((paragraph) => paragraph.text);

function tasksAt({ paragraphs }: Draft): (offset: number) => Task | undefined {
  let end = 0;
  const ends = paragraphs.map((paragraph) => (end += paragraph.text.length + 2));
  return (offset) => paragraphs[ends.findIndex((limit) => offset < limit)]?.task;
}

/** A command with an error gets `exec` before each program, then `shell` ops, and at last only fails. */
function checkedDraft(file: TaskFile): Draft {
  const drafter = new Drafter(file);
  const cautions = new Map<Task, Caution>();
  for (let round = 1; ; round++) {
    const draft = drafter.write(cautions);
    const errors = errorsIn(joinParagraphs(textsOf(draft)));
    const [first] = errors;
    if (!first) return draft;
    const taskAt = tasksAt(draft);
    const faulty = new Map(errors.toReversed().map((error) => [taskAt(error.span.start), error]));
    faulty.delete(undefined);
    if (faulty.size === 0 || round === MOST_ROUNDS)
      throw new PerchError("bad_value", `the file cannot be imported, as its draft would be faulty: ${first.message}`);
    for (const [task, { code, message }] of faulty) {
      if (!task) continue;
      const caution = cautions.get(task);
      if (caution === undefined && (code === "unknown-op" || code === "syntax")) cautions.set(task, "exec");
      else cautions.set(task, caution === undefined || caution === "exec" ? "shell" : { failure: message });
    }
  }
}

/** A runner hands its whole environment to programs, so the manifest does too. */
function withManifest(draft: Draft, folder: string | undefined): { source: string } | { reasons: string[] } {
  if (isTooLong(joinParagraphs(textsOf(draft)))) return { reasons: [TOO_LONG] };
  const opening = ["requires", ...(folder === undefined ? [] : [`    path "./${folder}"`]), '    env "*"', "end"];
  const fix = fixManifest(joinParagraphs([opening.join("\n"), ...textsOf(draft)]), (source) => loadSource(source));
  const source = lenient(fix.source);
  const reasons =
    fix.left.length > 0 ? fix.left.map((note) => note.text) : errorsIn(source).map(({ message }) => message);
  return reasons.length === 0 ? { source } : { reasons: [...new Set(reasons)] };
}

/** Where no manifest can put the folder first on the PATH, a binding does. */
function withFolderOnPath(file: TaskFile, folder: string): TaskFile {
  const path = text(FACTS.scriptDir, `/${folder}`, FACTS.pathListSep, environment("PATH"));
  return { ...file, exports: [...file.exports, ["PATH", path]] };
}

export function writeDraft(file: TaskFile): Imported {
  let draft = checkedDraft(file);
  const manifest = file.exports.some(([name]) => name === "PATH")
    ? { reasons: ["the file changes PATH, and a `bin` entry admits only what the first PATH finds"] }
    : withManifest(draft, file.programFolder);
  if ("reasons" in manifest && file.programFolder !== undefined)
    draft = checkedDraft(withFolderOnPath(file, file.programFolder));
  const { nameOf, untranslated, dependent } = draft;
  const renamed = file.tasks.filter(
    (task) => !task.isPrivate && ![task.name, `${task.name}_task`].includes(nameOf(task)),
  );
  return {
    source: "source" in manifest ? manifest.source : joinParagraphs(textsOf(draft)),
    unbounded: "reasons" in manifest ? manifest.reasons : [],
    untranslated: [...untranslated].map(([task, reason]) => `${nameOf(task)}: ${reason}`),
    notes: [
      ...file.notes,
      ...renamed.map((task) => `${task.name} is now ${nameOf(task)}`),
      ...[...dependent].map(
        (task) => `${nameOf(task)} still starts ${file.runners[0]}, which also gets the draft's capitalised variables`,
      ),
    ],
    example: "--list",
  };
}

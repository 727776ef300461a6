// The tasks of a Taskfile.
import type { Project } from "../model/source.ts";
import { callWith, opStep, type Steps, type TaskFile } from "../model/task.ts";
import { literal, type Value } from "../model/value.ts";
import { all } from "../quoting.ts";
import { readDocuments, textsOf } from "./document.ts";
import { Outline } from "./outline.ts";
import { declareParameters, TaskReader } from "./task.ts";
import { render } from "./template.ts";
import { FileVariables } from "./variables.ts";

function ownCall(line: readonly Value[], outline: Outline): Steps | undefined {
  const [program, ...words] = all(line.map(literal)) ?? [];
  if (program !== "task" || words.length === 0) return undefined;
  if (words.some((word) => /^(?:-[la]|--list(?:-all)?)$/.test(word))) return [opStep("list_commands")];
  return all(words.map((word) => outline.find(word)))?.map(({ task }) => callWith(task));
}

export function readTaskfile(project: Project): TaskFile {
  const notes: string[] = [];
  const documents = readDocuments(project, notes);
  const outline = new Outline(documents);
  const variables = new FileVariables(documents);
  for (const entry of outline.entries) declareParameters(entry, variables);
  const surroundings = { outline, variables, notes, repeated: outline.repeated() };
  for (const entry of outline.entries) new TaskReader(entry, surroundings).read();
  const environmentFiles = documents
    .slice(0, 1)
    .flatMap((root) => textsOf(root.fields.get("dotenv")).map((path) => render(path, variables.lookUpIn(root))))
    .map((path) => ({ path, isOptional: true }))
    // In Task the first file wins, and in perch the last.
    .reverse();
  return {
    tasks: outline.entries.map(({ task }) => task),
    variables: variables.all,
    exports: variables.exports,
    environmentFiles,
    checks: [],
    defaultTask: outline.find("default")?.task,
    shell: { errexit: true },
    notes,
    runners: ["task"],
    ownCall: (words) => ownCall(words, outline),
  };
}

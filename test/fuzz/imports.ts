// Mutants of the files that `--import` reads. They are imported, and never run.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { check } from "../../analyzer/mod.ts";
import { LoadError } from "../../cli/frame/mod.ts";
import { importTasks } from "../../cli/import/import_tasks.ts";
import { readJustfile } from "../../cli/import/just/mod.ts";
import { readMakefile } from "../../cli/import/make/mod.ts";
import { readPackage } from "../../cli/import/npm/mod.ts";
import { importScript } from "../../cli/import/script/import_script.ts";
import { readTaskfile } from "../../cli/import/taskfile/mod.ts";
import { loadSource, PerchError } from "../../language/mod.ts";
import type { Examined } from "./examine.ts";
import { mutateCharacters, type Random } from "./mutate.ts";
import { mutantScript } from "./script_files.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const SAMPLES = [
  { path: "just/justfile", read: readJustfile },
  { path: "task/Taskfile.yml", read: readTaskfile },
  { path: "make/Makefile", read: readMakefile },
  { path: "npm/package.json", read: readPackage },
];

const WORDS =
  `end do if shell print export true cd needs test os env default proxy_args set_up __proto__ constructor é 1 - -- % * | : $@ $$ $( ) {{ }} \${x} \\ #`.split(
    " ",
  );

/** Whole paragraphs are dropped, so that most mutants still parse and their drafts are quick to check. */
function mutant(source: string, random: Random): string {
  let text = source
    .split("\n\n")
    .filter((paragraph, at) => at === 0 || /^(?:tasks|vars):|:=/.test(paragraph) || random.below(3) === 0)
    .join("\n\n");
  for (let rounds = 1 + random.below(4); rounds > 0; rounds--) {
    const words = [...text.matchAll(/[\w.-]+|$/g)];
    const { index, 0: old } = random.pick(words);
    const other = random.below(2) === 0 ? random.pick(WORDS) : random.pick(words)[0];
    const kind = random.below(5);
    if (kind === 0) text = mutateCharacters(text, random);
    else if (kind === 1 && old !== "") text = text.split(old).join(other);
    else text = text.slice(0, index) + other + text.slice(index + old.length);
  }
  return text.replaceAll("\0", "").replaceAll("\r\n", "\n");
}

/** An import either refuses its input with a message, or gives a draft in which `--check` finds no error. */
function examine(draft: () => { source: string }): Examined {
  let source: string;
  try {
    ({ source } = draft());
  } catch (error) {
    const isRefusal = error instanceof LoadError || (error instanceof PerchError && /no tasks/.test(error.message));
    if (isRefusal) return { loaded: false, safe: false };
    throw error;
  }
  const errors = check(loadSource(source)).filter(({ severity }) => severity === "error");
  assert.deepEqual(
    errors.map(({ message }) => message),
    [],
  );
  return { loaded: true, safe: false };
}

export function importTrial(random: Random, index: number) {
  const sample = SAMPLES[index % (SAMPLES.length + 1)];
  if (!sample) {
    const input = mutantScript(random).replaceAll("\0", "");
    return { input, examine: () => examine(() => importScript("/project/job.sh", input, "/project")) };
  }
  const input = mutant(readFileSync(join(ROOT, "test/import/samples", sample.path), "utf8"), random);
  const project = {
    main: { path: sample.path.replace(/.*\//, ""), text: input },
    read: () => undefined,
    exists: () => false,
  };
  return { input, examine: () => examine(() => importTasks(project, sample.read)) };
}

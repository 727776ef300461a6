// The project's own files, as the fuzzer's starting points. They are only ever analysed, never run.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadCases } from "../acceptance/case_file.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export interface Sample {
  /** The file to mutate and load. */
  readonly path: string;
  /** It and what it can import, by absolute path. */
  readonly files: Readonly<Record<string, string>>;
}

function readFolder(folder: string, extension: string): string[] {
  const names = readdirSync(join(ROOT, folder)).filter((name) => name.endsWith(extension));
  return names.sort().map((name) => readFileSync(join(ROOT, folder, name), "utf8"));
}

export function readCorpus(): Sample[] {
  const documented = readFolder("docs", ".md").flatMap((page) =>
    [...page.matchAll(/^```perch.*\n([^]*?)^```/gm)].map(([, text]) => text),
  );
  const alone = [...readFolder(".", ".perch"), ...readFolder("examples", ".perch"), ...documented];
  const cases = loadCases(join(ROOT, "test/acceptance/cases")).flatMap((each) => {
    const files = Object.fromEntries(
      [...each.files].filter(([name]) => name.endsWith(".perch")).map(([name, text]) => [`/project/${name}`, text]),
    );
    return Object.keys(files).map((path) => ({ path, files }));
  });
  return [
    ...alone.map((text) => ({ path: "/project/commands.perch", files: { "/project/commands.perch": text } })),
    ...cases,
  ];
}

/** The text of every `shell` op in these files. */
export function scriptsIn(texts: readonly string[]): string[] {
  const scripts = texts.flatMap((text) =>
    [...text.matchAll(/shell\w* (["'`])(.+)\1$/gm)].map((found) => found[2].replaceAll('\\"', '"')),
  );
  return [...new Set(scripts)];
}

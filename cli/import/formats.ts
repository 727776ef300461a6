// The kinds of task file that can be imported, by the names that they go by.
import type { Project } from "./model/source.ts";
import type { TaskFile } from "./model/task.ts";

interface Format {
  readonly name: RegExp;
  /** Each reader is loaded only when it is needed, and the YAML library with its own. */
  load(): Promise<(project: Project) => TaskFile>;
}

const FORMATS: readonly Format[] = [
  { name: /^(?!.*\.sh$).*justfile|\.just$/i, load: async () => (await import("./just/mod.ts")).readJustfile },
  { name: /\.ya?ml$/i, load: async () => (await import("./taskfile/mod.ts")).readTaskfile },
  { name: /^(?!.*\.sh$).*makefile|\.(?:mk|make?)$/i, load: async () => (await import("./make/mod.ts")).readMakefile },
  { name: /\.json$/i, load: async () => (await import("./npm/mod.ts")).readPackage },
];

/** Nothing, for a file that is taken for a shell script. */
export function formatOf(fileName: string): Format | undefined {
  return FORMATS.find(({ name }) => name.test(fileName));
}

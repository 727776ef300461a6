// Where the folders that a file names lie on this machine.
import { dirname, relative, resolve } from "node:path";
import { fileScope, type Folder, type PathRequirement, type SourceFile } from "../language/mod.ts";
import { realPath } from "./real_path.ts";
import type { Run } from "./scope.ts";

/** A built program holds its files, so the project that they describe is the one where it is started. */
export function directoryInProject({ program, options, startDirectory }: Run, file: SourceFile): string {
  const directory = dirname(file.path);
  return realPath(startDirectory, options.embedded ? relative(dirname(program.root.path), directory) : directory);
}

export function folderPath(run: Run, { file, path }: Folder): string {
  return realPath(directoryInProject(run, file), path);
}

/** The directory of the file's sub-project, or else the one that the run started in. */
export function startDirectoryOf(run: Run, file: SourceFile): string {
  const { project } = fileScope(run.program, file);
  return project ? folderPath(run, project) : run.startDirectory;
}

/** What `path` entries put on the PATH. Like a `bin` entry's path, it never depends on where perch is started. */
export function searchFolders(run: Run, entries: readonly PathRequirement[]): string[] {
  return entries.map(({ span, path }) => {
    const base = fileScope(run.program, span.file).project ?? { file: span.file, path: "." };
    return realPath(run.startDirectory, resolve(run.startDirectory, dirname(base.file.path), base.path, path));
  });
}

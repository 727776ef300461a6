import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { SourceFile } from "../../language/mod.ts";

const roots = new Map<string, string | undefined>();

function repositoryOf(directory: string): string | undefined {
  if (!roots.has(directory)) {
    const above = (): string | undefined =>
      dirname(directory) === directory ? undefined : repositoryOf(dirname(directory));
    roots.set(directory, existsSync(join(directory, ".git")) ? directory : above());
  }
  return roots.get(directory);
}

/**
 * A path as code-review tools need it: with forward slashes, from the root of the repository that perch runs in, else
 * of the one that holds the file, else from the working directory.
 */
export function repositoryPath({ path }: SourceFile): string {
  if (path === "-") return path;
  const root = repositoryOf(process.cwd()) ?? repositoryOf(dirname(path)) ?? process.cwd();
  return relative(root, path).replaceAll(sep, "/");
}

// The PATH lookup, with the working directory and the platform as parameters: a run has its own of both.
import { accessSync, constants, lstatSync, statSync } from "node:fs";
import { posix, win32 } from "node:path";
import { realPath } from "../real_path.ts";
import type { Run } from "../scope.ts";
import { startVariable, withFolders } from "../variables.ts";

export interface Search {
  readonly path: string;
  readonly cwd: string;
  readonly windows: boolean;
  /** PATHEXT. */
  readonly extensions?: string;
}

/** `winget` and Store programs are aliases, which Windows starts and yet refuses to follow. */
function isAlias(file: string): boolean {
  try {
    return !lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}

export function isExecutable(file: string, windows: boolean): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return windows && isAlias(file);
  }
}

/** Every absolute path at which the program is looked for, in order. */
export function programCandidates(
  name: string,
  { path, cwd, windows, extensions = ".COM;.EXE;.BAT;.CMD" }: Search,
): string[] {
  if (name === "") return [];
  if (windows) {
    const known = extensions.toLowerCase().split(";");
    const endings = known.includes(win32.extname(name).toLowerCase()) ? [""] : known;
    const directories = /[\\/]/.test(name) ? [""] : path.split(";").filter((entry) => entry !== "");
    return directories.flatMap((entry) =>
      endings.map((ending) => win32.resolve(cwd, entry.replaceAll('"', ""), name + ending)),
    );
  }
  const files = name.includes("/")
    ? [name]
    : path === ""
      ? []
      : path.split(":").map((entry) => `${entry || "."}/${name}`);
  return files.map((file) => (file.includes("..") ? realPath(cwd, file, { onLink: true }) : posix.resolve(cwd, file)));
}

/** The absolute path of an executable. A name with a separator is looked for from `cwd` only. */
export function findOnPath(name: string, search: Search): string | undefined {
  return programCandidates(name, search).find((file) => isExecutable(file, search.windows));
}

/** A program as the PATH that perch started with finds it, with these folders put first. */
export function findAtStart(run: Run, name: string, folders: readonly string[] = []): string | undefined {
  const [path, extensions] = [withFolders(folders, startVariable(run, "PATH")), startVariable(run, "PATHEXT")];
  return findOnPath(name, { path, extensions, cwd: run.startDirectory, windows: run.machine.windows });
}

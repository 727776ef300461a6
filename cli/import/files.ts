// Reading what is imported.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { PerchError } from "../../language/mod.ts";
import { UsageError } from "../frame/mod.ts";
import type { Project } from "./model/source.ts";

/** For a file with all that it includes. */
const MOST_BYTES = 1024 * 1024;
/** So that files which include each other many times reach the limit too. */
const LEAST_BYTES = 1024;

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export function openProject(path: string): Project {
  if (!isFile(path))
    throw new UsageError(`${path} is not a file`, "name a task file or a shell script", "file_not_found");
  let spent = 0;
  const readText = (file: string): string => {
    if ((spent += Math.max(LEAST_BYTES, statSync(file).size)) > MOST_BYTES)
      throw new PerchError(
        "bad_value",
        `${path} is over the limit of 1 MiB for an imported file and all that it includes`,
      );
    const bytes = readFileSync(file);
    if (!isUtf8(bytes) || bytes.includes(0)) throw new PerchError("bad_value", `${file} is not UTF-8 text`);
    return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
  };
  const place = (file: string): string => resolve(dirname(path), file);
  return {
    main: { path: basename(path), text: readText(path) },
    read: (file) => (isFile(place(file)) ? { path: file, text: readText(place(file)) } : undefined),
    exists: (file) => existsSync(place(file)),
  };
}

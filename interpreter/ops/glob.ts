// `glob` walks one name of the pattern at a time, so it lists no directory that could not hold a match.
import { type Dirent, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { type ArgumentsOf, byCodePoint, ops, reads, show, splitGlob } from "../../language/mod.ts";
import { errorCode } from "../errors.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import { createPacer, statOf } from "./disk/mod.ts";
import { nameRegex } from "./glob_name.ts";

const WILDCARD = /[*?[]/;

/** The matches, from the path that the user will see to the path on disk. */
type Found = Map<string, string>;

function list(context: OpContext, directory: string): Dirent[] {
  if (!statOf(directory)?.isDirectory()) return [];
  context.permit(reads(directory));
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch (error) {
    // As in a shell, a directory that cannot be listed has no matches.
    if (errorCode(error) === "EACCES") return [];
    throw error;
  }
}

/** `**`: the directories and all beneath them. At the end of a pattern it gives the files too. */
async function descend(context: OpContext, from: Found, withFiles: boolean): Promise<Found> {
  const pace = createPacer(context.signal);
  const directories: Found = new Map([...from].filter(([, path]) => statOf(path)?.isDirectory()));
  const files: Found = new Map();
  // A Map's loop also visits what is added on the way.
  for (const [shown, path] of directories) {
    await pace();
    for (const entry of list(context, path)) {
      (entry.isDirectory() ? directories : files).set(join(shown, entry.name), join(path, entry.name));
    }
  }
  return withFiles ? new Map([...directories, ...files]) : directories;
}

async function step(context: OpContext, from: Found, segment: string): Promise<Found> {
  const pace = createPacer(context.signal);
  const found: Found = new Map();
  const wanted = WILDCARD.test(segment) ? nameRegex(segment) : undefined;
  for (const [shown, path] of from) {
    await pace();
    if (!statOf(path)?.isDirectory()) continue;
    const directory = context.resolve(path);
    const names = wanted
      ? list(context, directory).flatMap(({ name }) => (wanted.test(name) ? [name] : []))
      : [segment];
    // Any other name lies in the directory, so what permits reading the one permits the other.
    context.permit(reads(segment === ".." ? dirname(directory) : directory));
    for (const name of names) found.set(join(shown, name), join(directory, name));
  }
  return found;
}

function isMatch(path: string, onlyDirectories: boolean): boolean {
  return onlyDirectories ? statOf(path)?.isDirectory() === true : statOf(path, { onLink: true }) !== undefined;
}

async function glob({ pattern }: ArgumentsOf<typeof ops.glob>, context: OpContext): Promise<string[]> {
  if (pattern === "") return [];
  const { base, rest } = splitGlob(pattern, context.host.pathStyle());
  const segments = rest.map(show).filter((segment) => segment !== "");
  let found: Found = new Map([[show(base), context.resolve(show(base))]]);
  for (const [index, segment] of segments.entries()) {
    found = await (segment === "**"
      ? descend(context, found, index === segments.length - 1)
      : step(context, found, segment));
  }
  if (segments[0] === "**") found.delete(".");
  const matches = [...found].filter(([, path]) => isMatch(path, pattern.endsWith("/")));
  return matches.map(([shown]) => shown).sort(byCodePoint);
}

export const GLOB_HANDLERS: readonly Implementation[] = [implement(ops.glob, glob)];

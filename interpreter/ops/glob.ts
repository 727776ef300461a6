// `glob` walks one name of the pattern at a time, so it lists no directory that could not hold a match.
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import picomatch from "picomatch";
import { type ArgumentsOf, byCodePoint, onLink, ops, reads, show, splitGlob } from "../../language/mod.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import { codeOf, createPacer, statOf } from "./disk/mod.ts";

const WILDCARD = /[*?[]/;

/** Matches by path as the user will see it, each with the path on disk. */
type Found = Map<string, string>;

function nameMatcher(segment: string): (name: string) => boolean {
  // Only `*`, `?` and classes are special here, while picomatch would also read groups and alternatives.
  const plain = segment.replace(/\\.|\[[^\]]+\]|[(){}|+@!"^$]/g, (token) => (token.length > 1 ? token : `\\${token}`));
  return picomatch(plain, { dot: true, posix: true, nonegate: true, noextglob: true, nobrace: true, windows: false });
}

function list(context: OpContext, directory: string): Dirent[] {
  if (!statOf(directory)?.isDirectory()) return [];
  context.permit(reads(directory));
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch (error) {
    // As in a shell, a directory that cannot be listed has no matches.
    if (codeOf(error) === "EACCES") return [];
    throw error;
  }
}

async function step(context: OpContext, from: Found, segment: string, isLast: boolean): Promise<Found> {
  const pace = createPacer(context.signal);
  if (segment === "**") {
    const [directories, files] = [
      new Map([...from].filter(([, path]) => statOf(path)?.isDirectory())),
      new Map<string, string>(),
    ];
    // A Map's loop also visits what is added on the way.
    for (const [shown, path] of directories) {
      await pace();
      for (const entry of list(context, path)) {
        (entry.isDirectory() ? directories : files).set(join(shown, entry.name), join(path, entry.name));
      }
    }
    return isLast ? new Map([...directories, ...files]) : directories;
  }
  const found: Found = new Map();
  const matches = WILDCARD.test(segment) ? nameMatcher(segment) : undefined;
  for (const [shown, path] of from) {
    await pace();
    if (!statOf(path)?.isDirectory()) continue;
    const directory = context.resolve(path);
    const names = matches ? list(context, directory).map(({ name }) => name) : [segment];
    for (const name of matches ? names.filter((one) => matches(one)) : names) {
      context.permit(onLink(reads(join(directory, name))));
      found.set(join(shown, name), join(directory, name));
    }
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
    found = await step(context, found, segment, index === segments.length - 1);
  }
  if (segments[0] === "**") found.delete(".");
  const matches = [...found].filter(([, path]) => isMatch(path, pattern.endsWith("/")));
  return matches.map(([shown]) => shown).sort(byCodePoint);
}

export const GLOB_HANDLERS: readonly Implementation[] = [implement(ops.glob, glob)];

// The patterns of `sources` and `generates`: `*`, `**`, `?`, `[a-z]`, `{a,b}`, and `!` in front to leave files out.
import picomatch from "picomatch";
import { PerchError } from "../error.ts";
import type { PathStyle } from "../host.ts";
import { splitGlob } from "../ops/mod.ts";
import { known, prefixOf, type Text } from "../text.ts";

export interface FilePattern {
  readonly excludes: boolean;
  /** The part before the first name with a wildcard. All that matches is this, or lies beneath it. */
  readonly base: string;
  /** What must follow the base, in picomatch's notation. It is empty if the pattern names one file or directory. */
  readonly glob: string;
}

const WILDCARD = /[*?[{]/;

function problemOf(path: string, rest: readonly string[]): string | undefined {
  if (path === "") return "it is empty";
  if (path.includes("\0")) return "it holds a NUL character";
  if (rest.some((name) => /(^|[{,])\.\.($|[,}])/.test(name))) return "`..` cannot follow a wildcard";
  if (rest.some((name) => /\[[^\]]*$/.test(name))) return "a `[` is never closed";
  if (/^\{(.*,)?\//.test(rest.join("/")) && !path.includes("/{")) return "an absolute path cannot stand in braces";
  return path.split("{").length > path.split("}").length ? "a `{` is never closed" : undefined;
}

/** Throws `bad_value` for a pattern that could only match by accident. */
export function parseFilePattern(text: string, style: PathStyle): FilePattern {
  const excludes = text.startsWith("!");
  const written = text.slice(excludes ? 1 : 0);
  const path = style === "windows" ? written.replaceAll("\\", "/") : written;
  const names = path.split("/");
  const first = names.findIndex((name) => WILDCARD.test(name));
  const rest = first < 0 ? [] : names.slice(first).filter((name) => name !== "" && name !== ".");
  const problem = problemOf(path, rest);
  if (problem !== undefined) {
    const help = 'write it like "src/**/*.{c,h}"; a wildcard in brackets, as in [[], stands for itself';
    throw new PerchError("bad_value", `${JSON.stringify(text)} is not a pattern of files: ${problem}`, { help });
  }
  const base = first < 0 ? path : first === 0 ? "." : `${names.slice(0, first).join("/")}/`;
  // Parentheses are common in the names of folders, and would be taken for groups.
  return { excludes, base, glob: rest.join("/").replaceAll(/[()|\\]/g, "\\$&") };
}

/** The file or tree that is read for a pattern, which may be partly unknown. One that leaves files out reads nothing. */
export function patternRoot(pattern: Text, style: PathStyle): Text | undefined {
  const whole = known(pattern);
  if (whole === undefined) return prefixOf(pattern).startsWith("!") ? undefined : splitGlob(pattern, style).base;
  const { excludes, base } = parseFilePattern(whole, style);
  return excludes ? undefined : base.replace(/(?<=[^:/])\/+$/, "");
}

/** A pattern that ends in a name stands also for all that lies in a directory of that name. */
export function withContents(glob: string): string[] {
  return glob === "" ? ["**"] : glob.endsWith("*") ? [glob] : [glob, `${glob}/**`];
}

/** Tests paths that are relative to the pattern's base and use `/`. The base itself is the empty path. */
export function matcherOf({ glob }: Pick<FilePattern, "glob">): (path: string) => boolean {
  if (glob === "") return () => true;
  const isMatch = picomatch(withContents(glob), { dot: true, posix: true, windows: false });
  return (path) => isMatch(path);
}

// The paths that a bare word with stars stands for. Each directory passes the gate before it is listed.
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import {
  betweenStars,
  byCodePoint,
  type Effect,
  guardPattern,
  ops,
  reads,
  slotsOf,
  type Word,
} from "../../language/mod.ts";
import { errorCode } from "../errors.ts";
import { permit } from "../gate/mod.ts";
import { yieldIfDue } from "../interrupts.ts";
import { statOf } from "../ops/disk/mod.ts";
import { nameRegex } from "../ops/glob_name.ts";
import { realPath } from "../real_path.ts";
import type { Scope } from "../scope.ts";
import { wordText, wordValue } from "./words.ts";

/** One name of a pattern, as the texts around its stars, and the separator after it. */
interface Segment {
  readonly texts: string[];
  separator: string;
}

/** It pauses before each directory, so that a long search can be interrupted. */
type Search = Generator<void, string[]>;

/** A program would take such a name for an option, a command or a file of options, and an op for the home directory. */
const MISREAD_NAME = /^(?:[-+@]|(?:~|\$HOME|%USERPROFILE%)(?:[\\/]|$))/;

function segmentsOf(texts: readonly string[], windows: boolean): Segment[] {
  let last: Segment = { texts: [], separator: "" };
  const segments = [last];
  for (const text of texts) {
    for (const [index, part] of text.split(windows ? /([\\/]+)/ : /(\/+)/).entries()) {
      if (index % 2 === 0) last.texts.push(part);
      else {
        last.separator = part;
        segments.push((last = { texts: [], separator: "" }));
      }
    }
  }
  return segments;
}

function list(scope: Scope, directory: string): Dirent[] {
  const real = realPath(scope.state.cwd, directory || ".");
  if (!statOf(real)?.isDirectory()) return [];
  permit(scope, [reads(real)]);
  try {
    return readdirSync(real, { withFileTypes: true });
  } catch (error) {
    // As in a shell, a directory that cannot be listed has no matches.
    if (errorCode(error) === "EACCES") return [];
    throw error;
  }
}

/** `**`: the directories and those beneath them or, at the end of a pattern, all that is beneath. It follows no link. */
function* descend(scope: Scope, from: readonly string[], { separator }: Segment): Search {
  const [directories, entries] = [new Set(from), new Set<string>()];
  for (const directory of directories) {
    yield;
    for (const entry of list(scope, directory).filter(({ name }) => !name.startsWith("."))) {
      if (entry.isDirectory()) directories.add(directory + entry.name + (separator || "/"));
      entries.add(directory + entry.name);
    }
  }
  return [...(separator === "" ? entries : directories)];
}

function* matchNames(scope: Scope, from: readonly string[], { texts, separator }: Segment): Search {
  const wanted = nameRegex(texts.map((text) => text.replaceAll(/[\\*?[]/g, "\\$&")).join("*"));
  const takesDotFiles = texts[0]?.startsWith(".") === true;
  const found: string[] = [];
  for (const directory of from) {
    yield;
    for (const { name } of list(scope, directory))
      if ((takesDotFiles || !name.startsWith(".")) && wanted.test(name)) found.push(directory + name + separator);
  }
  return found;
}

function isThere(scope: Scope, path: string): boolean {
  const parent = realPath(scope.state.cwd, path.replace(/[^\\/]*$/, "") || ".");
  if (path === "" || !statOf(parent)?.isDirectory()) return false;
  permit(scope, [reads(parent)]);
  return statOf(join(parent, /[^\\/]*$/.exec(path)?.[0] ?? ""), { onLink: true }) !== undefined;
}

/** What expanding the word reads before anything else. */
export function patternEffects(word: Word, scope: Scope): readonly Effect[] {
  return betweenStars(word) ? ops.glob.effects([wordText(word, scope)], scope.host) : [];
}

function* search(word: Word, scope: Scope): Search {
  const texts = betweenStars(word)?.map((part) => wordText(part, scope));
  if (!texts) return slotsOf(wordValue(word, scope)).slice();
  guardPattern(word, scope.host.pathStyle(), (part) => wordText({ kind: "placeholder", ...part }, scope) === "");
  permit(scope, patternEffects(word, scope));
  const segments = segmentsOf(texts, scope.run.machine.windows);
  let found = [""];
  for (const segment of segments) {
    const [first, ...rest] = segment.texts;
    if (rest.length === 0) found = found.map((path) => path + first + segment.separator);
    else
      found = yield* (segment.texts.join("*") === "**" && rest.length === 2 ? descend : matchNames)(
        scope,
        found,
        segment,
      );
  }
  if (segments.at(-1)?.texts.length === 1) found = found.filter((path) => isThere(scope, path));
  if (found.length === 0) return [texts.join("*")];
  return found.sort(byCodePoint).map((path) => (MISREAD_NAME.test(path) ? `./${path}` : path));
}

/** The argv slots or the paths that a word fills. */
export async function expandWord(word: Word, scope: Scope): Promise<string[]> {
  const steps = search(word, scope);
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await yieldIfDue(scope.run);
    scope.signal.throwIfAborted();
  }
}

/** As `expandWord`, for a description, which cannot wait. */
export function expandWordNow(word: Word, scope: Scope): string[] {
  const steps = search(word, scope);
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

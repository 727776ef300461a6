// The one guard of every op that removes something. A run and an analysis both go through it.
import { PerchError } from "../error.ts";
import type { PathStyle } from "../host.ts";
import type { OpCall, Placeholder, Program, Word } from "../ir.ts";
import { quoteValue } from "../ops/mod.ts";
import { joinPaths } from "../ops/path_text.ts";
import { contains, type Place } from "../place.ts";

import { concatAll, show, type Text } from "../text.ts";
import { toText } from "../value.ts";

import { type Recipe, recipesOf } from "./path_recipes.ts";

export interface KeptDirectory {
  /** Such as "the home directory". */
  readonly role: string;
  readonly place: Place;
}

export interface Removal {
  readonly program: Program;
  readonly call: OpCall;
  readonly path: Text;
  /** Where the path leads. */
  readonly place: Place;
  /** The working directory, the file's directory and the home directory. */
  readonly kept: readonly KeptDirectory[];
  /** The text of a binding or a variable, if there is one. */
  lookUp(name: string): Text | undefined;
  equals(left: Text, right: Text): boolean;
}

type Parts = readonly (string | Placeholder)[];

const recipesOfCalls = new WeakMap<OpCall, readonly Recipe[]>();

function partsOf(word: Word): Parts {
  if (word.kind === "literal") return [toText(word.value)];
  return word.kind === "interpolated" ? word.parts : [word];
}

/** The runs of placeholders that have a separator, or an end of the path, on both sides. */
export function wholeSegments(parts: Parts, style: PathStyle): Placeholder[][] {
  const isSeparator = (character = "/"): boolean => character === "/" || (character === "\\" && style === "windows");
  const segments: Placeholder[][] = [];
  let open: Placeholder[] | undefined = [];
  for (const part of [...parts, "/"]) {
    if (typeof part !== "string") open?.push(part);
    else {
      if (open?.length && isSeparator(part[0])) segments.push(open);
      open = isSeparator(part.at(-1)) ? [] : undefined;
    }
  }
  return segments;
}

function fill(parts: Parts, removal: Removal): Text | undefined {
  const texts = parts.map((part) => (typeof part === "string" ? part : removal.lookUp(part.name)));
  return texts.every((text) => text !== undefined) ? concatAll(texts) : undefined;
}

function emptyPlaceholder(parts: Parts, removal: Removal): Placeholder | undefined {
  return wholeSegments(parts, removal.place.style).find((segment) => {
    const text = fill(segment, removal);
    return text !== undefined && removal.equals(text, "");
  })?.[0];
}

/** The placeholder that left a segment empty: in the path itself, or in the binding that it starts with. */
function missingSegment(removal: Removal): Placeholder | undefined {
  const { program, call } = removal;
  const parts = call.args[0] ? partsOf(call.args[0]) : [];
  const direct = parts.length > 1 ? emptyPlaceholder(parts, removal) : undefined;
  const [first] = parts;
  if (direct || typeof first !== "object") return direct;
  const recipes = recipesOfCalls.get(call) ?? recipesOf(program, first.name, call.span);
  recipesOfCalls.set(call, recipes);
  for (const { words, heldBy } of recipes) {
    const all = words.map(partsOf);
    // `path_join` skips empty parts on purpose, but without its last one the path is that of the parent.
    const empty = emptyPlaceholder(all.at(-1) ?? [], removal);
    if (empty && heldBy === undefined) return empty;
    const texts = empty ? all.map((each) => fill(each, removal)) : [undefined];
    if (!texts.every((text) => text !== undefined)) continue;
    // Another assignment may be the one that ran.
    const made = texts.length > 1 ? joinPaths(texts, removal.place.style) : concatAll(texts);
    if (removal.equals(made, removal.lookUp(heldBy ?? "") ?? "")) return empty;
  }
  return undefined;
}

/** Throws if the path has lost a segment to an empty value, or is certain to remove a protected directory. */
export function guardRemoval(removal: Removal): void {
  const { call, path, place, kept } = removal;
  const refusal = `${call.op.name} refuses ${quoteValue(show(path))}`;
  const empty = missingSegment(removal);
  if (empty) {
    throw new PerchError("bad_value", `${refusal}: \`${empty.name}\` is empty, so a segment of the path is missing`, {
      help: `test it first, as in \`if ${empty.name} != ""\`, and spell out the parent if that is meant`,
    });
  }
  const lost = kept.find((directory) => contains(place, directory.place) === "yes");
  if (!lost) return;
  const relation = contains(lost.place, place) === "yes" ? "is" : "holds";
  throw new PerchError("file_path_disallowed", `${refusal}: it ${relation} ${lost.role}`, {
    help: "name what is inside it; to remove the working directory, leave it first",
  });
}

/** The directories that no op removes, nor anything that holds them. A program from standard input has no directory. */
export function keptDirectories(
  fact: (name: "cwd" | "script_dir" | "home_dir") => Text,
  locate: (path: Text) => Place,
): KeptDirectory[] {
  const roles = [
    ["cwd", "the working directory"],
    ["script_dir", "the file's directory"],
    ["home_dir", "the home directory"],
  ] as const;
  return roles.flatMap(([name, role]) => (fact(name) === "" ? [] : [{ role, place: locate(fact(name)) }]));
}

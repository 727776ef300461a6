// Which places lie on the PATH: the usual ones, and those that the file itself puts there.
import { type Place, placeText, show } from "../../../language/mod.ts";
import type { Fact } from "../../facts.ts";
import { groupBy } from "../../domain/group_by.ts";
import { isTemporary, normalPath } from "../rules/_places.ts";
import { named } from "./names.ts";

/** The usual directories of programs, and the prefixes that an archive with a `bin` is unpacked in. */
const PROGRAM_DIRECTORY = /^(?!\.\.?\/).*\/s?bin(?:\/[^/]+)?$|^(?:\/usr|\/usr\/local|~\/\.local)$/;

/** A line for a start-up file that extends the PATH, in the words of any common shell. */
const SETS_PATH = /\bPATH=|\bset(?:env)?(?: -+\w+)* (?:PATH|fish_user_paths) |\bfish_add_path |\bpath\+?=\(/;
const DEFINITION = /\b(?:set(?:env)?(?: -+\w+)* (\w+) |(\w+)=)(?:"([^"\n]*)"|'([^'\n]*)'|([^\s;]+))/g;
const LEADING_VARIABLE = /^\$\{?(\w+)\}?/;

/** A directory with a blank in its name is whole only between its quotes. */
function wordsIn(text: string): string[] {
  const quoted = Array.from(text.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g), ([, double, single]) => double ?? single ?? "");
  return [...text.split(/[\s:="']+|(?<==)\(|\)$/m), ...[text, ...quoted].flatMap((list) => list.split(":"))];
}

/** A start-up file often names the directory first, and puts that variable on the PATH in a later line. */
function withDefinitions(words: readonly string[], written: readonly string[]): string[] {
  const matches = written.flatMap((text) => [...text.matchAll(DEFINITION)]);
  const definitions = groupBy(matches, ([, spaced, joined]) => spaced ?? joined);
  return words.flatMap((word) => {
    const [start = "", name = "PATH"] = LEADING_VARIABLE.exec(word) ?? [];
    const values = name === "PATH" ? [] : (definitions.get(name) ?? []).map((match) => match.slice(3).join(""));
    return [word, ...values.map((value) => value + word.slice(start.length))];
  });
}

/** The directories that the file puts on the PATH, for this run or in a start-up file. */
export function addedToPath(facts: readonly Fact[]): Set<string> {
  const values = facts.flatMap((fact) => (fact.kind === "variable" && fact.name === "PATH" ? named(fact.value) : []));
  const contents = facts.flatMap((fact) =>
    fact.kind === "store" && /[= ]/.test(show(fact.content)) ? named(fact.content) : [],
  );
  const written = [...new Set(contents)];
  const words = new Set([...values, ...written.filter((text) => SETS_PATH.test(text))].flatMap(wordsIn));
  const directories = withDefinitions([...words], written).map((word) => word.replace(/^\$\{?HOME\b\}?/, "~"));
  return new Set(directories.filter((word) => word.includes("/")));
}

export function isOnPath(place: Place | undefined, added: ReadonlySet<string>): boolean {
  if (!place || isTemporary(place)) return false;
  const path = named(placeText(place));
  if (path.startsWith("${PATH}")) return true;
  return PROGRAM_DIRECTORY.test(normalPath(place)) || added.has(path) || added.has(path.replace(/\/[^/]*$/, ""));
}

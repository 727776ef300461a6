import { RE2JS } from "re2js";
import { badValue } from "./bad_value.ts";

export type Regex = RE2JS;

const MOST_LOOSE_PIECES = 4096;
const CACHE_SIZE = 500;
const compiled = new Map<string, Regex>();

/** Compiles RE2 syntax, or throws a `bad_value` error in the name of `op`. */
export function compileRegex(pattern: string, op: string): Regex {
  let regex = compiled.get(pattern);
  if (regex) return regex;
  try {
    regex = RE2JS.compile(pattern);
  } catch (error) {
    const reason = error instanceof Error ? error.message.replace("error parsing regexp: ", "") : String(error);
    throw badValue(op, pattern, `is not a valid regex: ${reason}`);
  }
  if (compiled.size >= CACHE_SIZE) compiled.clear();
  compiled.set(pattern, regex);
  return regex;
}

export function forgetRegexes(): void {
  compiled.clear();
}

/** The text of a group by number or name: empty if it took no part, `undefined` if the regex has no such group. */
type Groups = (group: string) => string | undefined;

export interface Match {
  readonly start: number;
  readonly end: number;
  /** The groups are valid only until the next match is taken. */
  readonly groups: Groups;
}

export function hasGroup(regex: Regex, group: string): boolean {
  return /^\d+$/.test(group) ? Number(group) <= regex.groupCount() : Object.hasOwn(regex.namedGroups(), group);
}

/** Every match in order, except an empty one right after another. */
export function* matchesOf(regex: Regex, text: string): Generator<Match> {
  const matcher = regex.matcher(text);
  const groups: Groups = (group) =>
    hasGroup(regex, group) ? (matcher.group(/^\d+$/.test(group) ? Number(group) : group) ?? "") : undefined;
  let previousEnd = -1;
  while (matcher.find()) {
    const [start, end] = [matcher.start(), matcher.end()];
    if (end > start || start !== previousEnd) yield { start, end, groups };
    previousEnd = end;
  }
}

/** Replaces every match. In `template`, `$1`, `$name` and `${name}` are groups and `$$` is a dollar. */
export function replaceMatches(regex: Regex, text: string, template: string): string {
  let result = "";
  const pieces: string[] = [];
  let copied = 0;
  const reference = /\$(?:\$|([\p{L}\p{Nd}_]+)|\{([\p{L}\p{Nd}_]+)\})/gu;
  const hasGroups = template.includes("$");
  for (const { start, end, groups } of matchesOf(regex, text)) {
    const fill = (_: string, bare?: string, braced?: string): string => {
      const group = bare ?? braced;
      return group === undefined ? "$" : (groups(group) ?? "");
    };
    pieces.push(text.slice(copied, start), hasGroups ? template.replaceAll(reference, fill) : template);
    // A string built by `+=` keeps a node for each piece, which for short matches is many times the text's size.
    if (pieces.length >= MOST_LOOSE_PIECES) result += pieces.splice(0).join("");
    copied = end;
  }
  return result + pieces.join("") + text.slice(copied);
}

// Merging the alternatives of a shell variable. Scripts build URLs and paths from many small choices, and merging all
// of those into one text would lose the host or the directory. So texts that start alike merge first.
import { type Abstract, holesOf, piecesOf, prefixOf, type Text } from "../../language/mod.ts";
import { includesValue } from "./identity.ts";
import { MAX_ALTERNATIVES } from "./limits.ts";
import { type MergeSite, mergeTexts, textOf } from "./values.ts";
import { isWordList, mergeWordLists } from "./word_lists.ts";

/** A URL's host, or a path's first two names. */
const HEAD = /^\w+:\/\/[^/]*\/?|^(?:\/[^/]*){1,2}/;

function headOf(text: Text): string {
  const [first, second] = piecesOf(text);
  if (typeof first !== "object") return HEAD.exec(prefixOf(text))?.[0] ?? "";
  return `\0${first.directory || first.constant ? first.id : ""}${typeof second === "string" ? (HEAD.exec(second)?.[0] ?? "") : ""}`;
}

function groupBy(values: readonly Abstract[], keyOf: (value: Abstract) => string): Map<string, Abstract[]> {
  const groups = new Map<string, Abstract[]>();
  for (const value of values) {
    const key = keyOf(value);
    groups.set(key, [...(groups.get(key) ?? []), value]);
  }
  return groups;
}

function mergeAlike(values: readonly Abstract[], site: MergeSite): Text {
  return (values.some(isWordList) ? mergeWordLists : mergeTexts)(values.map(textOf), site);
}

/** Lists never merge with plain texts, nor bools, which stand for "unset", with anything. */
const kindOf = (value: Abstract): string =>
  typeof value === "boolean" ? String(value) : isWordList(value) ? "list" : "";

function mergeGroups(values: readonly Abstract[], limit: number, keyOf: (value: Abstract) => string, site: MergeSite) {
  const groups = [...groupBy(values, keyOf).values()].toSorted((left, right) => right.length - left.length);
  let count = values.length;
  return groups.flatMap((group): Abstract[] => {
    if (count <= limit || group.length === 1) return group;
    count -= group.length - 1;
    return [mergeAlike(group, site)];
  });
}

/** Alternatives that cover these, and are no more than `limit` as far as their kinds, or with `keepsHeads` their hosts and top directories, allow. */
export function mergeToFit(
  values: readonly Abstract[],
  limit: number,
  site: MergeSite,
  keepsHeads = false,
): readonly Abstract[] {
  if (values.length <= limit) return values;
  const clustered = mergeGroups(values, limit, (value) => kindOf(value) || headOf(textOf(value)), site);
  return keepsHeads || clustered.length <= limit ? clustered : mergeGroups(clustered, limit, kindOf, site);
}

export function joinClustered(
  left: readonly Abstract[],
  right: readonly Abstract[],
  site: MergeSite,
): readonly Abstract[] {
  const added = right.filter((value) => !includesValue(left, value));
  return added.length === 0 ? left : mergeToFit([...left, ...added], MAX_ALTERNATIVES, site);
}

/** Keeps what a variable held before, and merges what a loop adds with what earlier rounds added. */
export function widenGrowth(
  grown: readonly Abstract[],
  site: MergeSite,
  before: readonly Abstract[],
): readonly Abstract[] {
  const isMerged = (value: Abstract): boolean => holesOf(textOf(value)).some(({ id }) => id === site.id);
  const isGrowth = (value: Abstract): boolean =>
    typeof value !== "boolean" && (isMerged(value) || !includesValue(before, value));
  const kept = grown.filter((value) => !isGrowth(value));
  const merged = [...groupBy(grown.filter(isGrowth), kindOf)].map(([kind, growth]) => {
    // A single new value merges into nothing more general, so the latest old one joins it.
    const latest = growth.some(isMerged) ? undefined : kept.findLast((value) => kindOf(value) === kind);
    return mergeAlike(latest === undefined ? growth : [latest, ...growth], site);
  });
  return [...kept, ...merged.filter((value) => !includesValue(kept, value))];
}

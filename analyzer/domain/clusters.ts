// Merging the alternatives of a shell variable. Scripts build URLs, paths and whole commands from many small choices,
// and merging all of those into one text would lose the host, the directory or the program. So texts of one shape
// merge first, part by part.
import { type Abstract, holesOf, joinTexts, known, piecesOf, show, splitText, type Text } from "../../language/mod.ts";
import { includesValue } from "./identity.ts";
import { MAX_ALTERNATIVES, MAX_COMPOSITES, MAX_OF_ONE_SHAPE } from "./limits.ts";
import { groupBy } from "./group_by.ts";
import { remembered } from "./remembered.ts";
import { isPathList, outlineOf, shapeOf, startOf } from "./shapes.ts";
import { type MergeSite, mergeTexts, textOf } from "./values.ts";
import { decodeWords, isWordList, mergeWordLists, mergeWords } from "./word_lists.ts";

/** Lists never merge with plain texts, nor bools, which stand for "unset", with anything. */
const kindOf = (value: Abstract): string =>
  typeof value === "boolean" ? String(value) : isWordList(value) ? "list" : "";

function mergeWhole(values: readonly Abstract[], site: MergeSite): Text {
  return (values.some(isWordList) ? mergeWordLists : mergeTexts)(values.map(textOf), site);
}

/** Texts with equally many words, or names, merge one word or name at a time. */
function mergeAligned(
  texts: readonly Text[],
  site: MergeSite,
  [separator, ...finer]: readonly string[] = ["\0", " ", "/"],
): Text {
  if (separator === undefined) return mergeWords(texts, site);
  const rows = texts.map((text) => splitText(text, separator));
  const [first = []] = rows;
  const hasSpread = separator === "\0" && texts.some((text) => holesOf(text).some(({ spread }) => spread));
  if (hasSpread || rows.some(({ length }) => length !== first.length)) return mergeWhole(texts, site);
  const siteAt = (at: number): MergeSite => (first.length === 1 ? site : { ...site, id: `${site.id}/${at}` });
  return joinTexts(
    first.map((_, at) =>
      mergeAligned(
        rows.map((row) => row[at] ?? ""),
        siteAt(at),
        finer,
      ),
    ),
    separator,
  );
}

/** Whether a variable or an argument stands in it, so that it is not what the script does by default. */
const isSteered = remembered((text) =>
  holesOf(text).some(
    ({ directory, origins }) => !directory && origins.some(({ source }) => source === "env" || source === "argument"),
  ),
);

/** The address that a script uses by default is worth more than a pattern that also covers all that a user may set. */
function mergeBesideUsual(texts: readonly Text[], site: MergeSite): Text[] {
  const hasAddress = texts.every((text) => show(text).includes("://"));
  const groups = hasAddress ? [...groupBy(texts, isSteered).values()] : [texts];
  return groups.flatMap((group) => mergeAll(group, site));
}

/** A script that adds packages to a text under several conditions names them all in the longest. */
function mergeBesideLongest(rows: ReadonlyMap<Text, readonly (string | undefined)[]>, site: MergeSite): Text[] {
  const texts = [...rows.keys()];
  const countKnown = (text: Text): number => rows.get(text)?.filter(Boolean).length ?? 0;
  const longest = texts.reduce((best, text) => (countKnown(text) > countKnown(best) ? text : best));
  const isNames = !isWordList(longest) && rows.get(longest)?.every((word) => /^\w[\w.+-]*$/.test(word ?? "name"));
  if (!isNames || texts.length < 3) return mergeAll(texts, site);
  const shorter = texts.filter((text) => text !== longest);
  return [longest, ...mergeAll(shorter, site)];
}

/** Merges the words that vary widely. One with only a few plain values, such as `sudo` or nothing, keeps texts apart. */
function mergeVaried(texts: readonly Text[], site: MergeSite): Text[] {
  const rows = new Map(texts.map((text) => [text, splitText(text, /[ \0]/).map(known)]));
  const [first = [], ...others] = rows.values();
  const isOptional = texts.includes("") && texts.length <= MAX_OF_ONE_SHAPE;
  if (first.length === 1 && (texts.length === 2 || isOptional) && texts.every((text) => typeof text === "string"))
    return [...texts];
  if (others.some(({ length }) => length !== first.length)) return mergeBesideLongest(rows, site);
  if (first.length === 1) return mergeBesideUsual(texts, site);
  const isChoice = first.map((_, at) => {
    const words = new Set([first, ...others].map((row) => row[at]));
    return words.size <= MAX_OF_ONE_SHAPE && [...words].every((word) => word !== undefined && /^[\w=-]*$/.test(word));
  });
  const groups = groupBy(
    texts,
    (text) =>
      rows
        .get(text)
        ?.filter((_, at) => isChoice[at])
        .join(" ") ?? "",
  );
  return [...groups.values()].flatMap((group) => mergeBesideUsual(group, site));
}

type Merge = (texts: readonly Text[], site: MergeSite) => readonly Text[];

function mergeAll(texts: readonly Text[], site: MergeSite): Text[] {
  const whole = texts.length === 1 ? (texts[0] ?? "") : mergeAligned(texts, site);
  for (const text of texts) if (text !== whole) site.merged?.set(text, whole);
  return [whole];
}

/** Merges the largest groups first, until few enough are left. */
function mergeGroups(
  values: readonly Abstract[],
  limit: number,
  keyOf: (text: Text) => string,
  merge: Merge,
  site: MergeSite,
) {
  if (values.length <= limit) return values;
  const groups = [...groupBy(values, (value) => `${kindOf(value)} ${keyOf(textOf(value))}`).values()];
  let count = values.length;
  return groups
    .toSorted((left, right) => right.length - left.length)
    .flatMap((group): readonly Abstract[] => {
      if (count <= limit || group.length === 1) return group;
      const merged = merge(group.map(textOf), site);
      count -= group.length - merged.length;
      return merged;
    });
}

/** Alternatives that cover these, and are no more than `limit` as far as their kinds, or with `keepsShapes` their shapes, allow. */
export function mergeToFit(
  values: readonly Abstract[],
  limit: number,
  site: MergeSite,
  keepsShapes = false,
): readonly Abstract[] {
  if (values.length <= limit) return values;
  const byShape = mergeGroups(values, limit, shapeOf, mergeVaried, site);
  const byOutline = keepsShapes && limit > 1 ? byShape : mergeGroups(byShape, limit, outlineOf, mergeVaried, site);
  if (keepsShapes) return byOutline;
  return [outlineOf, startOf, () => ""].reduce(
    (merged, keyOf) => mergeGroups(merged, limit, keyOf, mergeAll, site),
    byOutline,
  );
}

/** Single names and known paths decide branches and findings, so each is worth keeping. These only multiply. */
const isComposite = remembered((text) => {
  const pieces = piecesOf(text);
  const isPartlyKnown = pieces.length > 1 && pieces.some((piece) => typeof piece === "object" && !piece.directory);
  return isPartlyKnown || pieces.some((piece) => typeof piece === "string" && /[ \0]|:\/\//.test(piece));
});

function withFewOfEachShape(values: readonly Abstract[], site: MergeSite): readonly Abstract[] {
  const composites = values.length > MAX_OF_ONE_SHAPE ? values.filter((value) => isComposite(textOf(value))) : [];
  if (composites.length <= MAX_OF_ONE_SHAPE) return values;
  const groups = groupBy(composites, (value) => `${kindOf(value)} ${shapeOf(textOf(value))}`);
  const crowded = [...groups.values()].filter(({ length }) => length > MAX_OF_ONE_SHAPE);
  if (crowded.length === 0 && composites.length <= MAX_COMPOSITES) return values;
  const kept = composites.filter((value) => !crowded.some((group) => group.includes(value)));
  const merged = crowded
    .flatMap((group) => mergeVaried(group.map(textOf), site))
    .filter((text) => !includesValue(kept, text));
  return [
    ...values.filter((value) => !composites.includes(value)),
    ...mergeGroups([...kept, ...merged], MAX_COMPOSITES, outlineOf, mergeVaried, site),
  ];
}

/** A loop that gathers paths makes lists of every length and order. Any number from each directory covers them all. */
function withGatheredPaths(values: readonly Abstract[], site: MergeSite): readonly Abstract[] {
  const lists = values.length > MAX_COMPOSITES ? values.map(textOf).filter(isPathList) : [];
  if (lists.length <= MAX_COMPOSITES || new Set(lists.map((list) => decodeWords(list).length)).size < 3) return values;
  const whole = mergeWordLists(lists, site);
  for (const list of lists) site.merged?.set(list, whole);
  return [...values.filter((value) => !isPathList(textOf(value))), whole];
}

export function joinClustered(
  left: readonly Abstract[],
  right: readonly Abstract[],
  site: MergeSite,
): readonly Abstract[] {
  const added = right.filter((value) => !includesValue(left, value));
  if (added.length === 0) return left;
  return mergeToFit(withGatheredPaths(withFewOfEachShape([...left, ...added], site), site), MAX_ALTERNATIVES, site);
}

/** Keeps what a variable held before, and merges what a loop adds with what earlier rounds added. */
export function widenGrowth(
  grown: readonly Abstract[],
  site: MergeSite,
  before: readonly Abstract[],
): readonly Abstract[] {
  const isMerged = (value: Abstract): boolean => holesOf(textOf(value)).some(({ id }) => id.startsWith(site.id));
  const isGrowth = (value: Abstract): boolean =>
    typeof value !== "boolean" && (isMerged(value) || !includesValue(before, value));
  const kept = grown.filter((value) => !isGrowth(value));
  const merged = [...groupBy(grown.filter(isGrowth), kindOf)].map(([kind, growth]) => {
    // A single new value merges into nothing more general, so the latest old one joins it.
    const latest = growth.some(isMerged) ? undefined : kept.findLast((value) => kindOf(value) === kind);
    return mergeWhole(latest === undefined ? growth : [latest, ...growth], site);
  });
  return [...kept, ...merged.filter((value) => !includesValue(kept, value))];
}

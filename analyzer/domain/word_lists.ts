// A shell's arrays and positional parameters. No shell word can hold a NUL, so a list is one text in which a NUL ends
// each word. A word with a `spread` hole stands for any number of words of its shape. Merging does not keep the order
// among spread words that stand side by side, so a reader of the list may not rely on it.
import {
  type Abstract,
  concat,
  concatAll,
  copyWith,
  holesOf,
  loneHole,
  mapHoles,
  type Piece,
  prefixOf,
  splitText,
  suffixOf,
  type Text,
} from "../../language/mod.ts";
import { keyOf } from "./identity.ts";
import { MAX_COMPOSITES } from "./limits.ts";
import { groupBy } from "./group_by.ts";
import { NO_OPTION } from "./lost_options.ts";
import { remembered } from "./remembered.ts";
import { headOf, namesPlace } from "./shapes.ts";
import { mapSurprises, maySurprise, surpriseMark, SURPRISING } from "./trust_marks.ts";
import { lostText, type MergeSite, mergeTexts, textOf } from "./values.ts";

const END_OF_WORD = "\0";

export const isWordList = (value: Abstract): boolean => suffixOf(textOf(value)).endsWith(END_OF_WORD);

/** All the words of a list share its marks, so that of a surprise says which word it belongs to. */
const surpriseAt = (index: number): string => `${SURPRISING} in word ${index}`;

const asWordAt = (word: Text, index: number): Text =>
  mapSurprises(word, (mark) => [surpriseMark(mark.span, surpriseAt(index))]);

const withOwnSurprise = (word: Text, index: number): Text =>
  mapSurprises(word, (mark) => (mark.name === surpriseAt(index) ? [surpriseMark(mark.span)] : []));

export function encodeWords(words: readonly Text[]): Text {
  const parts: Text[] = [];
  words.forEach((word, index) => parts.push(maySurprise(word) ? asWordAt(word, index) : word, END_OF_WORD));
  return concatAll(parts);
}

export const decodeWords = remembered((list): readonly Text[] => {
  const words = splitText(list, END_OF_WORD).slice(0, -1);
  return maySurprise(list) ? words.map(withOwnSurprise) : words;
});

const isSpreadHole = (piece: Piece): boolean => typeof piece !== "string" && piece.spread === true;

export const isSpread = (word: Text): boolean => typeof word !== "string" && word.pieces.some(isSpreadHole);

/** One word that covers them all. Unknown options keep no dash, or they would pass for an operand that starts with one. */
export function mergeWords(words: readonly Text[], site: MergeSite): Text {
  const word = mergeTexts(words, site);
  const isOption = /^-[^=]*$/.test(prefixOf(word)) && holesOf(word).some(({ id }) => id === site.id);
  return isOption ? mergeTexts([word, lostText(site, NO_OPTION)], site) : word;
}

/** Any number of words that each look like one of these. */
export function anyNumberOf(words: readonly Text[], site: MergeSite): Text {
  const shape = mergeWords(words.map(oneOfSpread), site);
  const open = holesOf(shape).some((hole) => !hole.directory)
    ? shape
    : mergeTexts([shape, concat(shape, lostText(site, NO_OPTION))], site);
  return mapHoles(open, (hole) => (hole.directory ? hole : copyWith(hole, { spread: true, constant: false })));
}

/** One of the words that a spread word stands for. */
export function oneOfSpread(word: Text): Text {
  return isSpread(word) ? mapHoles(word, (hole) => copyWith(hole, { spread: false })) : word;
}

const isOneUnknownWord = (word: Text): boolean => !isSpread(word) && loneHole(word) !== undefined && !namesPlace(word);

/** One list that covers them all: the words that they start with, then any number of the others. */
export function mergeWordLists(lists: readonly Text[], site: MergeSite): Text {
  const [first = [], ...others] = lists.map(decodeWords);
  // Two unknown words stay one word in their place. Among the spread words, a user's name would pass for a path.
  const isAlike = (word: Text, other: Text | undefined): boolean =>
    other !== undefined && (keyOf(other) === keyOf(word) || (isOneUnknownWord(word) && isOneUnknownWord(other)));
  const isShared = (word: Text, index: number): boolean =>
    !isSpread(word) && others.every((words) => isAlike(word, words[index]));
  const differs = first.findIndex((word, index) => !isShared(word, index));
  const shared = differs < 0 ? first.length : differs;
  const rest = [first, ...others].flatMap((words) => words.slice(shared));
  const groups = [...groupBy(rest, headOf).values()];
  const spreads = (groups.length > MAX_COMPOSITES ? [rest] : groups).map((words) => anyNumberOf(words, site));
  const start = first
    .slice(0, shared)
    .map((word, at) =>
      mergeTexts([word, ...others.map((words) => words[at] ?? "")], { ...site, id: `${site.id}/${at}` }),
    );
  return encodeWords([...start, ...spreads]);
}

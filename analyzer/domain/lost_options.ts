// Which options a merge has dropped. A list that grows by `-v` in a loop is merged, but it has not hidden `--force`.
import { copyWith, type Hole, holesOf, isLost, type Origin, piecesOf, type Text } from "../../language/mod.ts";
import { MAX_LOST_OPTIONS } from "./limits.ts";

/** Stands for every option. */
export const ANY_OPTION = "-*";
/** Says that the lost text adds no option to those that are spelt beside it. */
export const NO_OPTION = "-";

/** Stands among the options for any word that could be a subcommand. */
const PLAIN_WORD = "word";

const PLAIN = /(?:^|[\s\0])[a-z][\w*-]*(?:$|[\s\0])/i;
/** An option up to its value, or the sign with which git marks a forced or deleting refspec. */
const OPTION = /(?<=^|[\s\0])(?:-[\w-]*\*?|[+:])/g;

const droppedIn = ({ origins }: Hole): string[] => origins.flatMap(({ option }) => option ?? []);

const hasDroppedOptions = (hole: Hole): boolean => droppedIn(hole).some((option) => option !== PLAIN_WORD);

/** Other unknown text makes one word with its neighbours. Merged options may end or start a word anywhere. */
function standInFor(hole: Hole): string {
  if (hasDroppedOptions(hole)) return " ";
  return hole.origins.some(isLost) ? "* " : "*";
}

/** The options that the texts spell, as `--force`, or as `--*` if unknown text ends one. */
function speltOptions(texts: readonly Text[]): string[] {
  const options = new Set<string>();
  for (const text of texts) {
    const line = piecesOf(text)
      .map((piece) => (typeof piece === "string" ? piece : standInFor(piece)))
      .join("");
    for (const option of line.match(OPTION) ?? []) options.add(option);
    if (PLAIN.test(line)) options.add(PLAIN_WORD);
    if (options.size > MAX_LOST_OPTIONS) return [ANY_OPTION];
  }
  return [...options];
}

/**
 * The origins of a merge of these texts, with a copy of `lost` for each option that they spell. Once there are too many,
 * one that stands for any replaces them all, or a list that grows would carry more at each merge.
 */
export function withLostOptions(origins: readonly Origin[], texts: readonly Text[], lost: Origin): Origin[] {
  const options = new Set(origins.map(({ option }) => option).filter((option) => option !== undefined));
  const spelt = options.has(ANY_OPTION) ? [] : speltOptions(texts).filter((option) => !options.has(option));
  const isAny = options.has(ANY_OPTION) || spelt[0] === ANY_OPTION || options.size + spelt.length > MAX_LOST_OPTIONS;
  if (!isAny) return [...origins, ...spelt.map((option) => copyWith(lost, { option }))];
  // Text that is lost as a whole has another name, which the rules go by.
  const others = origins.filter(({ option, name }) => option === undefined || name !== lost.name);
  return [...others, copyWith(lost, { option: ANY_OPTION })];
}

/** The options that a merged word may be, or may hold if it splits. */
export function optionsIn(word: Text): string[] {
  return [...speltOptions([word]), ...holesOf(word).flatMap(droppedIn)];
}

/** Whether the word is what is left of options and their paths, as after `files+=(-f "$f")` in a loop. */
export function isOnlyOptions(word: Text): boolean {
  if (!holesOf(word).some(hasDroppedOptions)) return false;
  return !optionsIn(word).some((option) => option === PLAIN_WORD || option === ANY_OPTION);
}

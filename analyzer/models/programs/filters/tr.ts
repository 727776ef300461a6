import { ASCII_CHARACTERS, classMembers, rangeMembers } from "./character_classes.ts";
import { ascii, bounded, type Filter, giveUp, parseCommandLine } from "./filter.ts";

const ESCAPES: Readonly<Record<string, string>> = { f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", "\\": "\\" };
const SET_ITEM = /\[:(\w+):\]|\\([0-7]{1,3})|\\(.)|(.)-(.)|./gs;

function expandItem([item, name, octal, escaped, first, last]: RegExpExecArray): string[] {
  // BusyBox has no such classes in tr.
  if (name) return name === "print" || name === "graph" ? giveUp() : classMembers(name);
  if (octal) return [ascii(String.fromCharCode(Number.parseInt(octal, 8)))];
  if (escaped) return [ESCAPES[escaped] ?? giveUp()];
  return first && last ? rangeMembers(first, last) : [item];
}

function expandSet(set: string): string {
  // Equivalence classes, repeats, broken classes, and ranges that start with an escape are not modelled.
  if (set === "" || /\[=|\[.+\*\d*\]|\[:(?!\w+:\])|\\([0-7]{1,3}|.)-./s.test(set)) giveUp();
  return bounded([...ascii(set).matchAll(SET_ITEM)].flatMap(expandItem).join(""));
}

function translate(text: string, from: string, to: string): string {
  const table = new Map([...from].map((character, at) => [character, to[at] ?? to.slice(-1)]));
  return Array.from(text, (character) => table.get(character) ?? character).join("");
}

export const tr: Filter = ({ args, read, log }) => {
  const { has, operands } = parseCommandLine(args, "-c -C -d -s");
  const [first = giveUp(), second] = operands;
  const [complements, deletes, squeezes] = [has("-c -C"), has("-d"), has("-s")];
  const allowedSets = deletes ? [squeezes ? 2 : 1] : squeezes ? [1, 2] : [2];
  if (!allowedSets.includes(operands.length)) giveUp();

  const listed = expandSet(first);
  const from = complements ? ASCII_CHARACTERS.filter((character) => !listed.includes(character)).join("") : listed;
  const to = second === undefined ? undefined : expandSet(second);
  let text = read("-");
  if (complements || operands.some((set) => set.includes("[:"))) ascii(text);

  if (deletes) text = [...text].filter((character) => !from.includes(character)).join("");
  else if (to !== undefined) {
    const changesCase = operands.every((set) => set === "[:upper:]" || set === "[:lower:]");
    if ((second?.includes("[:") && !changesCase) || (complements && to.length > 1)) giveUp();
    // The order of a class's members is not fixed.
    if (first.includes("[:") && !changesCase && to.length > 1) giveUp();
    text = translate(text, from, to);
  }
  if (log) {
    for (const character of from) log.translates(character, deletes ? "" : translate(character, from, to ?? from));
    for (const character of squeezes ? (to ?? from) : "") log.translates(character, "");
  }
  return squeezes ? text.replaceAll(/(.)\1+/gs, (run, one: string) => ((to ?? from).includes(one) ? one : run)) : text;
};

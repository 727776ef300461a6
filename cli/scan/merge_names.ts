// Many paths, addresses or commands that differ in one part, written as a shell would: `~/{.bashrc,.zshrc}`.
import { groupBy } from "../../analyzer/mod.ts";

/** A name in parts, each with its alternatives. */
type Parts = readonly (readonly string[])[];

/** An address's scheme and host stay one part, which never merges: hosts are what a reviewer looks for. */
const PART = /^\w+:\/\/[^/]*|[/ ]|[^/ ]+/g;
const TOKEN = /\$\{\w+\}|\$\([^)]*\)|<\w+>|(?<![^/])\.\w+|\w+|./gs;

function commonLength(lists: readonly (readonly string[])[]): number {
  const [first = []] = lists;
  const differs = first.findIndex((token, at) => lists.some((list) => list[at] !== token));
  return differs < 0 ? first.length : differs;
}

const isKnown = (text: string): boolean => /^[^*$<]+$/.test(text);

/** Alternatives that take more than `width`, or of which one is unknown, become `*`. */
function braces(alternatives: readonly string[], width = Infinity): string {
  const lists = [...new Set(alternatives)].map((each): string[] => each.match(TOKEN) ?? []);
  const [first = []] = lists;
  if (lists.length === 1) return first.join("");
  const start = commonLength(lists);
  const end = commonLength(lists.map((list) => list.slice(start).reverse()));
  const middles = lists.map((list) => list.slice(start, list.length - end).join(""));
  const [before, after] = [first.slice(0, start).join(""), first.slice(first.length - end).join("")];
  if (width === Infinity || (middles.join().length <= width && !middles.includes("*")))
    return `${before}{${middles.join()}}${after}`;
  // A `*` for all of a word or for a host would say nothing, so one known alternative stays beside it.
  const example = /\w/.test(before + after) && !before.endsWith("://") ? undefined : middles.find(isKnown);
  return `${before.replace(/\*$/, "")}${example ? `{${example},*}` : "*"}${after.replace(/^\*/, "")}`;
}

function mergeAt(names: readonly Parts[], at: number): readonly Parts[] {
  if (names.every((parts) => parts[at]?.[0] === names[0]?.[at]?.[0])) return names;
  const groups = new Map<string, { readonly parts: Parts; readonly alternatives: Set<string> }>();
  for (const [index, parts] of names.entries()) {
    const part = parts[at];
    const key = part && !part[0]?.includes("://") ? JSON.stringify(parts.with(at, [])) : String(index);
    const group = groups.get(key) ?? { parts, alternatives: new Set() };
    for (const alternative of part ?? []) group.alternatives.add(alternative);
    groups.set(key, group);
  }
  return Array.from(groups.values(), ({ parts, alternatives }) =>
    parts[at] ? parts.with(at, [...alternatives]) : parts,
  );
}

const MAX_PARTS = 60;

/** Merges names into a form that stands for exactly these names. */
export function mergeNames(names: readonly string[]): string[] {
  let all: readonly Parts[] = Array.from(new Set(names), (name) =>
    Array.from(name.match(PART) ?? [], (part) => [part]),
  );
  const longest = all.reduce((most, parts) => Math.max(most, parts.length), 0);
  for (let at = Math.min(longest, MAX_PARTS) - 1; at >= 0 && all.length > 1; at -= 1) all = mergeAt(all, at);
  return all.map((parts) => parts.map((part) => braces(part)).join(""));
}

/** How much the alternatives may take in a part of an address, in a word of a command, and in a list of paths. */
const WIDTHS = { segment: 30, word: 56, paths: 120 };

/** The lists' items at each position, as far as all of the lists reach. */
function columnsOf(lists: readonly (readonly string[])[]): string[][] {
  const length = lists.reduce((least, list) => Math.min(least, list.length), Infinity);
  return Array.from({ length }, (_, at) => lists.map((list) => list[at] ?? ""));
}

/** Of an address's parts between slashes, the first name after the host. On a shared host it is the owner's. */
const OWNER_AT = 3;

/**
 * An address up to its owner's name, and the same address without that name. If the name ends the address or is
 * unknown, the host itself counts as the owner.
 */
export function splitAtOwner(address: string): [owner: string | undefined, rest: string] {
  if (!/^\w+:\/\//.test(address)) return [undefined, address];
  const parts = address.split("/");
  const end = parts.length > OWNER_AT + 1 && /^[\w.-]+$/.test(parts[OWNER_AT] ?? "") ? OWNER_AT + 1 : OWNER_AT;
  return [parts.slice(0, end).join("/"), [...parts.slice(0, OWNER_AT), "", ...parts.slice(end)].join("/")];
}

/** One pattern that covers all the addresses. An owner's name is never hidden behind a `*`. */
export function outlineAddresses(addresses: readonly string[]): string {
  const lists = addresses.map((address) => address.split("/"));
  if (lists.some(({ length }) => length !== lists[0]?.length)) {
    const owners = lists.map((list) => list.slice(0, OWNER_AT + 1).join("/"));
    const rests = lists.map((list) => list.slice(OWNER_AT + 1).join("/"));
    if (new Set(owners).size === 1 || rests.includes("")) return braces(addresses, WIDTHS.segment);
    return `${braces(owners)}/${braces(rests, WIDTHS.segment)}`;
  }
  const columns = columnsOf(lists).map((segments, at, { length }) =>
    braces(segments, at === OWNER_AT && at < length - 1 ? Infinity : WIDTHS.segment),
  );
  // Braces round each of two names that change together would make up addresses.
  const directories = [...new Set(lists.map((list) => list.slice(0, -1).join("/")))];
  const isPaired =
    directories.length === 2 && !directories.join().includes("*") && mergeNames(directories).length === 2;
  return (isPaired ? [braces(directories), columns.at(-1)] : columns).join("/");
}

const WORD = /(?:\$\([^)]*\)|\S)+/g;

/** The word after these is a value. Rows for each value would claim that it goes with each of the paths. */
const TAKES_NO_SUBCOMMAND = /^ch(?:grp|own|mod)(?= )/;

/** A command's program and subcommand. Commands that differ in these are never summed up as one. */
export const actionOf = (command: string): string =>
  TAKES_NO_SUBCOMMAND.exec(command)?.[0] ??
  /^(?:(?:sudo|doas|\w+=\S*) )*\S+(?:(?: -\S+)* [a-z][a-z-]*(?= |$))?/.exec(command)?.[0].replaceAll(/ -\S+/g, "") ??
  "";

/** One pattern for the words, in which no host is hidden behind a `*`. */
function outlineWords(words: readonly string[]): string {
  const byHost = groupBy(words, (word) => /\w:\/\/[^/]*/.exec(word)?.[0] ?? "");
  return braces(Array.from(byHost.values(), (same) => braces(same, WIDTHS.word)));
}

/** One pattern for the commands. Where some have more words than others, it is that of the shortest, and `…`. */
export function outlineCommands(commands: readonly string[]): string {
  if (commands.length === 1) return commands[0] ?? "";
  const lists = commands.map((command): string[] => command.match(WORD) ?? []);
  const least = columnsOf(lists).length;
  const shortest = lists.filter(({ length }) => length === least);
  const words = columnsOf(shortest).map(outlineWords);
  return [...words, ...(shortest.length < lists.length ? ["…"] : [])].join(" ");
}

/** The paths whose start is known or named, then one pattern for all the others. */
export function outlinePaths(paths: readonly string[]): string {
  const isVague = (path: string): boolean => /^(?:\*|\$\()/.test(path);
  const [vague, plain] = [paths.filter(isVague), mergeNames(paths.filter((path) => !isVague(path)))];
  let used = 0;
  const shown = plain.filter((path, at) => (used += path.length) <= WIDTHS.paths || at === 0);
  const more = shown.length < plain.length ? [`${plain.length - shown.length} more`] : [];
  return [...shown, ...more, ...(vague.length > 0 ? [braces(vague, 0)] : [])].join(" or ");
}

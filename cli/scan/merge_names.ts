// Many paths, addresses or commands that differ in one part, written as a shell would: `~/{.bashrc,.zshrc}`.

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

function braces(alternatives: readonly string[], width: number): string {
  if (alternatives.length === 1) return alternatives[0] ?? "";
  const lists = alternatives.map((each): string[] => each.match(TOKEN) ?? []);
  const start = commonLength(lists);
  const end = commonLength(lists.map((list) => list.slice(start).reverse()));
  const middles = lists.map((list) => list.slice(start, list.length - end).join(""));
  let used = 0;
  const shown = middles.filter((middle, at) => (used += middle.length + 1) <= width || at === 0);
  const more = shown.length < middles.length ? `, and ${middles.length - shown.length} more` : "";
  const [first = []] = lists;
  return `${first.slice(0, start).join("")}{${shown.join(",")}${more}}${first.slice(first.length - end).join("")}`;
}

function mergeAt(names: readonly Parts[], at: number): Parts[] {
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

/** All the names as one, with what lies between their common start and end in braces. */
export function joinNames(names: readonly string[], width: number): string {
  const exact = mergeNames(names, width);
  return exact.length === 1 ? (exact[0] ?? "") : braces([...new Set(names)], width);
}

const MAX_PARTS = 60;

/**
 * Merges names into a form that stands for exactly these names, unless a list of alternatives is longer than `width`.
 */
export function mergeNames(names: readonly string[], width = Infinity): string[] {
  let all: Parts[] = names.map((name) => Array.from(name.match(PART) ?? [], (part) => [part]));
  const longest = all.reduce((most, parts) => Math.max(most, parts.length), 0);
  for (let at = Math.min(longest, MAX_PARTS) - 1; at >= 0 && all.length > 1; at -= 1) all = mergeAt(all, at);
  return all.map((parts) => parts.map((part) => braces(part, width)).join(""));
}

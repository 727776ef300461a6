// A persistent map from small integers. Two versions share all that did not change between them, so joining the
// states of two branches costs what the branches changed, not what the states hold.

export interface Trie<T> {
  readonly value: T | undefined;
  readonly children: readonly (Trie<T> | undefined)[];
}

type Maybe<T> = Trie<T> | undefined;

const BITS = 3;
const MASK = (1 << BITS) - 1;
/** Every node has all its slots, since V8 is slow to read or write past the end of an array. */
const NO_CHILDREN: readonly undefined[] = Array.from({ length: 1 << BITS }, () => undefined);

/** An empty node is left out, or every later traversal would pay for what has been removed. */
function nodeOf<T>(value: T | undefined, children: Trie<T>["children"]): Maybe<T> {
  return value !== undefined || (children !== NO_CHILDREN && children.some(Boolean)) ? { value, children } : undefined;
}

export function get<T>(trie: Maybe<T>, key: number): T | undefined {
  let node = trie;
  for (let rest = key; node && rest > 0; rest >>>= BITS) node = node.children[rest & MASK];
  return node?.value;
}

export function set<T>(trie: Maybe<T>, key: number, value: T | undefined): Maybe<T> {
  if (key === 0) return trie?.value === value ? trie : nodeOf(value, trie?.children ?? NO_CHILDREN);
  const before = trie?.children[key & MASK];
  const after = set(before, key >>> BITS, value);
  if (after === before) return trie;
  const children = (trie?.children ?? NO_CHILDREN).slice() as Maybe<T>[];
  children[key & MASK] = after;
  return after ? { value: trie?.value, children } : nodeOf(trie?.value, children);
}

type Combine<T> = (left: T | undefined, right: T | undefined, key: number) => T | undefined;

/** `left`, with `combine` applied wherever the two hold different objects. */
export function merge<T>(left: Maybe<T>, right: Maybe<T>, combine: Combine<T>, key = 0, shift = 0): Maybe<T> {
  if (left === right) return left;
  const value = left?.value === right?.value ? left?.value : combine(left?.value, right?.value, key);
  const ours = left?.children ?? NO_CHILDREN;
  const theirs = right?.children ?? NO_CHILDREN;
  let children: Maybe<T>[] | undefined;
  for (let digit = ours === theirs ? -1 : MASK; digit >= 0; digit -= 1) {
    const own = ours[digit];
    const other = theirs[digit];
    const child = own === other ? own : merge(own, other, combine, key | (digit << shift), shift + BITS);
    if (child !== own) (children ??= ours.slice())[digit] = child;
  }
  return children || value !== left?.value ? nodeOf(value, children ?? ours) : left;
}

export function forEachDifference<T>(
  left: Maybe<T>,
  right: Maybe<T>,
  visit: (left: T | undefined, right: T | undefined, key: number) => void,
  key = 0,
  shift = 0,
): void {
  if (left?.value !== right?.value) visit(left?.value, right?.value, key);
  const ours = left?.children ?? NO_CHILDREN;
  const theirs = right?.children ?? NO_CHILDREN;
  for (let digit = ours === theirs ? -1 : MASK; digit >= 0; digit -= 1)
    if (ours[digit] !== theirs[digit])
      forEachDifference(ours[digit], theirs[digit], visit, key | (digit << shift), shift + BITS);
}

export function mapValues<T>(trie: Maybe<T>, change: (value: T, key: number) => T | undefined): Maybe<T> {
  return merge(trie, undefined, (value, _, key) => value && change(value, key));
}

export function valuesOf<T>(trie: Maybe<T>): T[] {
  const values: T[] = [];
  forEachDifference(trie, undefined, (value) => value && values.push(value));
  return values;
}

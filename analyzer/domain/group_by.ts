export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Items that share a key belong together, and so do those that a chain of shared keys links. */
export function groupLinked<Item>(items: readonly Item[], keysOf: (item: Item) => string[]): Item[][] {
  const parents = new Map<string, string>();
  const rootOf = (key: string): string => {
    let root = key;
    for (let above = parents.get(root); above !== undefined; above = parents.get(root)) root = above;
    if (root !== key) parents.set(key, root);
    return root;
  };
  for (const [first = "", ...rest] of items.map(keysOf))
    for (const key of rest) if (rootOf(key) !== rootOf(first)) parents.set(rootOf(first), rootOf(key));
  return [...groupBy(items, (item) => rootOf(keysOf(item)[0] ?? "")).values()];
}

let lastVersion = 0;

/** A number that no value or file tree has had, so that a constraint on an earlier one cannot pass for current. */
export function freshVersion(): number {
  return (lastVersion += 1);
}

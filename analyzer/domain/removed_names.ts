// The patterns by which a run has removed entries of a directory, as `rm *.log` and `find -name … -delete` do.
import { known, type Text } from "../../language/mod.ts";
import { matchesWhole, parseGlob } from "./globs.ts";
import { MAX_REMOVED_PATTERNS } from "./limits.ts";

export interface RemovedNames {
  readonly pattern: string;
  /** It holds at any depth beneath the directory. */
  readonly isDeep: boolean;
}

export const ANY_NAME: RemovedNames = { pattern: "*", isDeep: true };

/** Whether a known name matches. As in a shell, a dot at its start has to be spelt out, though not for `find`. */
export function coversName({ pattern, isDeep }: RemovedNames, name: Text): boolean {
  const whole = known(name);
  if (whole === undefined || (!isDeep && whole.startsWith(".") && !pattern.startsWith("."))) return false;
  const glob = parseGlob(pattern);
  return !glob || matchesWhole(glob, [...whole]);
}

const includes = (all: readonly RemovedNames[], { pattern, isDeep }: RemovedNames): boolean =>
  all.some((other) => other === ANY_NAME || (other.pattern === pattern && other.isDeep === isDeep));

export function joinRemovedNames(
  left: readonly RemovedNames[],
  right: readonly RemovedNames[],
): readonly RemovedNames[] {
  if (left === right) return left;
  const added = right.filter((names) => !includes(left, names));
  if (added.length === 0) return left;
  return left.length + added.length > MAX_REMOVED_PATTERNS ? [ANY_NAME] : [...left, ...added];
}

export const isSameRemovedNames = (left: readonly RemovedNames[], right: readonly RemovedNames[]): boolean =>
  joinRemovedNames(left, right) === left && joinRemovedNames(right, left) === right;

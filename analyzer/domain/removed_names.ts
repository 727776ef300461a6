// The patterns by which a run has removed entries of a directory, as `rm *.log` and `find -name … -delete` do.
import { known, type Text } from "../../language/mod.ts";
import { matchesWhole, parseGlob } from "./globs.ts";
import { MAX_REMOVED_PATTERNS, MAX_REWRITTEN_PATTERNS } from "./limits.ts";

export interface RemovedNames {
  readonly pattern: string;
  /** It holds at any depth beneath the directory. */
  readonly isDeep: boolean;
  /** As under bash's `dotglob` and `nocaseglob`. */
  readonly matchesDots?: boolean;
  readonly ignoresCase?: boolean;
  /** Patterns of the names that were spared, or have been written since. */
  readonly except?: readonly string[];
}

export const ANY_NAME: RemovedNames = { pattern: "*", isDeep: true };

/** A pattern that is not modelled may match any name. */
function mayMatch(pattern: string, name: string): boolean {
  if (pattern === "*") return true;
  if (/^[\w.-]+$/.test(pattern)) return pattern === name;
  const excluded = /^!\(([^()[]*)\)$/.exec(pattern)?.[1]?.split("|");
  if (excluded?.every(parseGlob)) return !excluded.some((each) => mayMatch(each, name));
  const glob = parseGlob(pattern);
  return !glob || matchesWhole(glob, [...name]);
}

/** Whether one name may match both, to judge by the plain text at their ends. */
export function mayOverlap(left: string, right: string): boolean {
  const startOf = (pattern: string): string => /^[\w.-]*/.exec(pattern)?.[0] ?? "";
  const endOf = (pattern: string): string => /(?<![\w.-])[\w.-]*$/.exec(pattern)?.[0] ?? "";
  return (
    (left.startsWith(startOf(right)) || right.startsWith(startOf(left))) &&
    (left.endsWith(endOf(right)) || right.endsWith(endOf(left)))
  );
}

export function sparesName({ except }: RemovedNames, name: Text): boolean {
  const whole = except && known(name);
  return whole !== undefined && except?.some((pattern) => mayMatch(pattern, whole)) === true;
}

/**
 * Whether a known name matches. As in a shell, a dot at its start has to be spelt out. A deep pattern is one of `find`,
 * which needs no dot and may ignore case.
 */
export function coversName(names: RemovedNames, name: Text): boolean {
  const { pattern, isDeep, matchesDots = isDeep, ignoresCase = isDeep } = names;
  const whole = known(name);
  if (whole === undefined || (!matchesDots && whole.startsWith(".") && !/^\.|[(|]\./.test(pattern))) return false;
  const matches = mayMatch(pattern, whole) || (ignoresCase && mayMatch(pattern.toLowerCase(), whole.toLowerCase()));
  return matches && !sparesName(names, name);
}

/** What is still removed once files whose names match `written` may have been made. */
export function exceptWritten(all: readonly RemovedNames[], written: string): readonly RemovedNames[] {
  const isSettled = ({ pattern, except }: RemovedNames): boolean =>
    except?.includes(written) === true || !mayOverlap(pattern, written);
  if (all.every(isSettled)) return all;
  return all.flatMap((names) => {
    if (isSettled(names)) return names;
    const except = [...(names.except ?? []), written];
    const areAllBack = /^\*+$/.test(written) || written === names.pattern || except.length > MAX_REWRITTEN_PATTERNS;
    return areAllBack ? [] : { ...names, except };
  });
}

const includes = (
  all: readonly RemovedNames[],
  { pattern, isDeep, matchesDots, ignoresCase, except = [] }: RemovedNames,
): boolean =>
  all.some(
    (other) =>
      other === ANY_NAME ||
      (other.pattern === pattern &&
        other.isDeep === isDeep &&
        other.matchesDots === matchesDots &&
        other.ignoresCase === ignoresCase &&
        (other.except ?? []).every((each) => except.includes(each))),
  );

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

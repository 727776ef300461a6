// What every abstract domain offers, and how domains combine into a record.
import type { Span } from "../../language/mod.ts";
import type { Trie } from "./trie.ts";

/** At one `if`, `match` or `case`, the path took one of the arms whose bits are set in `mask`. */
export interface Arm {
  readonly branching: number;
  readonly mask: number;
}

/** What is known of a path at several branchings. */
export type Arms = readonly Arm[];

/** Masks by branching. One that is missing may have gone any way. */
export type Branches = Trie<number> | undefined;

/** The analysis's count of what it has done, which its budget bounds. */
export interface Work {
  steps: number;
}

/** Where two paths meet. */
export interface JoinSite {
  readonly span: Span;
  /** A join that takes long adds to this. */
  readonly work?: Work | undefined;
  /** The arms that each path is in. */
  readonly paths?: readonly [Branches, Branches] | undefined;
  /** The branches that only the left path took, and only the right. A value from one path keeps them as its guard. */
  readonly sides?: readonly [Arms, Arms] | undefined;
}

export interface Lattice<T> {
  /** Covers both. */
  join(left: T, right: T, site: JoinSite): T;
  /** Covers both, and settles after a few rounds however `right` goes on growing. */
  widen(left: T, right: T, site: JoinSite): T;
  isSame(left: T, right: T): boolean;
  show(value: T): string;
}

export type Mutable<T> = { -readonly [Name in keyof T]: T[Name] };

/** The lattice of a record. It needs one for every part, so a part that is forgotten is a type error. */
export function product<T extends object>(
  copyOf: (value: T) => T,
  parts: { readonly [Name in keyof T]: Lattice<T[Name]> },
): Lattice<T> {
  const names = Object.keys(parts) as (keyof T & string)[];
  const combine = (how: "join" | "widen") => (left: T, right: T, site: JoinSite) => {
    let result = left;
    for (const name of names) {
      if (left[name] === right[name]) continue;
      const part = parts[name][how](left[name], right[name], site);
      if (part === left[name]) continue;
      if (result === left) result = copyOf(left);
      result[name] = part;
    }
    return result;
  };
  return {
    join: combine("join"),
    widen: combine("widen"),
    isSame: (left, right) =>
      names.every((name) => left[name] === right[name] || parts[name].isSame(left[name], right[name])),
    show: (value) => names.map((name) => `${name}: ${parts[name].show(value[name])}`).join("\n"),
  };
}

/** Something that holds only if it holds on every path. */
export const onEveryPath: Lattice<boolean> = {
  join: (left, right) => left && right,
  widen: (left, right) => left && right,
  isSame: (left, right) => left === right,
  show: String,
};

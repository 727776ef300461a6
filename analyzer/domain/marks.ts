// Marks say that something has happened on some path, so a join keeps those of both sides.
import type { Lattice } from "./lattice.ts";
import { type AbstractValue, type Store, storeLattice } from "./store.ts";
import { merge } from "./trie.ts";

/** The later one is kept. A summary can then tell a mark that its callee has set from one that the caller had. */
const later = (ours: AbstractValue | undefined, theirs: AbstractValue | undefined): AbstractValue | undefined =>
  ours && theirs && theirs.version > ours.version ? theirs : (ours ?? theirs);

const join = (left: Store, right: Store): Store => merge(left, right, later);

export const marksLattice: Lattice<Store> = {
  ...storeLattice("mark", { oneSided: "kept", join: (left) => left }),
  join,
  widen: join,
};

// What the policy leaves to a confined program.
import {
  ANY_NETWORK,
  decide,
  type LocatedEffect,
  type Place,
  placeText,
  type Restriction,
  show,
  TEMP,
} from "../../language/mod.ts";
import { placeOfReal } from "../gate/mod.ts";
import { realPath } from "../real_path.ts";
import type { Scope } from "../scope.ts";
import { isBeneath } from "./mounts.ts";

/** A file without a manifest has declared nothing. */
const NOTHING: Restriction = { source: "manifest", read: [], write: [], hosts: [] };

export interface Grants {
  readonly read: readonly string[];
  readonly write: readonly string[];
  readonly readOnly: boolean;
  readonly network: boolean;
}

const pathOf = (place: Place): string => show(placeText(place));

export function grantsOf({ run, state, layers, manifest = NOTHING }: Scope): Grants {
  const own = run.ownDirectories.map(placeOfReal);
  const all = [{ ...manifest, write: [...(manifest.write ?? []), ...own] }, ...layers];
  const allows = (effect: LocatedEffect): boolean => decide({ layers: all, windows: false }, [effect]).length === 0;
  // Where layers overlap in part, the narrower root is what they have in common.
  const roots = [...all.flatMap(({ read = [], write = [] }) => [...read, ...write]), placeOfReal(state.cwd)]
    // An earlier op may have put a link in a root's place, which a mount would follow.
    .filter((place) => realPath("/", pathOf(place)) === pathOf(place));
  const allowed = (kind: "read" | "write"): string[] =>
    roots.filter((place) => allows({ kind, path: pathOf(place), place })).map(pathOf);
  const writable = allowed("write");
  return {
    read: allowed("read"),
    write: writable.filter((path) => !writable.some((root) => root !== path && isBeneath(root, path))),
    readOnly: !allows(TEMP),
    network: allows(ANY_NETWORK) && layers.every(({ hosts }) => hosts?.length !== 0),
  };
}

// Works out which paths a program may read and write under all of a policy's layers.
import { decide, limitsWrites, type Place, placeText, type Restriction, show } from "../../language/mod.ts";
import { realPath } from "../real_path.ts";
import { isBeneath, type Limits } from "./mechanism.ts";

const pathOf = (place: Place): string => show(placeText(place));

/** The paths that lie beneath no other, and beneath none of `covered`. */
export function outermost(paths: readonly string[], covered: readonly string[] = []): string[] {
  const all = [...new Set(paths)];
  const isInside = (path: string): boolean =>
    covered.some((root) => isBeneath(root, path)) || all.some((root) => root !== path && isBeneath(root, path));
  return all.filter((path) => !isInside(path));
}

export function rootsOf(layers: readonly Restriction[]): Pick<Limits, "read" | "write"> {
  // Where layers overlap in part, the narrower root is what they have in common.
  const roots = layers
    .flatMap(({ read = [], write = [] }) => [...read, ...write])
    // An earlier op may have put a link in a root's place, which a rule would follow.
    .filter((place) => realPath("/", pathOf(place)) === pathOf(place));
  const allowed = (kind: "read" | "write"): string[] =>
    outermost(
      roots
        .filter((place) => decide({ layers, windows: false }, [{ kind, path: pathOf(place), place }]).length === 0)
        .map(pathOf),
    );
  const unlessWhole = (paths: string[]): string[] | undefined => (paths.includes("/") ? undefined : paths);
  return {
    read: layers.some(({ read }) => read) ? unlessWhole(allowed("read")) : undefined,
    write: layers.some(limitsWrites) ? unlessWhole(allowed("write")) : undefined,
  };
}

// Whether a program is confined. The mechanisms load only when one is.
import { programLayers, UNDECLARED, withTestDirectories } from "../../language/mod.ts";
import type { Confined } from "../confine/mod.ts";
import { checkPins } from "../gate/pins.ts";
import { placeOfReal, realPath } from "../real_path.ts";
import type { Scope } from "../scope.ts";
import type { Launch } from "./child.ts";

/** Confines each launch as the scope's restrictions require. Throws `confinement_unavailable`. */
export async function confineAll(scope: Scope, launches: readonly Launch[]): Promise<Confined[]> {
  const { run, manifest = UNDECLARED } = scope;
  const own = run.flags.confine ? [...run.ownDirectories.map(placeOfReal), ...run.temporaries] : [];
  const layers = programLayers(scope.layers, withTestDirectories(manifest, own), run.flags);
  if (layers.length === 0)
    return launches.map((launch) => ({ launch, denial: () => undefined, strays: () => [], release() {} }));
  const { confine } = await import("../confine/mod.ts");
  const confined: Confined[] = [];
  for (const launch of launches) confined.push(await confine(scope, layers, launch));
  // Setting that up takes a while, in which another branch could have replaced a pinned program.
  if (scope.held) for (const { file } of launches) checkPins(scope, realPath("/", file));
  return confined;
}

// Which alternatives of a shell variable a command tries one by one, and which it merges first.
import { type Abstract, memoisedWeakly, type Span } from "../../language/mod.ts";
import { mergeToFit } from "../domain/clusters.ts";
import { isAssumption, type Location } from "../domain/locations.ts";
import type { AbstractValue } from "../domain/store.ts";
import { type MergeSite, rejoin } from "../domain/values.ts";

export interface Room {
  /** How many alternatives are wanted.  */
  readonly count: number;
  /** Texts of different shapes stay apart, even if that makes more. */
  readonly keepsShapes: boolean;
  /** Alternatives that earlier tests have told apart are not merged. */
  readonly keepsRefinements: boolean;
}

function fit(
  values: readonly Abstract[],
  { compared = [] }: AbstractValue,
  location: Location,
  room: Room,
  site: MergeSite,
): readonly Abstract[] {
  if (isAssumption(location)) return room.keepsRefinements ? values : rejoin(values);
  const whole = room.keepsRefinements ? values : rejoin(values, compared);
  return mergeToFit(whole, room.count, site, room.keepsShapes);
}

export interface Fitted {
  readonly values: readonly Abstract[];
  readonly merged?: MergeSite["merged"];
}

/** Every case of a command, and many commands, read the same value. */
const fittingsOf = memoisedWeakly<readonly Abstract[], Map<string, Fitted>>(() => new Map());

/** Alternatives that cover the `feasible` ones of a value. */
export function alternativesToTry(
  feasible: readonly Abstract[],
  whole: AbstractValue,
  location: Location,
  room: Room,
  span: Span,
): Fitted {
  if (feasible.length < 2 || location.part === "shellSettings") return { values: feasible };
  const { alternatives } = whole;
  const subset = feasible === alternatives ? "" : feasible.map((value) => alternatives.indexOf(value)).join();
  const key = `${Math.min(room.count, feasible.length)} ${room.keepsShapes} ${room.keepsRefinements} ${subset}`;
  const byKey = fittingsOf(alternatives);
  let result = byKey.get(key);
  if (!result) {
    const merged = new Map<Abstract, Abstract>();
    const values = fit(feasible, whole, location, room, { id: `read:${location.name}`, span, merged });
    byKey.set(key, (result = { values, merged }));
  }
  return result;
}

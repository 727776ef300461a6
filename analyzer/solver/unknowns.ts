import type { Unknown } from "../facts.ts";
import { MAX_UNKNOWNS } from "./limits.ts";

const keyOf = ({ kind, name }: Unknown): string => `${kind} ${name}`;

/** Both lists, with each unknown once. */
export function addUnknowns(earlier: readonly Unknown[], more: readonly Unknown[]): readonly Unknown[] {
  if (more.length === 0 || earlier.length >= MAX_UNKNOWNS) return earlier;
  if (earlier.length === 0 && more.length === 1) return more.slice();
  // The cases of one statement mostly hang on the same unknown.
  const [last, only] = [earlier[earlier.length - 1], more.length === 1 ? more[0] : undefined];
  if (only && only.kind === last?.kind && only.name === last.name) return earlier;
  const seen = new Set(earlier.map(keyOf));
  const added = more.filter((unknown) => seen.size < seen.add(keyOf(unknown)).size);
  return added.length === 0 ? earlier : [...earlier, ...added];
}

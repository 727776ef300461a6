// The effects that the gate has found in one script, each once.
import type { Effect } from "../effect.ts";
import { delimited, type Hole, holesOf, Pattern, piecesOf, type Text } from "../text.ts";
import { computedHole } from "./read_word.ts";

/** A directory that the shell works out. */
export const SOME_DIRECTORY = new Pattern([computedHole("directory")]);

/** Equal for texts with the same literals and the same holes. */
export function textKey(text: Text | undefined): string {
  return piecesOf(text ?? "")
    .map((piece) => (typeof piece === "string" ? delimited(piece) : `(${delimited(piece.id)})`))
    .join("");
}

function keyOf(effect: Effect): string {
  if (effect.kind === "spawn") return `spawn ${effect.displaced} ${effect.rebinds} ${textKey(effect.program)}`;
  if (effect.kind === "connect") return `connect ${textKey(effect.host)}\0${textKey(effect.port)}`;
  return `${effect.kind} ${textKey("path" in effect ? effect.path : "name" in effect ? effect.name : "")}`;
}

/**
 * Unknown text that stems from this one. Where only perch's holes are unknown, a run will know more, so the result is
 * not `computed` and the policy leaves it undecided.
 */
function unknownFrom(cause: Text | undefined): Pattern {
  const holes = cause === undefined ? [] : holesOf(cause);
  if (holes.length === 0 || holes.some((hole) => hole.computed)) return new Pattern([computedHole("code")]);
  const hole: Hole = { id: "shell:spliced", origins: holes.flatMap(({ origins }) => origins), alphabet: "any" };
  return new Pattern([hole]);
}

export class EffectSet {
  readonly #effects = new Map<string, Effect>();

  add(effect: Effect): void {
    this.#effects.set((effect.inTempDirectory ? "temp " : "") + keyOf(effect), { ...effect, inScript: true });
  }

  /** An effect that a run, once it has filled perch's holes in, may turn out not to have. */
  addPossible(effect: Effect, unknown: Text): void {
    const tentative = { ...effect, possible: true };
    this.add(holesOf(unknown).some((hole) => hole.computed) ? effect : tentative);
  }

  /** The shell may run a command that is written nowhere in the script. */
  addHiddenProgram(cause?: Text): void {
    const program = unknownFrom(cause);
    this.addPossible({ kind: "spawn", program }, program);
  }

  /** A whole script that cannot be read runs here. */
  addHiddenScript(cause?: Text): void {
    const unknown = unknownFrom(cause);
    this.addHiddenProgram(cause);
    this.addPossible({ kind: "write", path: unknown }, unknown);
    this.addPossible({ kind: "read", path: unknown }, unknown);
    this.addPossible({ kind: "connect", host: unknown }, unknown);
    if (!holesOf(unknown)[0]?.computed) this.addPossible({ kind: "passenv", name: unknown }, unknown);
  }

  toArray(): Effect[] {
    return [...this.#effects.values()];
  }
}

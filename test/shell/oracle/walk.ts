// The state of one search through a script for its effects, and the ways to record one.
import type { Effect } from "../../../language/effect.ts";
import { type Hole, holesOf, Pattern, show, type Text } from "../../../language/text.ts";
import { type Exits, type Flow, pathsFrom } from "./flow.ts";
import { computedHole } from "../../../language/shell/read_word.ts";
import type { ShellCommand, ShellList } from "../../../language/shell/tree.ts";

/**
 * How little a value can do, from least to most. A `number` is safe in arithmetic. `plain` text has no `[`, so no
 * built-in can take it for an array element and evaluate the index.
 */
export const TAMENESS = ["number", "plain", "wild"] as const;
export type Tameness = (typeof TAMENESS)[number];

export interface Walk {
  readonly effects: Map<string, Effect>;
  /** Every state that the current loop, function or subshell has been in: `break` and `return` may leave from any. */
  seen: Flow;
  /** The states from which the rest of the current line may be dropped, as bash does after a failed expansion. */
  dropped: Flow | undefined;
  /** Every state of the whole script. A trap may run in any. */
  anywhere: Flow;
  /** A failure here does not end the script under `set -e`. */
  tested: boolean;
  stepsLeft: number;
  depth: number;
  readonly bodies: Map<string, Set<ShellCommand>>;
  readonly called: Set<ShellCommand>;
  /** The functions being walked, and whether each has called itself. */
  readonly calling: Map<ShellCommand, boolean>;
  readonly traps: { readonly code: Text; readonly flow: Flow; readonly atExit: boolean }[];
  /** The wildest value that each variable gets anywhere, and the names that are ever arrays or ever unset. */
  readonly values: Map<string, Tameness>;
  readonly arrays: Set<string>;
  readonly unset: Set<string>;
  /** What can be judged only once the whole script has been seen. */
  readonly atEnd: (() => void)[];
  /** A descriptor that was opened for reading can be opened again for writing, through `/dev`. */
  readonly descriptors: { written: boolean; crossed: boolean };
  list(list: ShellList, flow: Flow): Exits;
  command(command: ShellCommand, flow: Flow): Exits;
  script(text: Text, flow: Flow): Exits;
}

function textKey(text: Text | undefined): string {
  if (text === undefined || typeof text === "string") return text ?? "";
  return [show(text), ...holesOf(text).map((hole) => hole.id)].join("\0");
}

function keyOf(effect: Effect): string {
  if (effect.kind === "spawn") return `spawn ${effect.displaced} ${effect.rebinds} ${textKey(effect.program)}`;
  if (effect.kind === "connect") return `connect ${textKey(effect.host)}\0${textKey(effect.port)}`;
  return `${effect.kind} ${textKey("path" in effect ? effect.path : "name" in effect ? effect.name : "")}`;
}

export function emit(walk: Pick<Walk, "effects">, effect: Effect): void {
  walk.effects.set(keyOf(effect), { ...effect, inScript: true });
}

export function emitProgram(walk: Walk, program: Text, flow: Flow): void {
  if (show(program).includes("/"))
    for (const path of pathsFrom(flow, program)) emit(walk, { kind: "spawn", program: path });
  else emit(walk, { kind: "spawn", program, ...(flow.displaced && { displaced: "yes" }) });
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

/** An effect that a run, once it has filled perch's holes in, may turn out not to have. */
export function emitPossible(walk: Pick<Walk, "effects">, effect: Effect, unknown: Text): void {
  const tentative = { ...effect, possible: true };
  emit(walk, holesOf(unknown).some((hole) => hole.computed) ? effect : tentative);
}

/** The shell may run a command that is written nowhere in the script. */
export function emitHiddenProgram(walk: Pick<Walk, "effects">, cause?: Text): void {
  const program = unknownFrom(cause);
  emitPossible(walk, { kind: "spawn", program }, program);
}

/** A whole script that cannot be read runs here. */
export function emitHiddenScript(walk: Pick<Walk, "effects">, cause?: Text): void {
  const unknown = unknownFrom(cause);
  emitHiddenProgram(walk, cause);
  emitPossible(walk, { kind: "write", path: unknown }, unknown);
  emitPossible(walk, { kind: "read", path: unknown }, unknown);
  emitPossible(walk, { kind: "connect", host: unknown }, unknown);
  if (!holesOf(unknown)[0]?.computed) emitPossible(walk, { kind: "passenv", name: unknown }, unknown);
}

/** Walks code that runs in a copy of the shell, so that what it changes is gone afterwards. */
export function inSubshell(walk: Walk, run: () => void): void {
  const { seen, dropped, tested } = walk;
  walk.tested = true;
  run();
  Object.assign(walk, { seen, dropped, tested });
}

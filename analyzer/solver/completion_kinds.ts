import type { Text } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import type { AbstractValue } from "../domain/store.ts";
import type { Failure } from "../facts.ts";

/** Only a shell function ends as `failed`, which is `next` with another status than 0, or `trapped`: in a trap's reach. */
export const COMPLETION_KINDS = ["next", "failed", "trapped", "break", "continue", "return", "exit", "error"] as const;
export type CompletionKind = (typeof COMPLETION_KINDS)[number];

export interface Raised extends Failure {
  /** What `err.message` is, where the file itself chose it. */
  readonly text?: Text;
  /** It may be of any kind. */
  readonly anyKind?: boolean;
  /** It is a `timeout` on its way to the block that set it; no `rescue` inside sees it. */
  readonly interrupts?: boolean;
}

export type Completion = { [Name in CompletionKind]: State | undefined } & {
  /** What `error` may be. */
  failures: readonly Raised[];
  /** An expression's value, where it completes with `next`. */
  value: AbstractValue | undefined;
};

// What the enclosing blocks and calls mean for a statement.
import type { Manifest, Place, Restriction, SourceFile, Text } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";

/** `failures` is all but refusals, as `||` handles. */
export type Reach = "none" | "failures" | "all";

/** When the tightest `timeout` ends, in seconds on the `CLOCK`. */
export interface Deadline {
  readonly earliest: number;
  readonly latest: number;
}

/** Where a manifest's relative roots lie, by the file of their entry. */
export type RootOf = (file: SourceFile) => Place;

/** The layers of policy that hold for a whole run, with the blocks of the running commands. */
export interface Rules {
  readonly key: string;
  readonly manifest: Restriction | undefined;
  /** The manifest for a test's own body. */
  readonly testManifest: Restriction | undefined;
  readonly others: readonly Restriction[];
  readonly rootOf?: RootOf;
  /** The `requires` blocks of the running commands, outermost first, and the keys of their fillings. */
  readonly ownBlocks?: readonly Manifest[];
  readonly ownKeys?: readonly string[];
}

export interface CallingContext {
  readonly rules: Rules;
  /** The manifest holds here. */
  readonly underManifest: boolean;
  readonly inTestBody: boolean;
  readonly inHook: boolean;
  readonly sandbox: Restriction["denies"];
  /** What an enclosing `rescue` or `||` takes. */
  readonly handled: Reach;
  /** What makes the analysis follow the error and not carry on: that, and `retry`. */
  readonly follows: Reach;
  /** Something runs after an error, so the state that it leaves matters. */
  readonly catching: boolean;
  /** A timeout or a signal may strike even between steps that cannot fail. */
  readonly lasting: boolean;
  readonly deadline: Deadline | undefined;
  /** In a command that a test has called, the state that the test gave it. Its dependencies start from that. */
  readonly origin?: { readonly id: number; readonly state: State };
  readonly headers: readonly { readonly name: Text; readonly value: Text }[];
}

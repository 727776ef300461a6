// What the host and the models need of a front end. They may not import one, so the analysis hands it to them.
import type { Abstract, ScriptReader, SourceFile, Text } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import type { Failure, Unknown } from "../facts.ts";
import type { Case } from "../solver/case.ts";

export interface FollowOptions {
  /** The output is wanted as a value. Otherwise it is shown. */
  readonly captures: boolean;
  /** Something goes on from the state in which a script has failed. */
  readonly needsFailure: boolean;
}

/** One way in which a program or a script ends. */
export interface Followed {
  readonly output: Text;
  /** Otherwise it may have succeeded. */
  readonly hasFailed: boolean;
  /** Takes it to have succeeded, so that what it has checked counts as intact. */
  succeed(): void;
}

/** What perch starts: a program, the script of a `shell` op, or a script that is simulated by itself. */
export type Started =
  | { readonly kind: "program"; readonly argv: readonly Text[]; readonly input: Text | undefined }
  | { readonly kind: "script"; readonly code: Text; readonly directory: Text | undefined }
  | { readonly kind: "file"; readonly file: SourceFile; readonly words: readonly Text[] };

export interface SimulateOptions {
  readonly captures: boolean;
  /** Something takes a failure. Otherwise it is worth knowing what else stands in the way. */
  readonly isRescued: boolean;
}

/** One way in which a simulated program or script ends. `failed` is any status but 0. */
export interface Ending {
  readonly state: State;
  readonly status: number | "failed";
  readonly output: Text | undefined;
}

export interface Simulated {
  readonly endings: readonly Ending[];
  /** What goes wrong on the way to these, and what the ways hang on. */
  readonly failures: readonly Failure[];
  readonly unknowns: readonly Unknown[];
  /** The refusals that nothing handles, with those behind them, and the good endings once all are removed. */
  readonly obstacles: readonly Failure[];
  readonly mended: readonly Ending[];
  /** Its commands stand in a file of their own. */
  readonly runsFile: boolean;
}

export interface FrontEnd {
  simulate(current: Case, started: Started, options: SimulateOptions): Simulated;
  followProgram(current: Case, argv: readonly Text[], input: Text | undefined, options: FollowOptions): Followed;
  followScript(current: Case, code: Text, directory: Text | undefined, options: FollowOptions): Followed;
  /** A script that is analysed by itself. */
  followScriptFile(current: Case, file: SourceFile): void;
  /** All that the gate holds a script to. */
  readonly scriptEffects: ScriptReader;
  /** The value of a perch binding, which programs see as a variable if its name is capitalised. */
  bindingOf(current: Case, name: string): Abstract | undefined;
}

declare module "../solver/analysis.ts" {
  interface Analysis {
    readonly frontEnd: FrontEnd;
  }
}

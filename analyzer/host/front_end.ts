// What the host and the models need of a front end. They may not import one, so the analysis hands it to them.
import type { Abstract, ScriptReader, SourceFile, Text } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import type { Failure, Unknown } from "../facts.ts";
import type { Case } from "../solver/case.ts";

export interface FollowOptions {
  /** The output is wanted as a value. Otherwise it is shown. */
  readonly captures: boolean;
  /** The caller goes on from the state in which a script has failed, so that state is needed. */
  readonly needsFailure: boolean;
}

/** One way in which a program or a script ends. */
export interface Followed {
  readonly output: Text;
  /** If this is false, it may have succeeded. */
  readonly hasFailed: boolean;
  /** Assumes that it succeeded, so that what it has checked counts as verified. */
  succeed(): void;
}

/** What perch starts: a program, the script of a `shell` op, or a script that is simulated by itself. */
export type Started =
  | { readonly kind: "program"; readonly argv: readonly Text[]; readonly input: Text | undefined }
  | { readonly kind: "script"; readonly code: Text; readonly directory: Text | undefined }
  | { readonly kind: "file"; readonly file: SourceFile; readonly words: readonly Text[] };

export interface SimulateOptions {
  readonly captures: boolean;
  /** Something handles a failure. If nothing does, the simulation also looks for the obstacles after it. */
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
  /** The failures on the way to these endings, and the unknowns that the endings depend on. */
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
  /** Everything in a script that the gate checks. */
  readonly scriptEffects: ScriptReader;
  /** The value of a perch binding, which programs see as a variable if its name is capitalised. */
  bindingOf(current: Case, name: string): Abstract | undefined;
}

declare module "../solver/analysis.ts" {
  interface Analysis {
    readonly frontEnd: FrontEnd;
  }
}

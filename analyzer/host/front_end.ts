// What the host and the models need of a front end. They may not import one, so the analysis hands it to them.
import type { Abstract, Effect, SourceFile, Text } from "../../language/mod.ts";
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

export interface FrontEnd {
  followProgram(current: Case, argv: readonly Text[], input: Text | undefined, options: FollowOptions): Followed;
  followScript(current: Case, code: Text, directory: Text | undefined, options: FollowOptions): Followed;
  /** A script that is analysed by itself. */
  followScriptFile(current: Case, file: SourceFile): void;
  /** All that the gate holds a script to. */
  scriptEffects(text: Text, options: { readonly windows: boolean }): readonly Effect[];
  /** The value of a perch binding, which programs see as a variable if its name is capitalised. */
  bindingOf(current: Case, name: string): Abstract | undefined;
}

declare module "../solver/analysis.ts" {
  interface Analysis {
    readonly frontEnd: FrontEnd;
  }
}

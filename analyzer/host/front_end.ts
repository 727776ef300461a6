// What the host and the models need of a front end. They may not import one, so the analysis hands it to them.
import type { Abstract } from "../../language/mod.ts";
import type { Case } from "../solver/case.ts";

export interface FrontEnd {
  /** The value of a perch binding, which programs see as a variable if its name is capitalised. */
  bindingOf(current: Case, name: string): Abstract | undefined;
}

declare module "../solver/analysis.ts" {
  interface Analysis {
    readonly frontEnd: FrontEnd;
  }
}

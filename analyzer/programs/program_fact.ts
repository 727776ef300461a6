import type { Place, Text } from "../../language/mod.ts";

/** What a started program or a script is known to do, beyond plain effects. */
export type ProgramFact =
  /** A program starts: the statement's own, one in a script, or one that a wrapper such as `sudo` starts. */
  | {
      readonly kind: "start";
      readonly argv: readonly Text[];
      /** Its name without directory or `.exe`; empty if that is unknown. */
      readonly name: string;
      /** A shell script starts it. */
      readonly inScript: boolean;
    }
  /** Text runs as code. From a `file`, all of it is meant as code; `spliced` text was put into code as it was built. */
  | {
      readonly kind: "code";
      readonly code: Text;
      /** What runs it, for a reader: `bash`, `python3`, `the system`. */
      readonly runner: string;
      readonly form: "spliced" | "file";
    }
  /** Code runs that the scan cannot see into. */
  | { readonly kind: "opaque"; readonly what: string }
  /** A whole tree is removed, or its owner or mode is changed throughout. */
  | { readonly kind: "wipe"; readonly path: Text; readonly place: Place; readonly verb: string }
  /** A harm that follows from a program's arguments alone. `what` is a clause: "`crontab` installs a schedule". */
  | { readonly kind: "conduct"; readonly conduct: Conduct; readonly what: string; readonly from?: Text };

export type Conduct = "elevates" | "persists" | "destroys" | "serves-shell" | "skips-tls" | "reads-keys";

import type { Hole, Origin, Place, SourceFile, Text } from "../language/mod.ts";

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
  | CodeFact
  /** A shell script of the project is read. Its path is as a report shows it. */
  | { readonly kind: "script"; readonly file: SourceFile }
  /** A package manager installs this package. */
  | { readonly kind: "install"; readonly name: Text }
  /** Code runs that the scan cannot see into. */
  | { readonly kind: "opaque"; readonly what: string }
  /** The table lacks this program, or this use of it, so it may reach more than the other facts say. */
  | { readonly kind: "unknown-reach"; readonly name: string }
  /** A word that decides what a line does has been merged with others. `what` names it: "the mode of `chmod`". */
  | { readonly kind: "lost-word"; readonly what: string }
  | WipeFact
  /** A harm that follows from a program's arguments alone. `what` is a clause: "`crontab` installs a schedule". */
  | { readonly kind: "conduct"; readonly conduct: Conduct; readonly what: string; readonly argv: readonly Text[] };

/** A whole tree is removed, or its owner or mode is changed throughout. */
export interface WipeFact {
  readonly kind: "wipe";
  /** As it was given. */
  readonly path: Text;
  readonly place: Place;
  readonly verb: string;
  /** The shell fills this in for a command of a script. */
  accidents?: readonly Accident[];
}

/** A way in which a command comes to another path than the one that its author meant. */
export interface Accident {
  /** `elsewhere` leaves the program without a path, so it takes the working directory. `split-input` is typed text. */
  readonly kind: "empty" | "elsewhere" | "split" | "split-input" | "split-by-xargs" | "failed-cd" | "stray-blank";
  /** A clause: "`cd build` fails". */
  readonly cause?: string | undefined;
  readonly origin?: Origin | undefined;
  /** Where it then leads, if that is known. */
  readonly place?: Place;
}

/** Text runs as code. */
export interface CodeFact {
  readonly kind: "code";
  readonly code: Text;
  /** What runs it, for a reader: "`bash`", "the shell". */
  readonly runner: string;
  /** `inline` code was built as text; `stream` code is the content of a file or of the standard input. */
  readonly form: "inline" | "stream";
  /** The file that holds it. */
  readonly path?: Text;
  /** The statement itself starts the file, as a program of this name. */
  readonly program?: string;
  /** For shell code, the holes that can bring syntax with them. In any other code they all can. */
  readonly liveHoles?: readonly Hole[];
}

export type Conduct =
  | "elevates"
  | "persists"
  | "destroys"
  | "loses-data"
  | "serves-shell"
  | "skips-tls"
  | "reads-keys"
  | "changes-remote";

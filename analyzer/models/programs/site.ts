import type { Origin, SourceFile, Text } from "../../../language/mod.ts";
import type { Scene } from "./scene.ts";

export interface ScriptRun {
  readonly code: Text;
  readonly runner: string;
  readonly form: "inline" | "stream";
  readonly path?: Text;
  /** Present if the code is a script of the project. */
  readonly file?: SourceFile | undefined;
  /** `$0`, then `$1` and on. */
  readonly parameters?: readonly Text[];
  readonly input?: Text | undefined;
  /** It ends at the first command that fails. */
  readonly errexit?: boolean;
}

/** What all that one statement starts has in common. Programs start scripts and scripts start programs through it. */
export interface Follower {
  readonly scene: Scene;
  program(argv: readonly Text[], input: Text | undefined, site: Site): Text;
  script(run: ScriptRun, site: Site): Text;
  /** Counts one step. Past the budget or the nesting limit it reports the rest as unseen, and answers false. */
  proceed(site: Site): boolean;
  /** Counts work that is no command. */
  spend(steps: number): void;
  /** Whether to leave out a further round of a loop or call of a function, so that the budget lasts to the script's end. */
  skipsRepeat(): boolean;
  /** A number that it has not given before. */
  serial(): number;
}

/** A process substitution: what can be read from it, or what takes the text that is written to it. */
export type Stream = Text | ((data: Text) => void);

/** The circumstances in which a program starts. */
export interface Site {
  readonly follower: Follower;
  /** Files elsewhere are not this machine's. Harm to a `remote` machine counts; harm inside a `container` does not. */
  readonly realm: "local" | "remote" | "container";
  readonly depth: number;
  readonly inScript: boolean;
  /** Where relative paths start, if not in the statement's working directory. */
  readonly directory: Text | undefined;
  /** What scripts and wrappers have set. A variable has one text for each value that it may have. */
  readonly variables: ReadonlyMap<string, readonly Text[]>;
  /** By their paths, such as `/dev/fd/63`. */
  readonly streams: ReadonlyMap<string, Stream>;
  /** What a script has hash-checked on the way here. */
  readonly verified: readonly Origin[];
  /** Takes content that is known to be intact if the program succeeds. */
  readonly vouch: (content: Text) => void;
  /** Takes what arrives from the network. */
  readonly receive?: (content: Text) => void;
}

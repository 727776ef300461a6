import type { SourceFile, Text } from "../../../language/mod.ts";
import type { ProgramContext } from "./context.ts";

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
  /** The shell that is started, unless the code says so itself with `#!`. */
  readonly shell?: string | undefined;
  /** The options of `set -o` that are on at the start. */
  readonly options?: readonly string[];
}

/** The status with which a starter reports that its program has failed, where BSD's version differs from the others. */
export type StatusAfter = (failed: number | undefined) => { readonly usual: number; readonly bsd: number };

/** Starts a program, which is sure to start or only may, and gives its output. */
export type Start = (isSure: boolean) => Text;

/** How a simulation follows a starter that goes on after its program has failed, and then fails itself. */
export interface Repeater {
  /** Each of these starts comes about, one after another. */
  inTurn(starts: readonly Start[]): Text;
  /**
   * It is not known how often the program starts, and `run` says what it may do. The starter may fail as the `samples`
   * would, which leave no other trace. `hasFailed` says that one of them has ended with a status other than 0.
   */
  perhaps(samples: readonly Start[], run: () => Text): { output: Text; hasFailed: boolean };
}

/** What all that one command starts has in common. Programs start scripts and scripts start programs through it. */
export interface Follower {
  readonly context: ProgramContext;
  program(argv: readonly Text[], input: Text | undefined, site: Site): Text;
  script(run: ScriptRun, site: Site): Text;
  /** Only a simulation has one. */
  repeater?(statusAfter: StatusAfter): Repeater | undefined;
  /** What a path such as `/dev/fd/63` leads to. */
  stream(path: string, isWritten?: boolean): Stream | undefined;
  /** `/dev/fd/N` for a path that opens this descriptor, such as a link to `/dev/stdout`. Any other stays as it is. */
  plainPath?(path: Text): Text;
  /** Records content that is known to be verified if the program succeeds. */
  verifyOnSuccess(content: Text, expected: Text): void;
  /** Records that the program may compute a hash from its input, these texts or any file, and may rewrite the named files. */
  exposeTo?(input: Text, texts: readonly Text[], inNamedFiles: () => readonly Text[]): void;
  /** Whether `exposeTo` has found that the program's output may be computed from a download. */
  readonly mayKnowDownload?: boolean;
  /** Its output may rest on what the run believes a file to hold. */
  hasReadFiles: boolean;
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
  /** Only wrappers that pass on its output and status, as `sudo` does, stand between it and its starter. */
  readonly isDirect: boolean;
  /** What wrappers have set. A variable has one text for each value that it may have. */
  readonly variables: ReadonlyMap<string, readonly Text[]>;
  /** What the script that starts it has set. */
  readonly shellVariable?: ((name: string) => Text | undefined) | undefined;
}

/** Every start copies its site, and V8 runs this several times as fast as `copyWith`. */
export function siteWith(site: Site, changes: Partial<Site>): Site {
  const { follower, realm, depth, inScript, isDirect, directory, variables, shellVariable } = site;
  return Object.assign({ follower, realm, depth, inScript, isDirect, directory, variables, shellVariable }, changes);
}

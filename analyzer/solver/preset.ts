// What the solver is told before it starts. `presets.ts` names the combinations that are used, and `host/` has the hosts.
import type { Text } from "../../language/mod.ts";
import type { DescribedHost, Oracles } from "../settings.ts";

/** The machine that a run is taken to happen on. Any answer may be `undefined`, for "that is not known". */
export interface Host {
  /**
   * Someone has described it. What they left out is then taken to be as usual, and an answer holds for the whole run.
   * Of an unknown host nothing is assumed: a variable may be unset, and a program may change any answer.
   */
  readonly isDescribed: boolean;
  readonly os: string | undefined;
  readonly arch: string | undefined;
  /** The directory that the run starts in. */
  readonly cwd: string | undefined;
  /** What programs and servers answer, and which files exist. */
  readonly oracles: Oracles;
  /** Its shells and its flavour of the common tools. */
  readonly system?: DescribedHost["system"];
  /** Nobody can be asked there. */
  readonly lacksTerminal?: boolean;
  /** What the host itself forbids. */
  readonly restriction: Pick<DescribedHost, "denies" | "hosts" | "readRoots" | "writeRoots"> | undefined;
  /** A variable's value, or `false` if it is unset. */
  variable(name: string): string | false | undefined;
  /** Whether the variable is known to be set, even if to something unknown. */
  setsVariable(name: string): boolean;
  /** Whether a program of this name is on the PATH. */
  hasProgram(name: Text): boolean | undefined;
}

/** One kind of analysis: its host, what it tracks, and what a failure does. The fields are independent of each other. */
export interface Preset {
  readonly name: string;
  readonly host: Host;

  /** Only the run changes files, so what it knows of one stays true: that it exists, what it holds, that it is gone. */
  readonly trustsFiles: boolean;
  /** Follows where data comes from and goes to: traces, what files hold, what is sent and printed, hash checks. */
  readonly tracksDataFlow: boolean;
  /** Asks the table of well-known programs what a started program or script does. */
  readonly usesProgramTable: boolean;
  /** Follows every script, and records what each of its variables, tests and paths has come to. */
  readonly observesScripts?: boolean;
  /** Keeps a clock, so that a time limit ends a run only where it may really be reached. */
  readonly tracksTime: boolean;
  /** Records what an open question hangs on, so that a report can say what it would have to be told. */
  readonly tracksUnknowns: boolean;
  /** Follows a recursion call by call while its values are known, where otherwise it generalises at once. */
  readonly unrollsRecursion: boolean;

  /** A failure ends its path or leads to its handler. Otherwise the analysis recovers, to look at what follows too. */
  readonly failureEndsPath: boolean;
  /** Any step may fail or be interrupted, whatever its model says, so every handler is reached. */
  readonly anyStepMayFail: boolean;
}

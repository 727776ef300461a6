// Runs the model of a known program in a case, and the scripts that the program asks for.
import { concat, known, type Origin, originsOf, show, type Text } from "../../language/mod.ts";
import { LINKED } from "../domain/locations.ts";
import { CaseProgramContext } from "../models/program_context.ts";
import { Call } from "../models/programs/call.ts";
import { hasFilter } from "../models/programs/filters/mod.ts";
import type { Follower, Repeater, ScriptRun, Site, StatusAfter, Stream } from "../models/programs/site.ts";
import { startProgram, systemProgramName } from "../models/programs/start_program.ts";
import { traitsOf } from "../models/programs/table/mod.ts";
import type { Case } from "../solver/case.ts";
import { exposeToProgram, independentOf, mayHaveStoredDownload, noteObtained } from "../solver/exposure.ts";
import { verify } from "../solver/holes.ts";
import { runChildShell } from "./child_shells.ts";
import type { Command } from "./command.ts";
import { channelOf, pendingInput, plainPath, write } from "./descriptors.ts";
import type { Wanted } from "./exits.ts";
import type { Field } from "./fields.ts";
import { noteSignal } from "./signal_senders.ts";
import { SimulatedStart, simulateProgram, simulateScript } from "./simulation/programs.ts";
import { RepeatedStarts } from "./simulation/repeated_starts.ts";
import { assignedValue } from "./variables.ts";

/** What the starter of a program wants of it. */
export interface Use {
  readonly captures: boolean;
  readonly wanted: Wanted;
}

const NO_VARIABLES: Site["variables"] = new Map();

const namesDescriptor = (word: Text): boolean => show(word).includes("/fd/");

const isFilter = (name: string): boolean => hasFilter(name) || traitsOf(name).wantsInput === true;

/** One start of a program, with all that it starts in turn. */
export class ProgramStart implements Follower {
  readonly current: Case;
  readonly context: CaseProgramContext;
  /** The shell command that starts it, unless perch does. */
  readonly command: Command | undefined;
  readonly use: Use;
  readonly verifiedOnSuccess: (readonly Origin[])[] = [];
  /** The command's words, which also say where they may split or vanish. */
  fields: readonly Field[] = [];
  hasReadFiles = false;
  mayKnowDownload = false;
  /** How the script ended whose status is the program's. */
  scriptStatus: "ok" | "failed" | undefined = undefined;
  exitCode: number | undefined = undefined;
  mayNotEnd = false;
  readonly simulated: SimulatedStart | undefined;

  constructor(current: Case, use: Use, command?: Command) {
    this.current = current;
    this.simulated = current.analysis.host.isDescribed ? new SimulatedStart(this) : undefined;
    this.context = this.simulated?.context ?? new CaseProgramContext(current);
    this.use = use;
    this.command = command;
  }

  site(directory?: Text): Site {
    const { command } = this;
    return {
      follower: this,
      realm: command?.shell.realm ?? "local",
      depth: command ? 1 : 0,
      inScript: command !== undefined,
      isDirect: true,
      directory,
      variables: NO_VARIABLES,
      shellVariable: command && ((name) => assignedValue(command, name)),
    };
  }

  program(argv: readonly Text[], input: Text | undefined, site: Site): Text {
    if (this.simulated) return simulateProgram(this, this.simulated, argv, input, site);
    if (this.command) noteSignal(this.current, argv);
    return this.#obtained(argv[0] ?? "", startProgram(argv, input, site));
  }

  /** Records when the output was made, for a later hash check that takes its expected hash from it. */
  #obtained(program: Text, expected: Text): Text {
    if (!this.current.analysis.preset.tracksDataFlow) return expected;
    const { mayKnowDownload } = this;
    if (!mayKnowDownload && !this.hasReadFiles && isFilter(systemProgramName(program))) return expected;
    // The program may print more than the table expects, and known text would pass for the script's own.
    const mayAddHash = mayKnowDownload && !this.scriptStatus && known(expected) !== undefined;
    const output = mayAddHash ? concat(expected, this.context.unknown("program", show(program))) : expected;
    noteObtained(this.current, output);
    return output;
  }

  script(run: ScriptRun, site: Site): Text {
    return (this.simulated ? simulateScript : runChildShell)(this, run, site);
  }

  repeater(statusAfter: StatusAfter): Repeater | undefined {
    return this.simulated && new RepeatedStarts(this, this.simulated, statusAfter);
  }

  plainPath(path: Text): Text {
    return plainPath(this.current, path);
  }

  stream(path: string, isWritten = false): Stream | undefined {
    const { command } = this;
    const descriptor = Number(/^\/dev\/fd\/(\d+)$/.exec(path)?.[1]);
    if (!command || Number.isNaN(descriptor) || channelOf(command, descriptor).kind === "outside") return undefined;
    return (isWritten ? undefined : pendingInput(command, descriptor)) ?? ((data) => write(command, data, descriptor));
  }

  verifyOnSuccess(content: Text, expected: Text): void {
    this.verifiedOnSuccess.push(independentOf(this.current, originsOf(content), expected));
  }

  exposeTo(input: Text, texts: readonly Text[], inNamedFiles: () => readonly Text[]): void {
    const { current, hasReadFiles } = this;
    if (!current.analysis.preset.tracksDataFlow) return;
    // In a script, a pipe can be opened by a name such as `/dev/fd/63`, or by a link to that.
    const mayOpenPipe = this.command !== undefined && (texts.some(namesDescriptor) || current.isMarked(LINKED));
    const named = mayOpenPipe || mayHaveStoredDownload(current) ? inNamedFiles() : [];
    if (exposeToProgram(current, [input, ...texts], named)) this.mayKnowDownload = true;
    // That look at the files says nothing about how far the program's output is trusted.
    this.hasReadFiles = hasReadFiles;
  }

  /** The program has succeeded, so what it has checked is intact. */
  succeed(): void {
    for (const origins of this.verifiedOnSuccess) verify(this.current, origins);
  }
}

/** The shell itself as a program, for the files that it opens. */
export function callFor(command: Command, name = "the shell", args: readonly Text[] = [], input?: Text): Call {
  return new Call(
    name,
    args,
    input,
    new ProgramStart(command.current, { captures: false, wanted: "all" }, command).site(),
  );
}

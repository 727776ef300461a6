import { dirname, relative, sep } from "node:path";
import { type CommandLine, PerchError, type PolicyFlags, type Program } from "../../language/mod.ts";
import {
  checkHostFile,
  failsGate,
  type HostChoice,
  HostError,
  hostsOf,
  simulate,
  type SimulatedRun,
} from "../../simulator/mod.ts";
import { UsageError } from "../frame/mod.ts";
import { PLAIN } from "../output/mod.ts";
import { createScriptReader } from "../scan/script_reader.ts";
import { documentOf, type SimulationDocument } from "./document.ts";
import { hostChoiceOfWords } from "./host_flags.ts";
import { outlineOf, type RunOutline } from "./outline.ts";
import { closingLines, tally } from "./summary.ts";
import { renderText } from "./text.ts";

interface Request {
  /** Where a real run would start. Only the relative path from there to the file is used. */
  readonly cwd: string;
  readonly command?: string;
  readonly args?: readonly string[];
  readonly followedBy?: readonly CommandLine[];
  readonly policy?: PolicyFlags;
}

/** A wrong host, command or argument is a `UsageError`. `inputs` gets the scripts that were read. */
export function simulatedRuns(
  program: Program,
  { cwd, command, args, followedBy, policy }: Request,
  choose: () => HostChoice,
  inputs = new Map<string, Uint8Array>(),
): SimulatedRun[] {
  const { path } = program.root;
  const scriptDirectory = path === "-" ? undefined : relative(cwd, dirname(path)).replaceAll(sep, "/") || undefined;
  const readScript = path === "-" ? undefined : createScriptReader(dirname(path), inputs);
  try {
    return simulate(program, {
      hosts: hostsOf(choose()),
      command,
      args,
      followedBy,
      flags: policy,
      scriptDirectory,
      readScript,
    });
  } catch (error) {
    if (error instanceof HostError) throw new UsageError(error.message, error.help);
    throw error instanceof PerchError ? new UsageError(error.message, error.help, error.kind) : error;
  }
}

interface ServedRequest extends Request {
  /** A parsed host file. */
  readonly fixture?: unknown;
  /** Words such as `--sim-os=linux`. */
  readonly hostFlags?: readonly string[];
}

export interface ServedSimulation {
  /** Whether the command line would exit 0. */
  readonly ok: boolean;
  readonly document: SimulationDocument;
  readonly text: string;
  readonly outline: { readonly runs: readonly RunOutline[]; readonly closing: readonly string[] };
}

/** One simulation for a server. */
export function simulateRequest(program: Program, request: ServedRequest): ServedSimulation {
  const { fixture, hostFlags = [] } = request;
  const runs = simulatedRuns(program, request, () => {
    const choice = hostChoiceOfWords(hostFlags);
    const given = fixture === undefined ? [] : [{ name: "fixture", file: checkHostFile(fixture, '"fixture"') }];
    return { ...choice, files: [...(choice.files ?? []), ...given] };
  });
  return {
    ok: !runs.some((run) => failsGate(run)),
    document: documentOf(runs),
    text: renderText(runs, PLAIN, true),
    outline: { runs: runs.map(outlineOf), closing: [tally(runs), ...closingLines(runs)] },
  };
}

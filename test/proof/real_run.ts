import { join } from "node:path";
import { Writable } from "node:stream";
import { type Observer, type RunResult, runCommand, type Step } from "../../interpreter/mod.ts";
import type { PerchError, PolicyFlags, Program, Statement } from "../../language/mod.ts";
import type { Stage, Start, Traces } from "./stage.ts";
import type { Trial } from "./trial.ts";

export interface Ended {
  readonly step: Step;
  readonly error: PerchError | undefined;
  /** An `exit` passed through it, so it neither succeeded nor failed. */
  readonly exited: boolean;
}

export interface RealRun {
  readonly result: RunResult;
  readonly reached: ReadonlySet<Statement>;
  readonly steps: readonly Ended[];
  readonly output: string;
  readonly traces: Traces;
}

/** The operator's flags, with the host's own limits made real as further flags. */
export function realFlags({ flags, machine }: Trial): PolicyFlags {
  const { hosts } = machine;
  const allowHost =
    hosts && flags.allowHost ? flags.allowHost.filter((name) => hosts.includes(name)) : (hosts ?? flags.allowHost);
  return { ...flags, deny: [...(flags.deny ?? []), ...machine.denies], allowHost };
}

export async function reallyRun(
  program: Program,
  trial: Trial,
  flags: PolicyFlags,
  stage: Stage,
  start?: Start,
): Promise<RealRun> {
  const reached = new Set<Statement>();
  const steps: Ended[] = [];
  const exited = new Set<Step>();
  let output = "";
  const observer: Observer = {
    reach: (statement) => void reached.add(statement),
    end(step, { error }) {
      if (step.name === "exit" && !error)
        for (let open: Step | undefined = step; open; open = open.parent) exited.add(open);
      steps.push({ step, error, exited: exited.has(step) && !error });
    },
  };
  const stream = new Writable({
    write(chunk: Buffer, _, done) {
      output += chunk.toString();
      done();
    },
  });
  const options = {
    cwd: join(stage.root, "work"),
    env: stage.environment(trial.machine),
    streams: { stdout: stream, stderr: stream },
    flags,
    followedBy: trial.followedBy,
    observers: [observer],
  };
  const args = trial.args.map((word) => stage.fill(word));
  const { result, traces } = await stage.perform(
    trial.machine,
    () => runCommand(program, "main", args, options),
    start,
  );
  return { result, reached, steps, output, traces };
}

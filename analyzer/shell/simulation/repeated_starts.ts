// Programs that `xargs` and `find` start any number of times, and whose failure is theirs too.
import { concat, type Text } from "../../../language/mod.ts";
import type { State } from "../../domain/state.ts";
import { hasBsdTools } from "../../host/systems/tool_options.ts";
import type { Repeater, Start, StatusAfter } from "../../models/programs/site.ts";
import { type Attempt, attempt } from "../../solver/attempts.ts";
import { MAX_SURE_STARTS } from "../../solver/limits.ts";
import type { ProgramStart } from "../program_start.ts";
import type { SimulatedStart } from "./programs.ts";

export class RepeatedStarts implements Repeater {
  readonly #start: ProgramStart;
  readonly #simulated: SimulatedStart;
  readonly #statusAfter: StatusAfter;

  constructor(start: ProgramStart, simulated: SimulatedStart, statusAfter: StatusAfter) {
    this.#start = start;
    this.#simulated = simulated;
    this.#statusAfter = statusAfter;
  }

  inTurn(starts: readonly Start[]): Text {
    const [start, simulated] = [this.#start, this.#simulated];
    const { current } = start;
    // An oracle may have said what the starter itself prints.
    const { output: own } = simulated;
    let printed: Text = "";
    let told: Text | undefined = "";
    for (const [at, run] of starts.entries()) {
      const finish = (): Text => concat(...starts.slice(at + 1).map((later) => later(false)));
      simulated.output = undefined;
      start.scriptStatus = undefined;
      printed = concat(printed, this.#surely(run, finish));
      told = told === undefined || simulated.output === undefined ? undefined : concat(told, simulated.output);
      const stops = this.#takeStatus() || at + 1 === MAX_SURE_STARTS || current.isCrowded;
      if (stops && at + 1 < starts.length) {
        simulated.output = own;
        return concat(printed, finish());
      }
    }
    simulated.output = own ?? told;
    return printed;
  }

  perhaps(samples: readonly Start[], run: () => Text): { output: Text; hasFailed: boolean } {
    const [start, simulated] = [this.#start, this.#simulated];
    const { current } = start;
    const { status, output: told, probe, isSample } = simulated;
    let hasFailed = false;
    simulated.isSample = true;
    const { errors } = this.#aside(current.state, () => {
      for (const sample of samples) {
        sample(true);
        hasFailed = start.scriptStatus === "failed" || simulated.status !== 0;
        if (hasFailed) return;
      }
    });
    Object.assign(simulated, { status, output: told, probe, isSample });
    start.scriptStatus = start.exitCode = undefined;
    start.mayNotEnd = false;
    const output = run();
    const [code] = this.#statuses();
    // `run` has looked for the program too.
    for (const { failure } of errors.filter((error) => error.failure.kind !== "bin_not_found")) {
      const message = failure.definite ? `possibly, ${failure.message}` : failure.message;
      current.errors.push({ failure: { ...failure, message, definite: false, code }, state: current.state });
    }
    return { output, hasFailed };
  }

  /** A model's own failure, such as a missing file, is an error of the case and may end it. The starter goes on. */
  #surely(run: Start, finish: () => void): Text {
    const { errors } = this.#start.current;
    const { context } = this.#simulated;
    const [earlier, starter] = [errors.length, context.running];
    try {
      return run(true);
    } finally {
      context.running = starter;
      const [code] = this.#statuses();
      for (const { failure, state } of errors.splice(earlier))
        errors.push({ failure: { ...failure, code: failure.code ?? code }, state: this.#aside(state, finish).state });
    }
  }

  /** Whether the last start has failed. If so, the starter's own status takes the place of the program's. */
  #takeStatus(): boolean {
    const [start, simulated] = [this.#start, this.#simulated];
    const isScript = start.scriptStatus === "failed";
    const hasFailed = isScript || simulated.finalStatus(start.current) !== 0;
    simulated.probe = undefined;
    if (isScript) start.exitCode = start.current.choose(this.#statuses());
    else if (hasFailed) simulated.status = start.current.choose(this.#statuses());
    return hasFailed;
  }

  #statuses(): readonly number[] {
    const { os } = this.#start.current.analysis.host;
    const { usual, bsd } = this.#statusAfter(this.#start.exitCode);
    return os === undefined ? [usual, bsd] : hasBsdTools(os) ? [bsd] : [usual];
  }

  /** As `attempt`, for a step that starts programs. */
  #aside(from: State, step: () => void): Attempt {
    const { context } = this.#simulated;
    const starter = context.running;
    const result = attempt(this.#start.current, from, step);
    context.running = starter;
    return result;
  }
}

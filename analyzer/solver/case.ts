// One case of one statement. Code that runs in a case looks concrete: it reads one value of each binding and
// gets one answer to each question. `splitCases` runs it again for every other choice and joins the results, so paths are
// enumerated within a statement and never across statements.
import { type ErrorKind, PerchError } from "../../language/mod.ts";
import { withRecovery } from "../domain/state.ts";
import type { Mutable } from "../domain/lattice.ts";
import type { Fact, FactBody, Unknown } from "../facts.ts";
import { CASE_ENDED, Choices } from "./choices.ts";
import type { Raised } from "./completion.ts";
import { reaches } from "./context.ts";

export { CASE_ENDED, type CaseSite } from "./choices.ts";

export type FailureDetails = Partial<Omit<Raised, "kind" | "message" | "handled">>;

const NO_UNKNOWNS: readonly Unknown[] = [];

/** A case's choices, with the facts and failures that it comes to. */
export class Case extends Choices {
  /** Records a fact of this statement. It adds the place to the given object, so pass a fresh one. */
  emit(fact: FactBody): void {
    this.dependencies += 1;
    const { span, op, silent, script } = this.site;
    if (silent) return;
    const placed: FactBody & Partial<Mutable<Fact>> = fact;
    placed.span = script?.statement ?? span;
    placed.op = op;
    if (script?.isInFile) placed.scriptLine = span;
    this.analysis.frame.activation.facts.push(placed as Fact);
  }

  private record(kind: Raised["kind"], message: string, details: FailureDetails, definite = true): void {
    const { span, op } = this.site;
    this.dependencies += 1;
    const handled = kind !== "exit" && !details.interrupts && reaches(this.context.handled, kind);
    const failure = { kind, message, span, op, definite, handled, ...details };
    const { unknowns: own = NO_UNKNOWNS } = details;
    failure.unknowns = this.unknowns.length === 0 ? own : this.unknowns.concat(own);
    this.errors.push({ failure, state: this.context.catching ? this.refined() : this.state });
  }

  /** The statement may fail here, or go on. */
  mayFail(kind: ErrorKind, message: string, details: FailureDetails = {}): void {
    if (!this.state.recovering)
      this.record(kind, message, "definite" in details ? { ...details, definite: false } : details, false);
  }

  /**
   * The statement fails here, for a reason outside the file's own logic. The analysis carries on as if it had not, so that
   * one pass finds every obstacle, unless a simulation is to follow the error to its handler.
   */
  failAndRecover(kind: ErrorKind, message: string, details: FailureDetails = {}): void {
    if (!this.state.recovering || details.obstacle || details.fault) this.record(kind, message, details);
    if (this.analysis.preset.failureEndsPath && reaches(this.context.follows, kind)) throw CASE_ENDED;
    this.state = withRecovery(this.state, true);
  }

  /** The statement fails here, and nothing after it is reached. */
  end(kind: Raised["kind"], message: string, details: FailureDetails = {}): never {
    if (!this.state.recovering) this.record(kind, message, details);
    else if (kind === "user_fail" || kind === "exit") this.state = withRecovery(this.state, false);
    throw CASE_ENDED;
  }

  /** As `end`, but a check or a scan stops only at the file's own verdict: what follows any other failure is worth a look. */
  fail(kind: Raised["kind"], message: string, details: FailureDetails = {}): never {
    if (this.analysis.preset.failureEndsPath || kind === "user_fail" || kind === "assert_failed" || kind === "exit")
      this.end(kind, message, details);
    this.failAndRecover(kind, message, details);
    throw CASE_ENDED;
  }

  /** Runs a step of the language's own code, whose errors are the statement's. */
  guard<T>(step: () => T, details?: FailureDetails): T {
    try {
      return step();
    } catch (error) {
      return this.failWith(error, details);
    }
  }

  /** Fails with an error of the language's own code. Anything else is thrown on. */
  failWith(error: unknown, details?: FailureDetails): never {
    if (!(error instanceof PerchError)) throw error;
    return this.fail(error.kind, error.message, { code: error.code, ...details });
  }
}

// How a run is watched. Every text here has its secrets masked, but may still hold control characters.
import type { PerchError, Span, Statement } from "../language/mod.ts";

export interface Step {
  /** An `op` (a program, `pipe` and `assert` count), a `call` of a command or template, or a `block`. */
  readonly kind: "op" | "call" | "block";
  /** The op's name, `exec`, the callee or the block's keyword. */
  readonly name: string;
  /** Its arguments, with placeholders filled. One that cannot be filled stays as it was written. */
  readonly args: readonly string[];
  /** The binding that takes its value. */
  readonly capture: string | undefined;
  /** The name that the run was invoked with. */
  readonly command: string;
  readonly span: Span;
  /** Absent for the invoked command, which is the first step of a run and has depth 0. */
  readonly parent: Step | undefined;
  readonly depth: number;
}

export interface Outcome {
  readonly ms: number;
  readonly error: PerchError | undefined;
  /** A dry run or an answer to `ask` kept it from running. */
  readonly skipped: boolean;
}

/** A host that a confined program asked perch's proxy for. */
export interface Contact {
  readonly host: string;
  readonly port: number;
  /** Why the proxy did not pass it on. */
  readonly refusal?: PerchError;
}

/** The steps of `parallel` branches interleave; `parent` tells them apart. */
export interface Observer {
  start?(step: Step): void;
  end?(step: Step, outcome: Outcome): void;
  /** Once, before anything else, with the words after the command's name. */
  begin?(command: string, words: readonly string[]): void;
  /** An op is about to read this absolute path, or a program is given a word that would name it. */
  input?(path: string): void;
  contact?(contact: Contact): void;
  /** A statement is about to run. */
  reach?(statement: Statement): void;
  /** An `if` or `match` took this arm. The index after the last arm is `else`, written or not. */
  branch?(statement: Statement, arm: number): void;
}

export interface ReportNode {
  readonly step: Step;
  /** Absent while the step is running. */
  outcome?: Outcome;
  readonly children: ReportNode[];
}

/** An observer that collects the steps of a run as a tree. */
export function createReportTree(): Observer & { readonly roots: readonly ReportNode[] } {
  const roots: ReportNode[] = [];
  const running = new Map<Step | undefined, ReportNode>();
  return {
    roots,
    start(step) {
      const node: ReportNode = { step, children: [] };
      (running.get(step.parent)?.children ?? roots).push(node);
      running.set(step, node);
    },
    end(step, outcome) {
      const node = running.get(step);
      if (node) node.outcome = outcome;
      running.delete(step);
    },
  };
}

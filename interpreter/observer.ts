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

/** The `sources` of a command, as it found them. */
export interface WatchedSources {
  /** Each is one of these absolute paths, or lies beneath one. They need not exist. */
  readonly bases: readonly string[];
  /** Whether a file at this absolute path would be one of them, or a directory there could hold one. */
  concerns(path: string, isDirectory: boolean): boolean;
  haveChanged(): Promise<boolean>;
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
  /** A command with `sources` is about to run, or to be skipped. */
  sources?(sources: WatchedSources): void;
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
  /** How many steps beneath it were left out, once the tree was full. */
  omitted?: number;
}

/** A tree with this many steps is full. */
const MOST_REPORTED_STEPS = 100_000;

const sizeOf = ({ children, omitted = 0 }: ReportNode): number =>
  children.reduce((size, child) => size + sizeOf(child), 1 + omitted);

/**
 * An observer that collects the steps of a run as a tree. Of the steps that start once it is full, each parent keeps
 * only the last that failed, so the way to a run's error is always there.
 */
export function createReportTree(
  mostSteps = MOST_REPORTED_STEPS,
): Observer & { readonly roots: readonly ReportNode[] } {
  const roots: ReportNode[] = [];
  const running = new Map<Step | undefined, ReportNode>();
  const surplus = new Set<Step>();
  const lastFailures = new WeakMap<ReportNode, ReportNode>();
  let count = 0;

  function omit(parent: ReportNode, node: ReportNode): void {
    parent.children.splice(parent.children.lastIndexOf(node), 1);
    parent.omitted = (parent.omitted ?? 0) + sizeOf(node);
  }

  return {
    roots,
    start(step) {
      const node: ReportNode = { step, children: [] };
      (running.get(step.parent)?.children ?? roots).push(node);
      running.set(step, node);
      if ((count += 1) > mostSteps) surplus.add(step);
    },
    end(step, outcome) {
      const [node, parent] = [running.get(step), running.get(step.parent)];
      if (node) node.outcome = outcome;
      running.delete(step);
      if (!surplus.delete(step) || !node || !parent) return;
      const unwanted = outcome.error ? lastFailures.get(parent) : node;
      if (outcome.error) lastFailures.set(parent, node);
      if (unwanted) omit(parent, unwanted);
    },
  };
}

// One evaluation of a program or a script in a simulation, and the failures that it meets.
//
// A command that the host refuses fails as it really would. To find what else stands in the way, the script is then
// evaluated again as if the host had been mended, and so on until nothing new turns up.
import type { Span } from "../../../language/mod.ts";
import { fixedLocation } from "../../domain/locations.ts";
import type { State } from "../../domain/state.ts";
import type { Activation, CommandVisit, Failure, ScriptVisits, Unknown } from "../../facts.ts";
import type { Analysis } from "../../solver/analysis.ts";
import { type Case, CASE_ENDED } from "../../solver/case.ts";
import { load } from "../../solver/joins.ts";

/** The obstacle that a script has just tested for, by its index in `Pass.suspects`. An `exit` that follows is due to it. */
export const SUSPECT = fixedLocation("history", "suspected obstacle");

export const obstacleKey = ({ obstacle }: Pick<Failure, "obstacle">): string => obstacle?.help ?? "";

const failureKey = ({ message, handled, definite }: Failure): string => `${handled} ${definite} ${message}`;

export class Pass {
  /** Where the next command is recorded, and the activation in which that was entered. */
  parent: ScriptVisits;
  activation: Activation;
  /** The command that is being evaluated. There is none while perch itself starts a program. */
  visit: CommandVisit | undefined;
  /** The script handles its failure, or that of a command round it. */
  isHandled = false;
  readonly bodies = new Map<Activation, ScriptVisits>();
  /** The calls that some command has claimed as its own. */
  readonly claimed = new Set<object>();
  readonly failures: Failure[] = [];
  readonly suspects: Failure[] = [];
  /** The variables in which the script has noted one of the `suspects`, as in `missing="$missing curl"`. */
  readonly blamedVariables = new Set<string>();
  /** Those of them that a failed probe has only left unassigned. */
  readonly skippedVariables = new Set<string>();
  readonly unknowns: Unknown[] = [];
  /** The obstacles that are taken to be removed. In the first pass there are none. */
  readonly mended: ReadonlySet<string>;
  /** perch itself takes any failure of the script, as `try_shell` and `rescue` do. */
  private readonly isRescued: boolean;
  private failureKeys: Set<string> | undefined = undefined;

  constructor(root: ScriptVisits, activation: Activation, mended: ReadonlySet<string>, isRescued: boolean) {
    this.isRescued = isRescued;
    this.parent = root;
    this.activation = activation;
    this.mended = mended;
  }

  record(failure: Failure): void {
    const shown = this.isRescued ? { ...failure, handled: true } : failure;
    const { visit } = this;
    const failureKeys = (this.failureKeys ??= new Set());
    if (visit && !visit.own.map(failureKey).includes(failureKey(shown))) visit.own = [...visit.own, shown];
    if (failureKeys.has(failureKey(failure))) return;
    failureKeys.add(failureKey(failure));
    this.failures.push(failure);
  }

  suspect(failure: Failure): number {
    const index = this.suspects.findIndex(({ message }) => message === failure.message);
    return index < 0 ? this.suspects.push(failure) - 1 : index;
  }
}

declare module "../../solver/analysis.ts" {
  interface Analysis {
    pass: Pass | undefined;
  }
}

/** The current pass, or `undefined` outside a simulation. */
export const passOf = (analysis: Analysis): Pass | undefined => analysis.pass;

export function during<T>(analysis: Analysis, pass: Pass, evaluate: () => T): T {
  analysis.pass = pass;
  try {
    return evaluate();
  } finally {
    analysis.pass = undefined;
  }
}

export function failureAt(span: Span, message: string, details: Partial<Failure> = {}): Failure {
  return { kind: "shell_exit_nonzero", message, span, op: "shell", definite: true, handled: false, ...details };
}

/** The host stands in the command's way. It ends the case, unless this pass looks at what would follow without that. */
export function obstruct(current: Case, message: string, details: Partial<Failure>, isTestable = true): void {
  const pass = passOf(current.analysis);
  const failure = failureAt(current.site.span, message, { unknowns: [...current.unknowns], ...details });
  const isHandled = isTestable && pass?.isHandled === true;
  if (pass && failure.obstacle && (isHandled ? pass.mended.has(obstacleKey(failure)) : pass.mended.size > 0))
    return pass.record(failure);
  if (!isTestable) pass?.record(failure);
  current.errors.push({ failure, state: current.state });
  throw CASE_ENDED;
}

/** The obstacle that every path to here has just met. */
export function suspectIn(analysis: Analysis, state: State): Failure | undefined {
  const held = load(analysis, state, SUSPECT);
  const [index, another] = held && !held.absent ? held.alternatives : [];
  return typeof index === "number" && another === undefined ? passOf(analysis)?.suspects[index] : undefined;
}

// The JSON report.
import {
  leastChanges,
  type Changes,
  type OpenQuestion,
  type Reached,
  type Reason,
  type SimulatedOp,
  type SimulatedRun,
  type Verdict,
} from "../../simulator/mod.ts";
import { locate } from "../output/mod.ts";
import { fixesOf } from "./summary.ts";

type ReasonEntry = Pick<Reason, "kind" | "message" | "definite" | "fix">;

export interface OpEntry {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly op: string;
  readonly verdict: SimulatedOp["verdict"];
  readonly reached: Reached;
  readonly reasons: readonly ReasonEntry[];
  readonly fix?: string;
  readonly unknowns?: readonly OpenQuestion[];
  readonly lacks?: readonly string[];
  readonly handled?: true;
  readonly repeats?: true;
  readonly children: readonly OpEntry[];
}

export interface RunEntry {
  readonly command: string;
  readonly host: string;
  readonly scenario: string | null;
  readonly verdict: Verdict;
  readonly preflight: readonly ReasonEntry[];
  readonly ops: readonly OpEntry[];
  readonly reasons: readonly ReasonEntry[];
  readonly unknowns: readonly OpenQuestion[];
  readonly changes: Changes;
}

export interface SimulationDocument {
  readonly schema: 1;
  readonly runs: readonly RunEntry[];
}

const reasonEntry = ({ kind, message, definite, fix }: Reason): ReasonEntry => ({ kind, message, definite, fix });

function opEntry(op: SimulatedOp): OpEntry {
  const { file, line, column } = locate(op.span);
  return {
    file,
    line,
    column,
    op: op.op,
    verdict: op.verdict,
    reached: op.reached,
    reasons: op.reasons.map(reasonEntry),
    fix: op.ownReasons > 0 ? fixesOf(op).join("; ") || undefined : undefined,
    unknowns: op.unknowns.length > 0 ? op.unknowns : undefined,
    lacks: op.lacks.length > 0 ? op.lacks : undefined,
    handled: op.handled || undefined,
    repeats: op.repeats || undefined,
    children: op.children.map(opEntry),
  };
}

export function documentOf(runs: readonly SimulatedRun[]): SimulationDocument {
  return {
    schema: 1,
    runs: runs.map((run) => ({
      command: run.command,
      host: run.host,
      scenario: run.scenario ?? null,
      verdict: run.verdict,
      preflight: run.preflight.map(reasonEntry),
      ops: run.ops.map(opEntry),
      reasons: run.reasons.map(reasonEntry),
      unknowns: run.unknowns,
      changes: leastChanges([run]),
    })),
  };
}

// What the text, Markdown and JUnit reports all say, as plain text that each escapes in its own way.
import {
  leastChanges,
  type OpenQuestion,
  type Reason,
  type SimulatedOp,
  type SimulatedRun,
  type Verdict,
} from "../../simulator/mod.ts";
import { counted } from "../output/mod.ts";

const VERDICTS: readonly Verdict[] = ["WILL_RUN", "MIGHT_FAIL", "WILL_FAIL"];

export function hostLabel({ host, scenario }: SimulatedRun): string {
  return scenario === undefined ? host : `${host} [${scenario}]`;
}

export function groupRuns(
  runs: readonly SimulatedRun[],
  key: (run: SimulatedRun) => string,
): [string, SimulatedRun[]][] {
  const groups = new Map<string, SimulatedRun[]>();
  for (const run of runs) {
    const group = groups.get(key(run)) ?? [];
    groups.set(key(run), group);
    group.push(run);
  }
  return [...groups];
}

/** Commands by hosts, if there are several hosts. */
export function gridOf(
  runs: readonly SimulatedRun[],
): { hosts: string[]; rows: [string, SimulatedRun[]][] } | undefined {
  const rows = groupRuns(runs, ({ command }) => command);
  const hosts = rows[0]?.[1].map(hostLabel) ?? [];
  return hosts.length > 1 ? { hosts, rows } : undefined;
}

export function questionText({ what, settle }: OpenQuestion): string {
  return settle === undefined ? `depends on ${what}` : `depends on ${what}; settle it with ${settle}`;
}

/** One text for each message, after the kinds that share it. */
export function reasonTexts(reasons: readonly Reason[]): string[] {
  const kinds = new Map<string, string>();
  reasons.forEach(({ kind, message }) =>
    kinds.set(message, kinds.has(message) ? `${kinds.get(message)}, ${kind}` : kind),
  );
  return Array.from(kinds.keys(), (message) => `${kinds.get(message)}: ${message}`);
}

/** Each different fix of an op's own refusals. */
export function fixesOf({ reasons, ownReasons }: SimulatedOp): string[] {
  const fixes = reasons.slice(0, ownReasons).map(({ fix }) => fix);
  return fixes.filter((fix, at): fix is string => fix !== undefined && fixes.indexOf(fix) === at);
}

/** The ops that can fail by themselves, in order, without those whose failure is handled. */
export function problemsOf(ops: readonly SimulatedOp[], found: SimulatedOp[] = []): SimulatedOp[] {
  for (const op of ops) {
    if (op.ownReasons > 0 && !op.handled) found.push(op);
    problemsOf(op.children, found);
  }
  return found;
}

export function tally(runs: readonly SimulatedRun[]): string {
  if (runs.length === 0) return "There is no public command to simulate.";
  const counts = VERDICTS.map((verdict) => [runs.filter((run) => run.verdict === verdict).length, verdict] as const);
  return `${counted(runs.length, "run")}: ${counts.flatMap(([count, verdict]) => (count > 0 ? `${count} ${verdict}` : [])).join(", ")}`;
}

const MOST_CHANGES = 30;

function listed(changes: readonly string[], separator: string): string {
  const more = changes.length > MOST_CHANGES ? [`and ${changes.length - MOST_CHANGES} more, which --json lists`] : [];
  return [...changes.slice(0, MOST_CHANGES), ...more].join(separator);
}

/** The changes that remove every refusal: first to the file or the flags, then to each host. */
export function closingLines(runs: readonly SimulatedRun[]): string[] {
  const hosts = groupRuns(runs, ({ host }) => host).map(([name, group]) => ({ name, ...leastChanges(group) }));
  const other = [...new Set(hosts.flatMap((changes) => changes.other))];
  const forHosts = hosts.flatMap(({ name, host }) =>
    host.length > 0 ? `Least change to ${hosts.length > 1 ? name : "the host"}: ${listed(host, ", ")}` : [],
  );
  return other.length > 0 ? [`No host can mend these: ${listed(other, "; ")}`, ...forHosts] : forHosts;
}

/** A requirement that stops a run before its first op, or may. */
export function preflightVerdict({ definite }: Reason): Verdict {
  return definite ? "WILL_FAIL" : "MIGHT_FAIL";
}

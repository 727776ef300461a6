import { fingerprintOf } from "./document.ts";
import { type Inferred, type Reach, REACH_KINDS, reachOf } from "./inferred.ts";
import { isAtLeast, type Rating, type Risk } from "./rating.ts";
import type { Finding, Severity } from "./rules/mod.ts";
import type { ScanReport } from "./scan.ts";

interface EarlierFinding {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fingerprint: string;
}

/** As much of an earlier JSON report as a comparison needs. */
export interface ScanSummary extends Rating {
  readonly inferred: Inferred;
  readonly findings: readonly EarlierFinding[];
}

/** Names by kind, and the capabilities that have no names: `shell`, `sudo`. */
export type Difference = Reach & { readonly capabilities: readonly string[] };

export interface Changes {
  /** Absent if the baseline does not know the file. */
  readonly before?: Rating;
  readonly added: Difference;
  readonly removed: Difference;
  readonly newFindings: ReadonlySet<Finding>;
  readonly fixedFindings: readonly EarlierFinding[];
}

function capabilitiesOf({ shell, subprocess, network, write, catch_forwards }: Inferred): string[] {
  const used = { shell: shell.calls > 0, sudo: shell.sudo, subprocess, network, write, catch_forwards };
  return Object.entries(used).flatMap(([name, isUsed]) => (isUsed ? [name] : []));
}

function difference(from: Inferred | undefined, without: Inferred | undefined): Difference {
  const only = (list: (inferred: Inferred) => readonly string[]): string[] => {
    const others = new Set(without ? list(without) : []);
    return from ? list(from).filter((name) => !others.has(name)) : [];
  };
  return {
    programs: only((inferred) => reachOf(inferred).programs),
    hosts: only((inferred) => inferred.hosts),
    reads: only((inferred) => inferred.read_roots),
    writes: only((inferred) => inferred.write_roots),
    variables: only((inferred) => inferred.env),
    capabilities: only(capabilitiesOf),
  };
}

/** Each earlier finding vouches for one present finding, so a second copy of a line is new. */
export function compareScans(earlier: ScanSummary | undefined, report: ScanReport): Changes {
  const unmatched = new Map<string, EarlierFinding[]>();
  for (const finding of earlier?.findings ?? []) {
    const twins = unmatched.get(finding.fingerprint);
    if (twins) twins.push(finding);
    else unmatched.set(finding.fingerprint, [finding]);
  }
  const newFindings = new Set(report.findings.filter((finding) => !unmatched.get(fingerprintOf(finding))?.pop()));
  // An earlier report that could not show unknown reach is compared with what it could show.
  const present = earlier && !earlier.inferred.unknown_reach ? report.described : report.inferred;
  return {
    before: earlier && { risk: earlier.risk, score: earlier.score },
    added: difference(present, earlier?.inferred),
    removed: difference(earlier?.inferred, present),
    newFindings,
    fixedFindings: [...unmatched.values()].flat(),
  };
}

/** The worst new finding. Without one, reaching anything new is `low`, unless the file is still `safe`. */
export function riskOfChanges({ added, newFindings }: Changes, report: ScanReport): Risk {
  const reachesMore = added.capabilities.length > 0 || REACH_KINDS.some((kind) => added[kind].length > 0);
  let risk: Risk = reachesMore && report.risk !== "safe" ? "low" : "safe";
  for (const { severity } of newFindings) if (isAtLeast(severity, risk)) risk = severity;
  return risk;
}

import { commandAt, fingerprintOf } from "./document.ts";
import { spanKey } from "./fact_places.ts";
import type { Finding } from "./findings.ts";
import { groupBy } from "./group_by.ts";
import { type Inferred, type Reach, REACH_KINDS, reachOf } from "./inferred.ts";
import { isAtLeast, type Rating, type Risk } from "./rating.ts";
import { createSecretHider } from "./reported_secrets.ts";
import type { Occurrence, Severity } from "./rules/mod.ts";
import type { ScanReport } from "./scan.ts";

interface EarlierFinding {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fingerprint: string;
  /** A report that perch 0.1 stored lacks them. */
  readonly places?: readonly { readonly fingerprint: string; readonly command: string }[] | undefined;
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
  /** The findings that have a new place, and those places. */
  readonly newFindings: ReadonlySet<Finding>;
  readonly newPlaces: ReadonlySet<Occurrence>;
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

/** A low finding is about the manifest, so the command that it points at does not count. */
const placeKey = (severity: Severity, fingerprint: string, command: string): string =>
  severity === "low" ? fingerprint : `${fingerprint} ${command}`;

/**
 * Each earlier place vouches for one present place, so a second copy of a line is new. An earlier finding without
 * places vouches for all that share its fingerprint within one statement.
 */
function compareFindings(earlier: readonly EarlierFinding[], report: ScanReport) {
  const vouchers = earlier.flatMap((finding) => {
    const keys = finding.places?.map(({ fingerprint, command }) => placeKey(finding.severity, fingerprint, command));
    return (keys ?? [finding.fingerprint]).map((key) => ({ key, finding }));
  });
  const unused = groupBy(vouchers, ({ key }) => key);
  const fixed = new Set(earlier);
  const take = (key: string): boolean => {
    const voucher = unused.get(key)?.pop();
    if (voucher) fixed.delete(voucher.finding);
    return voucher !== undefined;
  };
  const hide = createSecretHider(report);
  const vouched = new Set<string>();
  const isNew = (place: Occurrence): boolean => {
    const fingerprint = fingerprintOf(place);
    const inStatement = `${fingerprint} ${spanKey(place.statement)}`;
    if (vouched.has(inStatement) || take(placeKey(place.severity, fingerprint, hide(commandAt(place))))) return false;
    if (take(fingerprint)) vouched.add(inStatement);
    return !vouched.has(inStatement);
  };
  const newPlaces = new Set(report.findings.flatMap(({ places }) => places).filter(isNew));
  const newFindings = new Set(report.findings.filter(({ places }) => places.some((place) => newPlaces.has(place))));
  return { newFindings, newPlaces, fixedFindings: [...fixed] };
}

export function compareScans(earlier: ScanSummary | undefined, report: ScanReport): Changes {
  // An earlier report that could not show unknown reach is compared with what it could show.
  const present = earlier && !earlier.inferred.unknown_reach ? report.described : report.inferred;
  return {
    before: earlier && { risk: earlier.risk, score: earlier.score },
    added: difference(present, earlier?.inferred),
    removed: difference(earlier?.inferred, present),
    ...compareFindings(earlier?.findings ?? [], report),
  };
}

/** The worst new finding. Without one, reaching anything new is `low`, unless the file is still `safe`. */
export function riskOfChanges({ added, newFindings }: Changes, report: ScanReport): Risk {
  const reachesMore = added.capabilities.length > 0 || REACH_KINDS.some((kind) => added[kind].length > 0);
  let risk: Risk = reachesMore && report.risk !== "safe" ? "low" : "safe";
  for (const { severity } of newFindings) if (isAtLeast(severity, risk)) risk = severity;
  return risk;
}

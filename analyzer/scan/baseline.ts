import {
  commandAt,
  describeDownloads,
  describeSettings,
  type DownloadDocument,
  fingerprintOf,
  type SettingDocument,
  type SourceDigest,
} from "./document.ts";
import { spanKey } from "./fact_places.ts";
import type { Finding } from "./findings.ts";
import { groupBy } from "../domain/group_by.ts";
import { type Inferred, REACH_KINDS, reachOf } from "./inferred.ts";
import { isAtLeast, type Rating, type Risk } from "./rating.ts";
import { createSecretHider } from "./reported_secrets.ts";
import { strengthOf, VERIFICATIONS } from "./review/mod.ts";
import type { Occurrence, Severity } from "./rules/mod.ts";
import type { ScanReport } from "./scan.ts";

interface EarlierFinding {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fingerprint: string;
  /** A report that perch 0.1 stored has no places. */
  readonly places?: readonly { readonly fingerprint: string; readonly command: string }[] | undefined;
}

type EarlierDownload = Pick<DownloadDocument, "url" | "use" | "verified" | "verified_by_default" | "checked">;

/** As much of an earlier JSON report as a comparison needs. */
export interface ScanSummary extends Rating {
  readonly inferred: Inferred;
  readonly findings: readonly EarlierFinding[];
  // A report that perch 0.1 stored lacks the rest.
  readonly sources?: readonly SourceDigest[] | undefined;
  readonly downloads?: readonly EarlierDownload[] | undefined;
  readonly settings?: readonly Pick<SettingDocument, "name" | "default">[] | undefined;
}

/** `capabilities` are those that have no names, such as `sudo`. `defaults` are those of a script's variables. */
export const DIFFERENCE_KINDS = ["downloads", ...REACH_KINDS, "capabilities", "defaults"] as const;

type Difference = Readonly<Record<(typeof DIFFERENCE_KINDS)[number], readonly string[]>>;

export interface Changes {
  /** Absent if the baseline does not know the file. */
  readonly before?: Rating;
  /** The files whose bytes the baseline does not have. Absent if it holds no hashes. */
  readonly editedFiles?: readonly string[] | undefined;
  /** A download's check is weaker than it was. */
  readonly weakensCheck: boolean;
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

type Compared = Pick<ScanSummary, "inferred" | "downloads" | "settings">;

const strength = (download: EarlierDownload): number =>
  strengthOf({ ...download, verifiedByDefault: download.verified_by_default });

function weakensCheck(earlier: readonly EarlierDownload[] = [], present: readonly EarlierDownload[] = []): boolean {
  const byUrl = groupBy(earlier, ({ url }) => url);
  return present.some((each) => byUrl.get(each.url)?.every((before) => strength(before) > strength(each)));
}

function namesOf({ inferred, downloads = [], settings = [] }: Compared): Difference {
  const describe = (each: EarlierDownload): string => `${each.url} (${each.use}, ${VERIFICATIONS[strength(each)]})`;
  return {
    downloads: downloads.map(describe),
    ...reachOf(inferred),
    capabilities: capabilitiesOf(inferred),
    defaults: settings.flatMap(({ name, default: value }) => (value === null ? [] : `${name}=${value}`)),
  };
}

function difference(from: Difference | undefined, without: Difference | undefined): Difference {
  const only = (kind: keyof Difference): string[] => {
    const others = new Set(without?.[kind]);
    return [...new Set(from?.[kind])].filter((name) => !others.has(name));
  };
  return Object.fromEntries(DIFFERENCE_KINDS.map((kind) => [kind, only(kind)])) as Record<keyof Difference, string[]>;
}

/** The report, with only what the earlier one could show. */
function comparable(report: ScanReport, earlier: ScanSummary | undefined): Compared {
  const has = (part: unknown): boolean => !earlier || part !== undefined;
  return {
    inferred: has(earlier?.inferred.unknown_reach) ? report.reach().inferred : report.reach().described,
    downloads: has(earlier?.downloads) ? describeDownloads(report, () => "") : [],
    settings: has(earlier?.settings) ? describeSettings(report, () => "") : [],
  };
}

/** By hash alone, since an earlier version of a file has another name. */
function editedFiles(earlier: readonly SourceDigest[], sources: readonly SourceDigest[]): string[] {
  const lacking = (from: typeof sources, others: typeof sources): string[] =>
    from.filter(({ sha256 }) => !others.some((other) => other.sha256 === sha256)).map(({ file }) => file);
  const edited = lacking(sources, earlier);
  return edited.length > 0 ? edited : lacking(earlier, sources);
}

/** A low finding is about the manifest, so the command that it points at does not count. */
const placeKey = (severity: Severity, fingerprint: string, command: string): string =>
  severity === "low" ? fingerprint : `${fingerprint} ${command}`;

/**
 * Each earlier place matches one present place, so a second copy of a line is new. An earlier finding without places
 * matches all that share its fingerprint within one statement.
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
  const accepted = new Set<string>();
  const isNew = (place: Occurrence): boolean => {
    const fingerprint = fingerprintOf(place);
    const inStatement = `${fingerprint} ${spanKey(place.statement)}`;
    if (accepted.has(inStatement) || take(placeKey(place.severity, fingerprint, hide(commandAt(place))))) return false;
    if (take(fingerprint)) accepted.add(inStatement);
    return !accepted.has(inStatement);
  };
  const newPlaces = new Set(report.findings.flatMap(({ places }) => places).filter(isNew));
  const newFindings = new Set(report.findings.filter(({ places }) => places.some((place) => newPlaces.has(place))));
  return { newFindings, newPlaces, fixedFindings: [...fixed] };
}

export function compareScans(
  earlier: ScanSummary | undefined,
  report: ScanReport,
  sources: readonly SourceDigest[] = [],
): Changes {
  const now = comparable(report, earlier);
  const [past, present] = [earlier && namesOf(earlier), namesOf(now)];
  return {
    before: earlier && { risk: earlier.risk, score: earlier.score },
    editedFiles: earlier?.sources && editedFiles(earlier.sources, sources),
    weakensCheck: weakensCheck(earlier?.downloads, now.downloads),
    added: difference(present, past),
    removed: difference(past, present),
    ...compareFindings(earlier?.findings ?? [], report),
  };
}

/** The worst new finding. Without one, a weaker check is `med`, and reaching anything new is `low`, unless the file is still `safe`. */
export function riskOfChanges({ added, newFindings, ...changes }: Changes, report: ScanReport): Risk {
  const reachesMore = DIFFERENCE_KINDS.some((kind) => added[kind].length > 0);
  let risk: Risk = reachesMore && report.risk !== "safe" ? "low" : "safe";
  if (changes.weakensCheck) risk = "med";
  for (const { severity } of newFindings) if (isAtLeast(severity, risk)) risk = severity;
  return risk;
}

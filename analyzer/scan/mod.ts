// `--scan`: from the analysis's facts to a rated report.
export { type Changes, compareScans, DIFFERENCE_KINDS, riskOfChanges, type ScanSummary } from "./baseline.ts";
export { commandAt, type SourceDigest, fingerprintOf, type ScanDocument, toDocument } from "./document.ts";
export { REACH_KINDS, type Reach, type ReachKind, reachOf } from "./inferred.ts";
export { isAtLeast, type Risk, RISKS, SCORING } from "./rating.ts";
export { spanKey } from "./fact_places.ts";
export { groupBy } from "../domain/group_by.ts";
export type { Finding } from "./findings.ts";
export { createSecretHider, reportedSecrets } from "./reported_secrets.ts";
export * from "./review/mod.ts";
export * from "./rules/mod.ts";
export { type CommandRating, scan, type ScanOptions, type ScanReport } from "./scan.ts";

// The report as JSON data. Scripts depend on these keys.
import { createHash } from "node:crypto";
import { positionOf, show, showPlace, type SourceFile, type Span } from "../../language/mod.ts";
import type { ScriptCoverage } from "../facts.ts";
import type { Declared } from "./declared.ts";
import { wordsOf } from "./fact_places.ts";
import type { Finding } from "./findings.ts";
import type { Inferred } from "./inferred.ts";
import type { Rating } from "./rating.ts";
import { createSecretHider } from "./reported_secrets.ts";
import { type Download, savedAs, type Setting } from "./review/mod.ts";
import type { Occurrence, Severity } from "./rules/mod.ts";
import type { ScanReport } from "./scan.ts";
import { splitUse, usesOf } from "./uses.ts";

export interface Placed {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface PlaceDocument extends Placed {
  readonly message: string;
  readonly command: string;
  readonly called_from?: Placed | undefined;
  readonly fingerprint: string;
}

export interface FindingDocument extends Placed {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: string;
  readonly trace: readonly (Placed & { readonly note: string })[];
  readonly fingerprint: string;
  readonly places: readonly PlaceDocument[];
}

export interface DownloadDocument extends Placed {
  readonly url: string;
  readonly saved_as: string | null;
  readonly use: Download["use"];
  readonly verified: boolean;
  readonly verified_by_default: boolean;
  readonly checked: boolean;
}

export interface SettingDocument extends Placed {
  readonly kind: Setting["kind"];
  readonly name: string;
  readonly default: string | null;
}

export interface UseDocument {
  readonly kind: string;
  readonly name: string;
  readonly file: string;
  readonly lines: readonly number[];
  /** Only something that has gone wrong, such as a `cd`, leads to it. */
  readonly by_accident: boolean;
}

export interface SourceDigest {
  readonly file: string;
  readonly sha256: string;
}

export interface ScanDocument extends Rating {
  readonly schema: 1;
  readonly file: string;
  readonly risk_reasons: readonly string[];
  readonly declared: Declared;
  readonly inferred: Inferred;
  readonly sources: readonly SourceDigest[];
  readonly scripts: readonly (Omit<ScriptCoverage, "file"> & { readonly file: string })[];
  readonly downloads: readonly DownloadDocument[];
  readonly settings: readonly SettingDocument[];
  readonly uses: readonly UseDocument[];
  readonly findings: readonly FindingDocument[];
  readonly ignored: readonly FindingDocument[];
  readonly gaps: readonly (Placed & { readonly note: string })[];
  readonly commands: Readonly<Record<string, Rating & { readonly inferred: Inferred }>>;
  readonly recommended: readonly string[];
}

/**
 * A fingerprint stays the same when the statement moves or is reindented, and changes when its words do: an accepted
 * `sudo id` must not cover another `sudo`. A low finding is about the manifest, so the statement that it points at does
 * not count.
 */
export function fingerprintOf({ rule, severity, subject, statement }: Occurrence): string {
  const words = severity === "low" ? "" : wordsOf(statement);
  return createHash("sha256")
    .update(JSON.stringify([rule, subject, words]))
    .digest("hex")
    .slice(0, 32);
}

/** The program and arguments at a place, or else the source there. It may hold a secret. */
export function commandAt({ command, span }: Occurrence, display = show): string {
  return command === undefined ? wordsOf(span) : display(command);
}

type ShowPath = (file: SourceFile) => string;

const placeOf = (span: Span, showPath: ShowPath): Placed => ({ file: showPath(span.file), ...positionOf(span) });

/** Each once, in the order of their lines. */
function distinct<Item extends Placed>(items: readonly Item[]): Item[] {
  const unique = new Map(items.map((item) => [JSON.stringify(item), item]));
  return [...unique.values()].sort(
    (left, right) => Number(left.file > right.file) - Number(left.file < right.file) || left.line - right.line,
  );
}

export function describeDownloads(report: ScanReport, showPath: ShowPath): DownloadDocument[] {
  const hide = createSecretHider(report);
  // On one line, the addresses whose host is known come first.
  const lacksHost = ({ url }: Download): number => Number(show(url).startsWith("*"));
  const downloads = report.review.downloads().toSorted((left, right) => lacksHost(left) - lacksHost(right));
  const all = downloads.flatMap((each) => {
    const { url, fact, use, verified, verifiedByDefault, checked } = each;
    const place = savedAs(each);
    const download = {
      url: hide(show(url)),
      saved_as: place ? hide(showPlace(place)) : null,
      use,
      verified,
      verified_by_default: verifiedByDefault,
      checked,
    };
    return report.review.linesOf(fact).map((span) => ({ ...download, ...placeOf(span, showPath) }));
  });
  return distinct(all);
}

export function describeSettings(report: ScanReport, showPath: ShowPath): SettingDocument[] {
  const hide = createSecretHider(report);
  return report.review.settings().map(({ kind, name, default: value, span }) => ({
    kind,
    name,
    default: value === undefined ? null : hide(value),
    ...placeOf(span, showPath),
  }));
}

const NAMED_USES: ReadonlySet<string> = new Set(["program", "host", "read", "write", "env"]);

/** The lines behind each name of `inferred`. */
function describeUses({ review }: ScanReport, showPath: ShowPath): UseDocument[] {
  const all = new Map<string, Omit<UseDocument, "lines"> & { lines: Set<number>; by_accident: boolean }>();
  for (const fact of review.facts) {
    for (const [fullKind, name] of usesOf(fact).map(splitUse)) {
      const kind = fullKind === "script-program" ? "program" : fullKind;
      for (const span of NAMED_USES.has(kind) ? review.linesOf(fact) : []) {
        const key = `${kind} ${name}\0${span.file.path}`;
        const use = all.get(key) ?? { kind, name, file: showPath(span.file), lines: new Set(), by_accident: true };
        use.lines.add(positionOf(span).line);
        use.by_accident &&= fact.isAccident === true;
        all.set(key, use);
      }
    }
  }
  return Array.from(all.values(), (use) => ({ ...use, lines: [...use.lines].sort((left, right) => left - right) }));
}

export function toDocument(
  report: ScanReport,
  showPath: ShowPath,
  sources: readonly SourceDigest[] = [],
): ScanDocument {
  const placed = (span: Span): Placed => placeOf(span, showPath);
  const hide = createSecretHider(report);
  const describePlace = (place: Occurrence): PlaceDocument => ({
    ...placed(place.span),
    message: place.message,
    command: hide(commandAt(place)),
    called_from: place.calledFrom && placed(place.calledFrom),
    fingerprint: fingerprintOf(place),
  });
  const describe = (finding: Finding): FindingDocument => ({
    rule: finding.rule,
    severity: finding.severity,
    message: finding.message,
    fix: finding.fix,
    ...placed(finding.span),
    trace: finding.trace.map(({ span, note }) => ({ ...placed(span), note })),
    fingerprint: fingerprintOf(finding),
    places: finding.places.map(describePlace),
  });
  return {
    schema: 1,
    file: showPath(report.program.root),
    risk: report.risk,
    risk_reasons: report.reasons,
    declared: report.declared,
    inferred: report.reach().inferred,
    score: report.score,
    sources,
    scripts: report.scripts.map((script) => ({ ...script, file: showPath(script.file) })),
    downloads: describeDownloads(report, showPath),
    settings: describeSettings(report, showPath),
    uses: describeUses(report, showPath),
    findings: report.findings.map(describe),
    ignored: report.ignored.map(describe),
    gaps: report.gaps.map(({ span, text }) => ({ ...placed(span), note: text })),
    commands: Object.fromEntries(
      report.commands.map((each) => [each.name, { risk: each.risk, score: each.score, inferred: each.inferred() }]),
    ),
    recommended: report.recommended(),
  };
}

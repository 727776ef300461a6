import { createHash } from "node:crypto";
import type { Annotation, Level, LocatedNote, Location } from "./annotation.ts";
import { escapeText } from "../output/mod.ts";

interface SarifRule {
  readonly id: string;
  readonly summary: string;
  readonly explanation?: string;
  readonly help?: string;
  readonly level?: Level;
  /** From 0 to 10. Code scanning files a rule that has one under security. */
  readonly securitySeverity?: number;
}

export interface SarifRun {
  readonly version: string;
  /** A rule that an annotation names and this list lacks is added. */
  readonly rules: readonly SarifRule[];
  readonly annotations: readonly Annotation[];
  /** What kept the tool from judging a file. Any of these marks the run as unsuccessful. */
  readonly problems?: readonly { readonly message: string; readonly location?: Location }[];
  readonly properties?: Readonly<Record<string, unknown>>;
}

/** In a SARIF message `[text](target)` is a link and `{0}` a placeholder, so brackets are escaped and braces doubled. */
function message(text: string): { text: string } {
  const plain = escapeText(text).replace(/\\+[[\]]?|[[\]]/g, (run) =>
    run.endsWith("\\") ? run : run.replace(/./g, "\\$&"),
  );
  return { text: plain.replace(/[{}]/g, "$&$&") };
}

function physical({ file, line, column, endLine, endColumn }: Location): object {
  const uri = escapeText(file).split("/").map(encodeURIComponent).join("/");
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}

function noted({ location, text }: LocatedNote): object {
  return { ...physical(location), message: message(text) };
}

function describeRule({ id, summary, explanation, help, level, securitySeverity }: SarifRule): object {
  return {
    id,
    shortDescription: message(summary),
    fullDescription: message(explanation ?? summary),
    help: message(help ?? summary),
    defaultConfiguration: level && { level },
    properties:
      securitySeverity === undefined
        ? undefined
        : { tags: ["security"], "security-severity": securitySeverity.toFixed(1) },
  };
}

/** Fingerprints leave out the position. Results that are otherwise alike are numbered in order. */
function createFingerprinter(): (annotation: Annotation) => string {
  const counts = new Map<string, number>();
  return ({ rule, location, subject, message: text }) => {
    const key = JSON.stringify([rule, location.file, subject ?? text]);
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return `${createHash("sha256").update(key).digest("hex").slice(0, 32)}:${count}`;
  };
}

function describeResult(annotation: Annotation, ruleIndex: number, fingerprint: string): object {
  const { rule, level, help, location, trace = [], related = [], baseline } = annotation;
  const flow = { threadFlows: [{ locations: trace.map((step) => ({ location: noted(step) })) }] };
  return {
    ruleId: rule,
    ruleIndex,
    level,
    message: message(annotation.message),
    locations: [physical(location)],
    partialFingerprints: { "perch/v1": fingerprint },
    baselineState: baseline,
    codeFlows: trace.length > 1 ? [flow] : undefined,
    relatedLocations: related.length > 0 ? related.map((note, id) => ({ id, ...noted(note) })) : undefined,
    properties: help === undefined ? undefined : { fix: escapeText(help) },
  };
}

/** One SARIF 2.1.0 log with one run. */
export function renderSarif({ version, rules, annotations, problems = [], properties }: SarifRun): string {
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  for (const { rule } of annotations) if (!byId.has(rule)) byId.set(rule, { id: rule, summary: rule });
  const ids = [...byId.keys()];
  const fingerprint = createFingerprinter();
  const notifications = problems.map((problem) => ({
    level: "error",
    message: message(problem.message),
    locations: problem.location && [physical(problem.location)],
  }));
  const run = {
    tool: { driver: { name: "perch", version, rules: [...byId.values()].map(describeRule) } },
    invocations: [{ executionSuccessful: problems.length === 0, toolExecutionNotifications: notifications }],
    columnKind: "utf16CodeUnits",
    results: annotations.map((each) => describeResult(each, ids.indexOf(each.rule), fingerprint(each))),
    properties,
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

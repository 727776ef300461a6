// The parts of the page that quote the source: flows, and the annotated listing.
import { type Finding, type ScanReport, reportedSecrets } from "../../../analyzer/mod.ts";
import { lineText, positionOf, type SourceFile, type Span, blankOut, redactedLines } from "../../../language/mod.ts";
import { html, type Markup } from "../../formats/mod.ts";
import { displayPath } from "../../output/mod.ts";
import { badge, prose } from "./parts.ts";

/** Characters of a line that are shown on either side of a step. */
const CONTEXT = 160;

export interface SourceView {
  /** A link to the span's line in the listing. */
  link(span: Span): Markup;
  /** A finding with its flow from source to sink. */
  finding(finding: Finding, isNew: boolean): Markup;
  listing(file: SourceFile): Markup;
}

function excerpt(span: Span): Markup {
  const { line, column } = positionOf(span);
  const text = lineText(span.file, line);
  const [start, end] = [column - 1, column - 1 + Math.min(span.end - span.start, CONTEXT)];
  const before = (start > CONTEXT ? "…" : "") + text.slice(Math.max(0, start - CONTEXT), start).trimStart();
  const after = text.slice(end, end + CONTEXT) + (text.length > end + CONTEXT ? "…" : "");
  return html`<code class="excerpt">${before}<mark>${text.slice(start, end)}</mark>${after}</code>`;
}

export function createSourceView(report: ScanReport, id: string): SourceView {
  const redact = blankOut(reportedSecrets(report));
  const fileNumbers = new Map(report.program.files.map((file, index) => [file, index]));
  const findingIds = new Map(report.findings.map((finding, index) => [finding, `${id}-finding${index}`]));
  const lineId = (file: SourceFile, line: number): string => `${id}-${fileNumbers.get(file)}-${line}`;
  const spanId = (span: Span): string => lineId(span.file, positionOf(span).line);
  const onLine = new Map<string, Finding[]>();
  for (const each of report.findings) onLine.set(spanId(each.span), [...(onLine.get(spanId(each.span)) ?? []), each]);
  const inFlows = new Set(report.findings.flatMap(({ trace }) => trace.map(({ span }) => spanId(span))));

  const link = (span: Span): Markup =>
    html`<a class="place" href="#${spanId(span)}">${displayPath(span.file)}:${positionOf(span).line}</a>`;

  function flow({ trace }: Finding): Markup {
    const steps = trace.map(({ span, note }, index) => {
      const isSink = index === trace.length - 1;
      const role = trace.length === 1 ? "at" : isSink ? "sink" : index === 0 ? "source" : "then";
      return html`<li>
        <span class="role">${role}</span>
        <div>${link(span)} ${!isSink && prose(note)}${excerpt(redact(span))}</div>
      </li>`;
    });
    return html`<ol class="flow">
      ${steps}
    </ol>`;
  }

  function listedLine(file: SourceFile, line: number, text: string): Markup {
    const anchor = lineId(file, line);
    const findings = onLine.get(anchor) ?? [];
    const tone = findings[0]?.severity ?? (inFlows.has(anchor) ? "step" : "");
    const notes = findings.map(
      (each) =>
        html`<p class="note ${each.severity}">
          <a href="#${findingIds.get(each)}">${each.rule}</a> ${prose(each.message)}
        </p>`,
    );
    return html`<div class="line ${tone}" id="${anchor}"><i>${line}</i><code>${text}</code></div>
      ${notes}`;
  }

  return {
    link,
    finding: (finding, isNew) =>
      html`<div class="finding ${finding.severity}" id="${findingIds.get(finding)}">
        <h4>${badge(finding.severity)} ${finding.rule} ${isNew && html`<span class="badge new">new</span>`}</h4>
        <p>${prose(finding.message)}</p>
        ${flow(finding)}
        <p class="fix"><b>Fix:</b> ${prose(finding.fix)}</p>
      </div>`,
    listing(file) {
      const lines = redactedLines(file, redact).map((text, index) => listedLine(file, index + 1, text));
      return html`<details open>
        <summary>${displayPath(file)}</summary>
        <div class="listing">${lines}</div>
      </details>`;
    },
  };
}

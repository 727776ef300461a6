// The parts of the page that quote the source: flows, and the annotated listing.
import { type Finding, type Occurrence, reportedSecrets } from "../../../analyzer/mod.ts";
import { lineText, positionOf, type SourceFile, type Span, blankOut, redactedLines } from "../../../language/mod.ts";
import { html, type Markup } from "../../formats/mod.ts";
import { displayPath } from "../../output/mod.ts";
import { lineLabels, type Row } from "../answers.ts";
import type { Rated } from "../scan_file.ts";
import { describePlaces, flowOf, lineOfPlace, placesToShow } from "../view.ts";
import { badge, chips, prose } from "./parts.ts";

/** Characters of a line that are shown on either side of a step. */
const CONTEXT = 160;

export interface SourceView {
  /** A link to the span's line in the listing. */
  link(span: Span): Markup;
  lineLink(file: SourceFile, line: number, label: string): Markup;
  /** Names with links to their lines: one on each line, or all in one paragraph. */
  rows(rows: readonly Row[], isBrief: boolean): Markup;
  /** A finding with its flow from source to sink, and its places. */
  finding(finding: Finding): Markup;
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

export function createSourceView({ report, changes }: Rated, id: string): SourceView {
  const redact = blankOut(reportedSecrets(report));
  const fileNumbers = new Map(report.files.map(({ path }, index) => [path, index]));
  const findingIds = new Map(report.findings.map((finding, index) => [finding, `${id}-finding${index}`]));
  const lineId = (file: SourceFile, line: number): string => `${id}-${fileNumbers.get(file.path)}-${line}`;
  const spanId = (span: Span): string => lineId(span.file, positionOf(span).line);
  const onLine = new Map<string, Map<Finding, Occurrence>>();
  for (const each of report.findings) {
    for (const place of each.places.toReversed()) {
      for (const anchor of [place.span, lineOfPlace(place)].map(spanId))
        onLine.set(anchor, (onLine.get(anchor) ?? new Map<Finding, Occurrence>()).set(each, place));
    }
  }
  const inFlows = new Set(report.findings.flatMap(({ trace }) => trace.map(({ span }) => spanId(span))));

  const link = (span: Span): Markup =>
    html`<a class="place" href="#${spanId(span)}">${displayPath(span.file)}:${positionOf(span).line}</a>`;

  const lineLink = (file: SourceFile, line: number, label: string): Markup =>
    html`<a class="place" href="#${lineId(file, line)}">${label}</a>`;

  function rows(all: readonly Row[], isBrief: boolean): Markup {
    const items = all.map(({ name, note, spans, forms = [] }) => {
      const links = [...lineLabels(spans, report)].map(
        ([label, span]) => html`${lineLink(span.file, positionOf(span).line, label)} `,
      );
      const folded = html`<details class="forms">
        <summary>in full</summary>
        ${chips(forms)}
      </details>`;
      return html`<li><code>${name}</code> ${prose(note)} ${links} ${forms.length > 0 && folded}</li>`;
    });
    return html`<ul class="answers ${isBrief && "brief"}">
      ${items}
    </ul>`;
  }

  function finding(shown: Finding): Markup {
    const places = placesToShow(shown, changes);
    const [first] = places;
    const isNew = changes?.newFindings.has(shown) === true;
    return html`<div class="finding ${first.severity}" id="${findingIds.get(shown)}">
      <h4>${badge(first.severity)} ${first.rule} ${isNew && html`<span class="badge new">new</span>`}</h4>
      <p>${prose(first.message)}</p>
      ${flow(first)} ${places.length > 1 && rows(describePlaces(places, report), false)}
      <p class="fix"><b>Fix:</b> ${prose(first.fix)}</p>
    </div>`;
  }

  function flow(place: Occurrence): Markup {
    const trace = flowOf(place);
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
    const findings = [...(onLine.get(anchor) ?? [])];
    const tone = findings[0]?.[0].severity ?? (inFlows.has(anchor) ? "step" : "");
    const notes = findings.map(
      ([each, place]) =>
        html`<p class="note ${each.severity}">
          <a href="#${findingIds.get(each)}">${each.rule}</a> ${prose(place.message)}
        </p>`,
    );
    return html`<div class="line ${tone}" id="${anchor}"><i>${line}</i><code>${text}</code></div>
      ${notes}`;
  }

  return {
    link,
    lineLink,
    rows,
    finding,
    listing(file) {
      const lines = redactedLines(file, redact).map((text, index) => listedLine(file, index + 1, text));
      return html`<details open>
        <summary>${displayPath(file)}</summary>
        <div class="listing">${lines}</div>
      </details>`;
    },
  };
}

import { type Changes, type CommandRating, REACH_KINDS, reachOf, type ScanReport } from "../../../analyzer/mod.ts";
import type { Note } from "../../../language/mod.ts";
import { html, type Markup } from "../../formats/mod.ts";
import { counted, displayPath } from "../../output/mod.ts";
import { answersOf, coverageOf, furtherReach, limitOfAnswers } from "../answers.ts";
import { type Rated, digestsOf } from "../scan_file.ts";
import * as view from "../view.ts";
import { badge, chip, chips, prose, section, table } from "./parts.ts";
import { createSourceView, type SourceView } from "./source.ts";

/** More names than this in one cell of the command table are folded away. */
const OPEN_NAMES = 4;

function verdict({ file, report }: Rated): Markup {
  const { risk, score, powers, findings } = report;
  return html`<header class="verdict ${risk}">
    <div class="rating"><strong>${risk}</strong><span>${score} of 100</span></div>
    <div>
      <h2>${file}</h2>
      <p>${view.meaningOf(report)}</p>
      <p class="muted">
        ${powers.length > 0 && `It ${powers.join(", ")}.`}
        ${findings.length > 0 && `Findings: ${view.tally(findings)}.`}
      </p>
    </div>
  </header>`;
}

function since(changes: Changes): Markup {
  const rows = [
    ...view.changeRows(changes).map(({ added, kind, names }) => [`${added ? "new" : "gone:"} ${kind}`, chips(names)]),
    ...changes.fixedFindings.map(({ rule, message }) => [`fixed: ${rule}`, prose(message)]),
  ];
  return html`<section>
    <h3>Since the baseline</h3>
    <p>It ${!changes.before && "is "}${view.describeChanges(changes)}.</p>
    ${rows.length > 0 && table(["Change", "What"], rows)}
  </section>`;
}

function reach(report: ScanReport): Markup {
  const rows = view
    .reachRows(report)
    .map(({ kind, reached, declared }) => [
      kind,
      reached.length > 0
        ? html`${reached.map((each) => chip(each.name, each.undeclared ? "undeclared" : undefined))}`
        : chips([]),
      report.declared.declared ? chips(declared) : html`<span class="none">no requires block</span>`,
    ]);
  return section("What it can reach", rows, () => table(["Kind", "Can reach", "Declares"], rows));
}

function commandRow(command: CommandRating): Markup[] {
  const inferred = command.inferred();
  const reached = reachOf(inferred);
  const cell = (names: readonly string[]): Markup =>
    names.length > OPEN_NAMES
      ? html`<details>
          <summary>${names.length}</summary>
          ${chips(names)}
        </details>`
      : chips(names);
  return [
    html`<code>${command.name}</code> <span class="none">${view.commandTag(command)}</span>`,
    html`<span class="whole">${badge(command.risk)} ${command.score}</span>`,
    inferred.shell.calls > 0 ? html`<span class="whole">${counted(inferred.shell.calls, "script")}</span>` : chips([]),
    ...REACH_KINDS.map((kind) => cell(reached[kind])),
  ];
}

function hardened(rated: Rated): Markup {
  const line = html`<code class="excerpt paste">${view.hardenedLine(rated)}</code>
    <p class="muted">${view.FLAGS_CAVEAT}</p>`;
  return html`<section>
    <h3>Hardened command line</h3>
    ${rated.report.recommended().length > 0 ? line : html`<p>${view.NO_FLAGS}</p>`}
  </section>`;
}

function digests(rated: Rated): Markup {
  const rows = digestsOf(rated).map(({ file, sha256 }) => [file, html`<code>${sha256}</code>`]);
  return section("Files read", rows, () => table(["File", "SHA-256"], rows));
}

function answers(report: ScanReport, source: SourceView): Markup {
  const parts = answersOf(report).map(
    ({ title, rows, isBrief, otherwise = "nothing found" }) =>
      html`<section>
        <h3>${title}</h3>
        ${rows.length > 0 ? source.rows(rows, isBrief) : html`<p class="none">${otherwise}</p>`}
      </section>`,
  );
  const limit = limitOfAnswers(report);
  return html`${parts} ${limit && html`<p><b>${limit}</b></p>`}`;
}

function reachByLine(report: ScanReport, source: SourceView): Markup {
  const rows = furtherReach(report).map(({ title, rows: names }) => [title, source.rows(names, true)]);
  return section("What it reaches, by line", rows, () => table(["Kind", "Names"], rows));
}

function coverage(report: ScanReport, source: SourceView): Markup {
  const rows = coverageOf(report).map(({ file, summary, unfollowed }) => [
    displayPath(file),
    summary,
    html`${unfollowed.map(({ from, lines, reason }) => html`<div>${source.lineLink(file, from, lines)} ${prose(reason)}</div>`)}`,
  ]);
  return section("Scripts", rows, () => table(["Script", "Followed", "Not followed"], rows));
}

export function renderRated(rated: Rated, id: string): Markup {
  const { report, changes } = rated;
  const source = createSourceView(rated, id);
  const notes = (items: readonly Note[]): Markup =>
    html`<ul>
      ${items.map(({ span, text }) => html`<li>${source.link(span)} ${prose(text)}</li>`)}
    </ul>`;
  const silenced = report.ignored.map(({ span, rule, message }) => ({ span, text: `${rule}: ${message}` }));
  const parts = [
    verdict(rated),
    changes && since(changes),
    answers(report, source),
    !report.program.script && reach(report),
    reachByLine(report, source),
    section("Findings", report.findings, (all) => html`${all.map((each) => source.finding(each))}`),
    section("Silenced by perch-ignore", silenced, notes),
    section("Not followed: anything may happen here", report.gaps, notes),
    coverage(report, source),
    section("Commands", report.program.script ? [] : view.worstCommands(report), (all) =>
      table(["Command", "Risk", "shell", ...REACH_KINDS], all.map(commandRow)),
    ),
    !report.program.script && hardened(rated),
    digests(rated),
    section("Source", report.files, (files) => html`${files.map((file) => source.listing(file))}`),
  ];
  return html`<article class="report" id="${id}">${parts}</article>`;
}

// The scan as one page to attach to a review. It holds no script and loads nothing.
import style from "#embedded/cli/scan/html/report.css";
import { html, Markup } from "../../formats/mod.ts";
import { VERSION } from "../../frame/mod.ts";
import { placeText } from "../../output/mod.ts";
import { isRated, type Scanned, worstFirst } from "../scan_file.ts";
import { describeChanges, stateOf, tally, tallyFiles } from "../view.ts";
import { badge, prose, table } from "./parts.ts";
import { renderRated } from "./report.ts";

export const REPORT_STYLE = style;

/** One file's report, without a page around it. `id` keeps its anchors apart from those of other reports. */
export function renderReport(scanned: Scanned, id: string): Markup {
  if (isRated(scanned)) return renderRated(scanned, id);
  const errors = scanned.fatal.map(
    ({ span, message }) => html`<li><code>${placeText(span)}</code> ${prose(message)}</li>`,
  );
  return html`<article class="report" id="${id}">
    <header class="verdict high">
      <div>
        <h2>${scanned.file}</h2>
        <p>It does not load, so it has no rating.</p>
      </div>
    </header>
    <ul>
      ${errors}
    </ul>
  </article>`;
}

function summary(files: readonly Scanned[]): Markup {
  const rows = files.map((file, index) => {
    const link = html`<a href="#r${index}">${file.file}</a>`;
    if (!isRated(file)) return [link, "does not load", "", ""];
    const { report, changes } = file;
    return [link, badge(report.risk), report.score, changes ? describeChanges(changes) : tally(report.findings)];
  });
  return html`<section class="report">
    <h2>${tallyFiles(files.map(stateOf))}</h2>
    ${table(["File", "Risk", "Score", "Findings"], rows)}
  </section>`;
}

export function renderHtml(files: readonly Scanned[]): string {
  const ordered = worstFirst(files);
  const subject = files.length === 1 ? ordered[0]?.file : tallyFiles(files.map(stateOf));
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>perch scan: ${subject}</title>
        ${new Markup(`<style>${style}</style>`)}
      </head>
      <body>
        <main class="page">
          <h1>perch scan</h1>
          ${files.length > 1 && summary(ordered)} ${ordered.map((file, index) => renderReport(file, `r${index}`))}
          <footer>
            Made by perch ${VERSION} from the source alone; nothing was run. Only <b>safe</b> is a proof. Any other
            rating lists what was found, and trusts each program to do what its arguments say.
          </footer>
        </main>
      </body>
    </html>`;
  return `${page.text}\n`;
}

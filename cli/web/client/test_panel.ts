import type { TestReply, TestResult } from "../api.ts";
import { badge, fill, h, type Panel, problem, readable } from "./dom.ts";
import { requestJson } from "./requests.ts";

const TONES = { pass: "safe", fail: "high", skip: "idle", xfail: "idle" } as const;

function testCard({ name, status, ms, line, message, output }: TestResult): HTMLElement {
  return h(
    "details",
    { class: `card toned ${TONES[status]}`, open: status === "fail" },
    h(
      "summary",
      {},
      badge(TONES[status], status),
      ` ${readable(name)} `,
      h("span", { class: "none" }, `line ${line} · ${Math.round(ms)} ms`),
    ),
    message && h("p", { class: "reason" }, readable(message)),
    h("code", { class: "excerpt" }, readable(output) || "(no output)"),
  );
}

/** Tests have effects, so they run only when asked. */
export function createTestPanel(): Panel {
  let running: AbortController | undefined;
  const filter = h("input", {
    type: "search",
    placeholder: "Only names that hold…",
    "aria-label": "Only tests whose names hold this",
  });
  const start = h("button", { class: "primary" }, "Run tests");
  const stop = h("button", { type: "button", disabled: true }, "Stop");
  const status = h("span", { role: "status" });
  const form = h("form", { class: "card actions" }, start, stop, filter, status);
  const results = h(
    "div",
    {},
    h("p", { class: "muted" }, "Each test runs in its sandbox, as with perch test. Esc stops."),
  );

  async function run(): Promise<void> {
    if (running) return;
    const { signal } = (running = new AbortController());
    stop.disabled = false;
    fill(status, badge("low", "running"));
    try {
      const { ok, report } = await requestJson<TestReply>("/api/test", { filter: filter.value || undefined }, signal);
      const { passed, failed, skipped, files } = report;
      const isEmpty = passed + failed + skipped === 0;
      fill(
        status,
        isEmpty
          ? badge("idle", "no tests ran")
          : badge(ok ? "safe" : "high", `${passed} passed, ${failed} failed, ${skipped} skipped`),
      );
      fill(
        results,
        files.map(({ error, tests }) => [error && problem(error), tests.map(testCard)]),
      );
    } catch (error) {
      fill(status, signal.aborted && badge("med", "stopped"));
      fill(results, !signal.aborted && problem(error));
    }
    running = undefined;
    if (document.activeElement === stop) start.focus();
    stop.disabled = true;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void run();
  });
  stop.addEventListener("click", () => running?.abort());
  form.addEventListener("keydown", ({ key }) => key === "Escape" && running?.abort());
  return { element: h("div", {}, form, results), show: () => Promise.resolve() };
}

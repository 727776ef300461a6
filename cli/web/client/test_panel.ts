import type { TestEvent, TestResult } from "../api.ts";
import { badge, fill, h, type Panel, readable } from "./dom.ts";
import { createJobControls, type Status } from "./job_controls.ts";

const TONES = { pass: "safe", fail: "high", skip: "idle", xfail: "idle" } as const;

function testCard({ name, status, ms, where, detail, output }: TestResult): HTMLElement {
  return h(
    "details",
    { class: `card toned ${TONES[status]}`, open: status === "fail" },
    h(
      "summary",
      {},
      badge(TONES[status], status),
      ` ${readable(name)} `,
      h("span", { class: "none" }, `${where} · ${ms} ms`),
    ),
    detail && h("p", { class: "reason" }, readable(detail)),
    h("code", { class: "excerpt" }, readable(output) || "(no output)"),
  );
}

function finalStatus(event: TestEvent | undefined, wasStopped: boolean): Status | undefined {
  if (event?.kind !== "summary") return undefined;
  if (wasStopped && !event.ok) return { tone: "med", text: `stopped: ${event.tally}` };
  if (event.isEmpty) return { tone: "idle", text: "no tests ran" };
  return { tone: event.ok ? "safe" : "high", text: event.tally };
}

/** Tests have effects, so they run only when asked. */
export function createTestPanel(): Panel {
  const filter = h("input", {
    type: "search",
    placeholder: "Only names that hold…",
    "aria-label": "Only tests whose names hold this",
  });
  const form = h("form", { class: "card actions" });
  const results = h(
    "div",
    {},
    h("p", { class: "muted" }, "Each test runs in its sandbox, as with perch test. Esc stops."),
  );
  const controls = createJobControls<TestEvent>(form, {
    label: "Run tests",
    path: "/api/test",
    request: () => ({ filter: filter.value || undefined }),
    begin: () => fill(results),
    receive(events, wasStopped) {
      for (const event of events) if (event.kind === "test") results.append(testCard(event));
      return finalStatus(events.at(-1), wasStopped);
    },
    onStatus: ({ tone }) => results.classList.toggle("stale", tone === "idle"),
  });
  fill(form, filter, controls.elements);
  return { element: h("div", {}, form, controls.notice, results), stop: () => controls.stop() };
}

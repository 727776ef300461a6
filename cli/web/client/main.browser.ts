// The page of `perch --server`: a header, and one tab for each thing that perch can do with the file.
import type { ProgramReply } from "../api.ts";
import { createCheckPanel } from "./check_panel.ts";
import { fill, h, type Panel, problem, readable, riskBadge } from "./dom.ts";
import { requestJson } from "./requests.ts";
import { checkRevision, onRevisionChange, pollRevision } from "./revision.ts";
import { createRunPanel } from "./run_panel.ts";
import { createScanPanel } from "./scan_panel.ts";
import { createSimulatePanel } from "./simulate_panel.ts";
import { createTestPanel } from "./test_panel.ts";

interface Tab {
  readonly name: string;
  readonly panel: Panel;
  readonly button: HTMLButtonElement;
  readonly section: HTMLElement;
}

const title = h("div", { class: "title" }, h("h1", {}, "perch"));
const trouble = h("div");
let refreshes = 0;

function createTab(label: string, panel: Panel): Tab {
  const name = label.toLowerCase();
  const button = h("button", { role: "tab", id: `tab-${name}`, "aria-controls": `panel-${name}` }, label);
  const section = h("section", { role: "tabpanel", id: `panel-${name}`, "aria-labelledby": button.id }, panel.element);
  return { name, panel, button, section };
}

const runPanel = createRunPanel((name) => go(runTab, name));
const runTab = createTab("Run", runPanel);
const tabs = [
  runTab,
  createTab("Scan", createScanPanel()),
  createTab("Check", createCheckPanel()),
  createTab("Simulate", createSimulatePanel()),
  createTab("Tests", createTestPanel()),
];
let current = runTab;

function drawTitle({ name, description, version, path, risk, policy }: ProgramReply): void {
  document.title = `${readable(name || path)} · perch`;
  fill(
    title,
    h("h1", {}, readable(name || path)),
    h("span", { class: "muted" }, readable([version, name && path, description].filter(Boolean).join(" · "))),
    riskBadge(risk),
    policy.map((flag) => h("code", { class: "chip" }, flag)),
  );
}

/** The server reads the file anew for each request, so this also picks up edits. */
async function refresh(): Promise<void> {
  const [turn, { panel }] = [(refreshes += 1), current];
  // A later change can be noticed only against the version that is about to be drawn.
  void checkRevision();
  const program = requestJson<ProgramReply>("/api/program");
  const [rating, content] = await Promise.allSettled([program.then(drawTitle), panel.show?.(program)]);
  if (turn !== refreshes) return;
  const isStale = content.status === "rejected";
  const failure = isStale ? content : rating.status === "rejected" && rating;
  document.body.classList.toggle("unrated", rating.status === "rejected");
  panel.element.classList.toggle("stale", isStale);
  fill(
    trouble,
    failure && problem(failure.reason),
    isStale && h("p", { class: "muted" }, "What follows is stale: it is from an earlier version of the file."),
  );
}

/** Shows what the address names: `#TAB`, `#run/COMMAND`, or a tab's anchor such as `#check-0-12`. */
function followAddress(): void {
  const [, name, command] = /^#([a-z]*)(?:\/(.+))?/.exec(location.hash) ?? [];
  current = tabs.find((tab) => tab.name === name) ?? runTab;
  if (current === runTab) runPanel.select(new URLSearchParams(`name=${command ?? ""}`).get("name") || undefined);
  for (const { button, section } of tabs) {
    section.hidden = button !== current.button;
    button.ariaSelected = String(!section.hidden);
    button.tabIndex = section.hidden ? -1 : 0;
  }
  void refresh();
}

function go(tab: Tab, command = tab === runTab ? runPanel.current() : undefined): void {
  const hash = command === undefined ? `#${tab.name}` : `#${tab.name}/${encodeURIComponent(command)}`;
  if (hash !== location.hash) history.pushState(null, "", hash);
  followAddress();
}

const tabList = h(
  "div",
  { role: "tablist", "aria-label": "Views" },
  tabs.map(({ button }) => button),
);
for (const tab of tabs) tab.button.addEventListener("click", () => go(tab));
tabList.addEventListener("keydown", ({ key }) => {
  const at = tabs.indexOf(current);
  const index = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[key];
  const next = index === undefined ? undefined : tabs.at(index);
  if (!next) return;
  next.button.focus();
  go(next);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || (event.target instanceof Element && event.target.matches("input, textarea, select"))) return;
  event.preventDefault();
  if (current !== runTab) go(runTab);
  runPanel.filter.focus();
  runPanel.filter.select();
});
document.addEventListener("keydown", (event) => {
  // In the search field, Esc clears the search.
  const isSearching = event.target === runPanel.filter && runPanel.filter.value !== "";
  if (event.key === "Escape" && !event.repeat && !isSearching && current.panel.stop?.()) event.preventDefault();
});
window.addEventListener("popstate", followAddress);
// A script that the file runs changes the scan, and not the revision.
window.addEventListener("focus", () => void refresh());
onRevisionChange(() => void refresh());

document.body.append(
  h("header", { class: "bar" }, title, tabList),
  h(
    "main",
    { class: "app" },
    trouble,
    tabs.map(({ section }) => section),
  ),
);
followAddress();
void pollRevision();

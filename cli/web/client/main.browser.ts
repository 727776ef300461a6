// The page of `perch --server`: a header, and one tab for each thing that perch can do with the file.
import type { ProgramReply } from "../api.ts";
import { createCheckPanel } from "./check_panel.ts";
import { badge, fill, h, type Panel, problem, readable } from "./dom.ts";
import { requestJson } from "./requests.ts";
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
let program: Promise<ProgramReply>;

function createTab(label: string, panel: Panel): Tab {
  const name = label.toLowerCase();
  const button = h("button", { role: "tab", id: `tab-${name}`, "aria-controls": `panel-${name}` }, label);
  const section = h("section", { role: "tabpanel", id: `panel-${name}`, "aria-labelledby": button.id }, panel.element);
  return { name, panel, button, section };
}

const runPanel = createRunPanel(() => program);
const runTab = createTab("Run", runPanel);
const tabs = [
  runTab,
  createTab("Scan", createScanPanel()),
  createTab("Check", createCheckPanel()),
  createTab(
    "Simulate",
    createSimulatePanel(() => program),
  ),
  createTab("Tests", createTestPanel()),
];
let current = tabs.find(({ name }) => location.hash.startsWith(`#${name}`)) ?? runTab;

function drawTitle({ name, description, version, path, risk, policy }: ProgramReply): void {
  document.title = `${readable(name || path)} · perch`;
  fill(
    title,
    h("h1", {}, readable(name || path)),
    h("span", { class: "muted" }, readable([version, name && path, description].filter(Boolean).join(" · "))),
    badge(risk, risk === "safe" ? risk : `risk: ${risk}`),
    policy.map((flag) => h("code", { class: "chip" }, flag)),
  );
}

/** The server reads the file anew for each request, so this also picks up edits. */
async function refresh(): Promise<void> {
  program = requestJson<ProgramReply>("/api/program");
  const outcomes = await Promise.allSettled([program.then(drawTitle), current.panel.show()]);
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  fill(trouble, failure && problem(failure.reason));
}

function open(chosen: Tab): void {
  current = chosen;
  for (const { button, section } of tabs) {
    section.hidden = button !== chosen.button;
    button.ariaSelected = String(!section.hidden);
    button.tabIndex = section.hidden ? -1 : 0;
  }
  history.replaceState(null, "", `#${chosen.name}`);
  void refresh();
}

const tabList = h(
  "div",
  { role: "tablist", "aria-label": "Views" },
  tabs.map(({ button }) => button),
);
for (const tab of tabs) tab.button.addEventListener("click", () => open(tab));
tabList.addEventListener("keydown", ({ key }) => {
  const at = tabs.indexOf(current);
  const index = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[key];
  const next = index === undefined ? undefined : tabs.at(index);
  if (!next) return;
  next.button.focus();
  open(next);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || (event.target instanceof Element && event.target.matches("input, textarea, select"))) return;
  event.preventDefault();
  if (current !== runTab) open(runTab);
  runPanel.filter.focus();
  runPanel.filter.select();
});
window.addEventListener("focus", () => void refresh());

document.body.append(
  h("header", { class: "bar" }, title, tabList),
  h(
    "main",
    { class: "app" },
    trouble,
    tabs.map(({ section }) => section),
  ),
);
open(current);

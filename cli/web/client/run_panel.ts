import type { Command, ProgramReply } from "../api.ts";
import { badge, fill, h, type Panel, readable } from "./dom.ts";
import { createRunner, type Runner } from "./runner.ts";

export function createRunPanel(program: () => Promise<ProgramReply>): Panel & { readonly filter: HTMLInputElement } {
  const runners = new Map<string, Runner>();
  let commands: readonly Command[] = [];
  let current: string | undefined;
  const filter = h("input", { type: "search", placeholder: "Find a command  ( / )", "aria-label": "Find a command" });
  const list = h("div", { class: "commands" });
  const stage = h("div", { class: "stage" });
  const sidebar = h("nav", { "aria-label": "Commands" }, filter, list);

  function matching(): Command[] {
    const wanted = filter.value.trim().toLowerCase();
    return commands.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(wanted));
  }

  function entry(command: Command): HTMLElement {
    const { name, description, risk } = command;
    const title = h(
      "span",
      {},
      h("b", {}, name),
      runners.get(name)?.lamp,
      (risk === "med" || risk === "high") && badge(risk),
    );
    const button = h(
      "button",
      { type: "button", "aria-current": name === current && "true" },
      title,
      h("small", {}, readable(description)),
    );
    button.addEventListener("click", () => open(command).focus());
    return button;
  }

  function drawList(): void {
    const entries = matching().map(entry);
    fill(list, entries.length > 0 ? entries : h("p", { class: "muted" }, "No command matches."));
  }

  function open(command: Command): Runner {
    const runner = runners.get(command.name) ?? createRunner(command);
    runners.set(command.name, runner);
    runner.update(command);
    current = command.name;
    if (stage.firstChild !== runner.element) fill(stage, runner.element);
    drawList();
    return runner;
  }

  filter.addEventListener("input", drawList);
  sidebar.addEventListener("keydown", (event) => {
    const [first] = matching();
    if (event.key === "Enter" && event.target === filter && first) {
      // Otherwise the same key press would submit the form that it opens.
      event.preventDefault();
      open(first).focus();
    }
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    const stops = [filter, ...list.querySelectorAll("button")];
    stops[stops.findIndex((stop) => stop === event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  });

  return {
    element: h("div", { class: "split" }, sidebar, stage),
    filter,
    async show() {
      ({ commands } = await program());
      const command = commands.find(({ name }) => name === current) ?? commands[0];
      if (command) return void open(command);
      fill(list);
      fill(stage, h("p", { class: "card muted" }, "This file has no public commands."));
    },
  };
}

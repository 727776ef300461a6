import type { Command, ProgramReply } from "../api.ts";
import { badge, changeDetector, fill, h, type Panel, readable } from "./dom.ts";
import { createRunner, type Runner } from "./runner.ts";

export function createRunPanel(program: () => Promise<ProgramReply>): Panel & { readonly filter: HTMLInputElement } {
  const runners = new Map<string, Runner>();
  let commands: readonly Command[] = [];
  let current = sessionStorage.getItem("command");
  const hasChanged = changeDetector();
  const filter = h("input", { type: "search", placeholder: "Find a command  ( / )", "aria-label": "Find a command" });
  const list = h("div", { class: "commands" });
  const stage = h("div", { class: "stage" });
  const sidebar = h("nav", { "aria-label": "Commands" }, filter, list);

  /** The best match comes first, because Enter opens it. */
  function matching(): Command[] {
    const wanted = filter.value.trim().toLowerCase();
    const rank = ({ name, description }: Command): number => {
      const lower = name.toLowerCase();
      const about = description.toLowerCase();
      return [lower === wanted, lower.startsWith(wanted), lower.includes(wanted), about.includes(wanted)].indexOf(true);
    };
    return commands.filter((command) => rank(command) >= 0).sort((left, right) => rank(left) - rank(right));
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
    sessionStorage.setItem("command", current);
    if (stage.firstChild !== runner.element) fill(stage, runner.element);
    drawList();
    list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    return runner;
  }

  filter.addEventListener("input", drawList);
  sidebar.addEventListener("keydown", (event) => {
    const [first] = matching();
    if (event.key === "Enter" && event.target === filter && first) {
      // Otherwise the same key press would submit the form that it opens.
      event.preventDefault();
      filter.value = "";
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
      const reply = await program();
      if (!hasChanged(reply.commands)) return;
      ({ commands } = reply);
      const command = commands.find(({ name }) => name === current) ?? commands[0];
      if (command) return void open(command);
      fill(list);
      fill(stage, h("p", { class: "card muted" }, "This file has no public commands."));
    },
  };
}

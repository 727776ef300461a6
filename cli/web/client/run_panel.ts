import type { Command } from "../api.ts";
import { badge, changeDetector, fill, h, type Panel, readable } from "./dom.ts";
import { createRunner, GONE, type Runner } from "./runner.ts";

export interface RunPanel extends Panel {
  readonly filter: HTMLInputElement;
  /** The name of the command that is shown. */
  current(): string | undefined;
  /** Shows that command, or without a name the first. */
  select(name: string | undefined): void;
}

type Listed = Pick<Command, "name" | "description" | "risk">;

/** `choose` is told of the command that the user picks, and calls `select`. */
export function createRunPanel(choose: (name: string) => void): RunPanel {
  const runners = new Map<string, Runner>();
  let commands: readonly Command[] | undefined;
  let current: string | undefined;
  const hasChanged = changeDetector();
  const filter = h("input", { type: "search", placeholder: "Find a command  ( / )", "aria-label": "Find a command" });
  const list = h("div", { class: "commands" });
  const stage = h("div", { class: "stage" });
  const sidebar = h("nav", { "aria-label": "Commands" }, filter, list);

  const named = (name: string | undefined): Command | undefined => commands?.find((each) => each.name === name);

  /** If an edit removes a command that is running, it stays listed until its result has been seen. */
  function listed(): Listed[] {
    const orphans = [...runners].filter(([name, runner]) => !named(name) && runner.hasRun());
    return [...(commands ?? []), ...orphans.map(([name]) => ({ name, description: GONE, risk: null }))];
  }

  /** The best match comes first, because Enter opens it. */
  function matching(): Listed[] {
    const wanted = filter.value.trim().toLowerCase();
    const rank = ({ name, description }: Listed): number => {
      const lower = name.toLowerCase();
      const about = description.toLowerCase();
      return [lower === wanted, lower.startsWith(wanted), lower.includes(wanted), about.includes(wanted)].indexOf(true);
    };
    return listed()
      .filter((command) => rank(command) >= 0)
      .sort((left, right) => rank(left) - rank(right));
  }

  function pick(name: string): void {
    choose(name);
    runners.get(name)?.focus();
  }

  function entry({ name, description, risk }: Listed): HTMLElement {
    const title = h(
      "span",
      {},
      h("b", { title: name }, name),
      runners.get(name)?.lamp,
      (risk === "med" || risk === "high") && badge(risk),
    );
    const button = h(
      "button",
      { type: "button", "aria-current": name === current && "true" },
      title,
      h("small", {}, readable(description)),
    );
    button.addEventListener("click", () => pick(name));
    return button;
  }

  function drawList(): void {
    const entries = matching().map(entry);
    fill(list, entries.length > 0 ? entries : h("p", { class: "muted" }, "No command matches."));
  }

  function draw(): void {
    if (!commands) return;
    const all = listed();
    current = (all.find(({ name }) => name === current) ?? all[0])?.name;
    if (current === undefined) {
      fill(list);
      return fill(stage, h("p", { class: "card muted" }, "This file has no public commands."));
    }
    const runner = runners.get(current) ?? createRunner(current);
    runners.set(current, runner);
    runner.update(named(current));
    if (stage.firstChild !== runner.element) fill(stage, runner.element);
    drawList();
    list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  filter.addEventListener("input", drawList);
  sidebar.addEventListener("keydown", (event) => {
    const [first] = matching();
    if (event.key === "Enter" && event.target === filter && first) {
      // Otherwise the same key press would submit the form that it opens.
      event.preventDefault();
      filter.value = "";
      pick(first.name);
    }
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    const stops = [filter, ...list.querySelectorAll("button")];
    stops[stops.findIndex((stop) => stop === event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  });

  return {
    element: h("div", { class: "split" }, sidebar, stage),
    filter,
    current: () => current,
    select(name) {
      if (name === current) return;
      if (current !== undefined && !named(current) && !runners.get(current)?.isRunning()) runners.delete(current);
      current = name;
      draw();
    },
    stop: () => runners.get(current ?? "")?.stop() ?? false,
    async show(program) {
      ({ commands } = await program);
      if (hasChanged(commands)) draw();
    },
  };
}

// The list of commands beside the Run tab, with its search field and its keys.
import type { Command } from "../api.ts";
import { badge, fill, h, readable } from "./dom.ts";

export type Listed = Pick<Command, "name" | "description" | "risk">;

interface ListSource {
  readonly listed: () => Listed[];
  readonly current: () => string | undefined;
  readonly statusDot: (name: string) => HTMLElement | undefined;
  readonly pick: (name: string) => void;
}

export function createCommandList({ listed, current, statusDot, pick }: ListSource) {
  const filter = h("input", { type: "search", placeholder: "Find a command  ( / )", "aria-label": "Find a command" });
  const list = h("div", { class: "commands" });
  const sidebar = h("nav", { "aria-label": "Commands" }, filter, list);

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

  function entry({ name, description, risk }: Listed): HTMLElement {
    const title = h(
      "span",
      {},
      h("b", { title: name }, name),
      statusDot(name),
      (risk === "med" || risk === "high") && badge(risk),
    );
    const button = h(
      "button",
      { type: "button", "aria-current": name === current() && "true" },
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
    sidebar,
    filter,
    draw(): void {
      if (current() === undefined) return fill(list);
      drawList();
      list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    },
  };
}

import type { Command } from "../api.ts";
import { argumentFields, commandLine } from "./arguments.ts";
import { badge, fill, h, problem, readable, type Tone } from "./dom.ts";
import { createOutput } from "./output.ts";
import { execute } from "./requests.ts";

/** One command's form and output. It lives on while other commands are shown, so runs can overlap. */
export interface Runner {
  readonly element: HTMLElement;
  /** Shows the last run's state in the list of commands. */
  readonly lamp: HTMLElement;
  /** Takes on the command as the file has it now. */
  update(command: Command): void;
  focus(): void;
}

export function createRunner(first: Command): Runner {
  let command = first;
  let fields = argumentFields(command);
  let running: AbortController | undefined;
  const heading = h("header");
  const grid = h("div", { class: "fields" }, fields.elements);
  const start = h("button", { class: "primary" }, "Run");
  const stop = h("button", { type: "button", disabled: true }, "Stop");
  const status = h("span", { role: "status" });
  const typed = h("code", { class: "typed" });
  const form = h("form", { class: "card" }, heading, grid, h("div", { class: "actions" }, start, stop, status, typed));
  const refusal = h("div");
  const output = createOutput();
  const lamp = h("span", { class: "lamp", "aria-hidden": "true" });

  function report(tone: Tone, text: string): void {
    fill(status, badge(tone, text));
    lamp.className = `lamp lit ${tone}`;
  }

  async function follow(signal: AbortSignal): Promise<void> {
    for await (const events of execute(command.name, fields.values(), signal)) {
      output.add(events);
      const last = events.at(-1);
      if (last?.kind !== "status" || last.msg === "started") continue;
      const time = last.ms < 1000 ? `${last.ms} ms` : `${(last.ms / 1000).toFixed(1)} s`;
      return last.msg === "ok" ? report("safe", `done in ${time}`) : report("high", `failed with status ${last.code}`);
    }
    throw new Error("The server ended the run without a result.");
  }

  async function run(): Promise<void> {
    if (running) return;
    const { signal } = (running = new AbortController());
    output.clear();
    fill(refusal);
    report("low", "running");
    // A disabled button would drop the keyboard's focus.
    start.ariaDisabled = "true";
    stop.disabled = false;
    try {
      await follow(signal);
    } catch (error) {
      if (!signal.aborted) fill(refusal, problem(error));
      report(signal.aborted ? "med" : "high", signal.aborted ? "stopped" : "failed");
    }
    running = undefined;
    if (document.activeElement === stop) start.focus();
    start.ariaDisabled = "false";
    stop.disabled = true;
  }

  function describe(): void {
    const about = command.description && h("p", { class: "muted" }, readable(command.description));
    fill(
      heading,
      h(
        "h2",
        {},
        command.name,
        " ",
        command.risk !== null && badge(command.risk, `${command.risk === "safe" ? "" : "risk: "}${command.risk}`),
      ),
      about,
    );
    typed.textContent = commandLine(command, fields.values());
  }

  const element = h("div", { class: "runner" }, form, refusal, output.element);
  form.addEventListener("input", describe);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void run();
  });
  stop.addEventListener("click", () => running?.abort());
  element.addEventListener("keydown", (event) => {
    if (event.key === "Escape") running?.abort();
    // By itself, Enter would open a list of choices.
    const submits = event.ctrlKey || event.metaKey || event.target instanceof HTMLSelectElement;
    if (event.key !== "Enter" || !submits) return;
    event.preventDefault();
    form.requestSubmit();
  });
  // Leaving the page ends the run.
  window.addEventListener("beforeunload", (event) => running && event.preventDefault());
  describe();
  return {
    element,
    lamp,
    update(next) {
      const shape = ({ args, proxy_args }: Command): string => JSON.stringify([args, proxy_args]);
      if (shape(next) !== shape(command)) fill(grid, (fields = argumentFields(next)).elements);
      command = next;
      describe();
    },
    focus: () => form.querySelector<HTMLElement>("input, select, textarea, button")?.focus(),
  };
}

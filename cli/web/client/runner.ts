import type { Command, CommandLineReply, RunEvent } from "../api.ts";
import { createArgumentFields } from "./arguments.ts";
import { badge, fill, h, readable, riskBadge } from "./dom.ts";
import { createJobControls, type JobControls, type Status } from "./job_controls.ts";
import { createOutput } from "./output.ts";
import { latestReply } from "./requests.ts";

/** One command's form and output. It lives on while other commands are shown, so runs can overlap. */
export interface Runner extends Pick<JobControls, "hasRun" | "isRunning" | "stop"> {
  readonly element: HTMLElement;
  /** Shows the last run's state in the list of commands. */
  readonly statusDot: HTMLElement;
  /** Updates the form to the command as the file has it now. `undefined` means that the file no longer has it. */
  update(command: Command | undefined): void;
  focus(): void;
}

export const GONE = "no longer in the file";

function finalStatus(event: RunEvent | undefined, wasStopped: boolean): Status | undefined {
  if (event?.kind !== "status" || event.msg === "started") return undefined;
  const time = event.ms < 1000 ? `${event.ms} ms` : `${(event.ms / 1000).toFixed(1)} s`;
  if (event.msg === "ok") return { tone: "safe", text: `done in ${time}` };
  return wasStopped
    ? { tone: "med", text: `stopped with status ${event.code}` }
    : { tone: "high", text: `failed with status ${event.code}` };
}

export function createRunner(name: string): Runner {
  const fields = createArgumentFields();
  const heading = h("header");
  const typed = h("code", { class: "typed" });
  const form = h("form", { class: "card" });
  const output = createOutput();
  const statusDot = h("span", { class: "status-dot", "aria-hidden": "true" });
  const request = (): object => ({ command: name, args: fields.values() });
  const controls = createJobControls<RunEvent>(form, {
    label: "Run",
    path: "/api/exec",
    request,
    begin: () => output.clear(),
    receive(events, wasStopped) {
      output.add(events);
      return finalStatus(events.at(-1), wasStopped);
    },
    onStatus: ({ tone }) => (statusDot.className = `status-dot lit ${tone}`),
  });
  fill(form, heading, fields.element, h("div", { class: "actions" }, controls.elements, typed));

  const askForLine = latestReply<CommandLineReply>("/api/command_line");
  async function showCommandLine(): Promise<void> {
    // An error is ignored here, because running the command would show the same one.
    const reply = await askForLine(request()).catch(() => ({ line: "" }));
    if (reply) typed.textContent = readable(reply.line);
  }

  form.addEventListener("input", () => void showCommandLine());
  form.addEventListener("keydown", (event) => {
    // By itself, Enter would open a list of choices.
    const submits = event.ctrlKey || event.metaKey || event.target instanceof HTMLSelectElement;
    if (event.key !== "Enter" || !submits) return;
    event.preventDefault();
    form.requestSubmit();
  });
  return {
    ...controls,
    element: h("div", { class: "runner" }, form, controls.notice, output.element),
    statusDot,
    update(command) {
      if (command) fields.update(command);
      fill(
        heading,
        h("h2", {}, name, " ", command ? command.risk !== null && riskBadge(command.risk) : badge("idle", GONE)),
        command?.description && h("p", { class: "muted" }, readable(command.description)),
      );
      void showCommandLine();
    },
    focus: () => form.querySelector<HTMLElement>("input, select, textarea, button")?.focus(),
  };
}

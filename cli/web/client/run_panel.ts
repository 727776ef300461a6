import type { Command } from "../api.ts";
import { createCommandList, type Listed } from "./command_list.ts";
import { changeDetector, fill, h, type Panel } from "./dom.ts";
import { createRunner, GONE, type Runner } from "./runner.ts";

export interface RunPanel extends Panel {
  readonly filter: HTMLInputElement;
  /** The name of the command that is shown. */
  current(): string | undefined;
  /** Shows that command, or without a name the first. */
  select(name: string | undefined): void;
}

/** `choose` is told of the command that the user picks, and calls `select`. */
export function createRunPanel(choose: (name: string) => void): RunPanel {
  const runners = new Map<string, Runner>();
  let commands: readonly Command[] | undefined;
  let current: string | undefined;
  const hasChanged = changeDetector();
  const stage = h("div", { class: "stage" });
  const list = createCommandList({
    listed,
    current: () => current,
    statusDot: (name) => runners.get(name)?.statusDot,
    pick,
  });

  const named = (name: string | undefined): Command | undefined => commands?.find((each) => each.name === name);

  /** If an edit removes a command that is running, it stays listed until its result has been seen. */
  function listed(): Listed[] {
    const orphans = [...runners].filter(([name, runner]) => !named(name) && runner.hasRun());
    return [...(commands ?? []), ...orphans.map(([name]) => ({ name, description: GONE, risk: null }))];
  }

  function pick(name: string): void {
    choose(name);
    runners.get(name)?.focus();
  }

  function draw(): void {
    if (!commands) return;
    const all = listed();
    current = (all.find(({ name }) => name === current) ?? all[0])?.name;
    if (current === undefined) {
      list.draw();
      return fill(stage, h("p", { class: "card muted" }, "This file has no public commands."));
    }
    const runner = runners.get(current) ?? createRunner(current);
    runners.set(current, runner);
    runner.update(named(current));
    if (stage.firstChild !== runner.element) fill(stage, runner.element);
    list.draw();
  }

  return {
    element: h("div", { class: "split" }, list.sidebar, stage),
    filter: list.filter,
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

import { type Completer, createInterface } from "node:readline";
import { isTerminal, print } from "../output/mod.ts";
import { HISTORY_SIZE, readHistory, remember } from "./history.ts";

/** A line, Ctrl-C, or the end of input. */
type Typed = { readonly line: string } | "cancel" | "end";

export interface Prompt {
  readonly interactive: boolean;
  read(label: string): Promise<Typed>;
  /** Hands the terminal to what is about to run, until the next `read`. */
  suspend(): void;
  close(): void;
}

export function openPrompt(completer: Completer): Prompt {
  const interactive = isTerminal(0) && isTerminal(1);
  const editing = interactive
    ? { output: process.stdout, completer, history: readHistory(), historySize: HISTORY_SIZE }
    : {};
  const lines = createInterface({ input: process.stdin, terminal: interactive, ...editing });
  // Pasted lines arrive all at once.
  const waiting: Typed[] = [];
  let closed = false;
  let wake = () => {};

  function offer(typed: Typed): void {
    waiting.push(typed);
    wake();
  }

  lines.on("line", (line) => {
    if (interactive && line.trim() !== "") remember(line);
    offer({ line });
  });
  lines.on("SIGINT", () => {
    lines.write(null, { ctrl: true, name: "e" });
    lines.write(null, { ctrl: true, name: "u" });
    print("^C\n");
    offer("cancel");
  });
  lines.on("close", () => {
    closed = true;
    offer("end");
  });

  return {
    interactive,
    async read(label) {
      if (waiting.length === 0 && !closed) {
        if (interactive) process.stdin.setRawMode(true);
        lines.setPrompt(label);
        lines.prompt(true);
        await new Promise<void>((resolve) => (wake = resolve));
      }
      return waiting.shift() ?? "end";
    },
    suspend() {
      if (closed) return;
      lines.pause();
      if (interactive) process.stdin.setRawMode(false);
    },
    close: () => lines.close(),
  };
}

import type { ExecEvent } from "../api.ts";
import { h, readable } from "./dom.ts";

/** Older lines leave the page, so that it stays quick however much a run prints. */
const KEPT_LINES = 5000;

export interface Output {
  readonly element: HTMLElement;
  clear(): void;
  add(events: readonly ExecEvent[]): void;
}

/** A run's output. It follows the end unless the reader has scrolled up. */
export function createOutput(): Output {
  const lines = h("div");
  const notice = h("div", { class: "dropped", hidden: true }, `Only the last ${KEPT_LINES} lines are shown.`);
  const element = h("div", { class: "output", role: "log", "aria-label": "Output", tabindex: "0" }, notice, lines);
  const unfinished = new Map<string, { line: HTMLElement; text: string }>();
  return {
    element,
    clear() {
      lines.replaceChildren();
      unfinished.clear();
      notice.hidden = true;
    },
    add(events) {
      const follows = element.scrollHeight - element.scrollTop - element.clientHeight < 24;
      for (const event of events) {
        if (event.kind === "status") continue;
        const open = unfinished.get(event.kind);
        const line = open?.line ?? lines.appendChild(h("div", { class: event.kind }));
        // A carriage return starts the line again, which is how progress bars are drawn.
        const whole = (open?.text ?? "") + event.msg;
        const text = whole.slice(whole.lastIndexOf("\r", whole.length - 2) + 1);
        line.textContent = readable(text.replace(/\r$/, ""));
        if (event.partial) unfinished.set(event.kind, { line, text });
        else unfinished.delete(event.kind);
      }
      for (let surplus = lines.childElementCount - KEPT_LINES; surplus > 0; surplus -= 1) {
        lines.firstElementChild?.remove();
        notice.hidden = false;
      }
      if (follows) element.scrollTop = element.scrollHeight;
    },
  };
}

import { KEPT_OUTPUT, type RunEvent } from "../api.ts";
import { h, readable } from "./dom.ts";

export interface Output {
  readonly element: HTMLElement;
  clear(): void;
  add(events: readonly RunEvent[]): void;
}

/** `scroll` keeps the end in view, unless the reader has scrolled up. */
function followEnd(element: HTMLElement): { scroll(): void; reset(): void } {
  let place: number | undefined;
  const scroll = (): void => void (element.scrollTop = place ?? element.scrollHeight);
  element.addEventListener("scroll", () => {
    const { scrollHeight, scrollTop, clientHeight } = element;
    if (clientHeight > 0) place = scrollHeight - scrollTop - clientHeight < 24 ? undefined : scrollTop;
  });
  // An element that was out of the page comes back scrolled to its top.
  new ResizeObserver(scroll).observe(element);
  return { scroll: () => place === undefined && scroll(), reset: () => (place = undefined) };
}

export function createOutput(): Output {
  const lines = h("div");
  const notice = h("div", { class: "dropped", hidden: true }, "Only the end of the output is shown.");
  const element = h("div", { class: "output", role: "log", "aria-label": "Output", tabindex: "0" }, notice, lines);
  const end = followEnd(element);
  const unfinished = new Map<string, { line: HTMLElement; text: string }>();

  function empty(hasDropped: boolean): void {
    lines.replaceChildren();
    unfinished.clear();
    notice.hidden = !hasDropped;
  }

  function write({ kind, msg, partial }: Extract<RunEvent, { kind: "out" | "err" }>): void {
    const open = unfinished.get(kind);
    const line = open?.line.parentNode ? open.line : lines.appendChild(h("div", { class: kind }));
    // A carriage return starts the line again, which is how progress bars are drawn.
    const whole = (open?.text ?? "") + msg;
    const visible = whole.slice(whole.lastIndexOf("\r", whole.length - 2) + 1);
    const text = visible.length > KEPT_OUTPUT.ofOneLine ? `…${visible.slice(-KEPT_OUTPUT.ofOneLine)}` : visible;
    line.textContent = readable(text.replace(/\r$/, ""));
    if (partial) unfinished.set(kind, { line, text });
    else unfinished.delete(kind);
  }

  function dropOldest(): void {
    let [count, size] = [lines.childElementCount, lines.textContent.length];
    for (; count > KEPT_OUTPUT.lines || size > KEPT_OUTPUT.characters; count -= 1) {
      size -= lines.firstElementChild?.textContent.length ?? size;
      lines.firstElementChild?.remove();
      notice.hidden = false;
    }
  }

  return {
    element,
    clear() {
      empty(false);
      end.reset();
    },
    add(events) {
      for (const event of events) {
        if (event.kind === "gap") empty(true);
        else if (event.kind !== "status") write(event);
      }
      dropOldest();
      end.scroll();
    },
  };
}

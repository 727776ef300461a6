import type { ProgramReply, Risk } from "../api.ts";

export type Child = Node | string | false | undefined | readonly Child[];

type Attributes = Readonly<Record<string, string | boolean | undefined>>;

function flatten(children: readonly Child[]): (Node | string)[] {
  return children.flatMap((child) => {
    if (child === false || child === undefined) return [];
    return typeof child === "string" || child instanceof Node ? child : flatten(child);
  });
}

/** Replaces an element's children. Strings become text, never markup. */
export function fill(parent: Element, ...children: readonly Child[]): void {
  parent.replaceChildren();
  for (const child of flatten(children)) parent.append(child);
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: readonly Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, children);
  return element;
}

export type Tone = "safe" | "low" | "med" | "high" | "idle";

export function badge(tone: Tone, text: string = tone): HTMLElement {
  return h("span", { class: `badge ${tone}` }, text);
}

export function riskBadge(risk: Risk): HTMLElement {
  const element = badge(risk, risk === "safe" ? risk : `risk: ${risk}`);
  element.classList.add("rated");
  return element;
}

let fieldCount = 0;

/** A control with its label and, below it, a hint that screen readers read with it. */
export function field(label: Child, control: HTMLElement, hint = ""): HTMLElement {
  control.id = `field${(fieldCount += 1)}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  const isBox = control instanceof HTMLInputElement && control.type === "checkbox";
  const parts = [h("label", { for: control.id }, label), control];
  return h(
    "div",
    { class: isBox ? "field box" : "field" },
    isBox ? parts.reverse() : parts,
    hint && h("small", { id: `${control.id}-hint` }, hint),
  );
}

/** Each option is a value and its text. */
export function select(options: readonly (readonly [string, string])[]): HTMLSelectElement {
  return h(
    "select",
    {},
    options.map(([value, text]) => h("option", { value }, text)),
  );
}

export function problem(error: unknown): HTMLElement {
  return h("p", { class: "problem", role: "alert" }, error instanceof Error ? error.message : String(error));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Drops a terminal's colour codes, and spells out what would hide or reorder text. */
export function readable(text: string): string {
  return text
    .replace(/\x1b\[[\d;?]*[A-Za-z]/g, "")
    .replace(/(?![\t\n\u200d])[\p{Cc}\p{Cf}]/gu, (found) => `\\u{${(found.codePointAt(0) ?? 0).toString(16)}}`);
}

/** A message, with its `quoted` parts as code. */
export function prose(text: string): Child {
  return readable(text)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? h("code", {}, part) : part));
}

/** Tells whether a reply differs from the last one. Drawing the same again would lose the focus and what was unfolded. */
export function changeDetector(): (reply: unknown) => boolean {
  let last: string | undefined;
  return (reply) => {
    const previous = last;
    last = JSON.stringify(reply);
    return last !== previous;
  };
}

/** One tab's content. */
export interface Panel {
  readonly element: HTMLElement;
  /** Brings it up to date with the file. If that fails, the page marks what the panel holds as stale. */
  show?(program: Promise<ProgramReply>): Promise<void>;
  /** Stops the work that it shows, and tells whether there was any. */
  stop?(): boolean;
}

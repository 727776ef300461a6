import type { Arg, Args, Command } from "../api.ts";
import { changeDetector, field, fill, h, readable, select } from "./dom.ts";

export interface ArgumentFields {
  readonly element: HTMLElement;
  /** Follows the command's arguments, and keeps what was typed for those that remain. */
  update(command: Command): void;
  values(): Args;
}

/** What was entered for an argument. `undefined` leaves it out, so that its default applies. */
type Entry = string | undefined;

interface Input {
  readonly control: HTMLElement;
  /** An element that is shown below the control. */
  readonly extra?: HTMLElement;
  readonly read: () => Entry;
}

const FORWARDED: Arg = {
  name: "proxy_args",
  type: "string",
  description: "Words to pass on.",
  default: null,
  has_default: false,
  optional: true,
  rest: true,
  choices: null,
  secret: false,
};

function checkbox(arg: Arg, entry: Entry): Input {
  const usual = arg.default ?? (arg.optional ? false : undefined);
  const control = h("input", { type: "checkbox", checked: entry === undefined ? usual === true : entry === "true" });
  return { control, read: () => (control.checked === usual ? undefined : String(control.checked)) };
}

function chooser(choices: readonly string[], leftOut: string, entry: Entry): Input {
  // A choice that an edit removed is refused by the run. Dropping it here would quietly run the default.
  const offered = entry === undefined || choices.includes(entry) ? choices : [...choices, entry];
  const control = select([["", leftOut], ...offered.map((choice) => [choice, readable(choice) || '""'] as const)]);
  control.selectedIndex = entry === undefined ? 0 : offered.indexOf(entry) + 1;
  return { control, read: () => offered[control.selectedIndex - 1] };
}

/** A blank field leaves the argument out, so empty text needs a box of its own. */
function withEmptyBox(control: HTMLInputElement, entry: Entry): Input {
  const box = h("input", { type: "checkbox", checked: entry === "" });
  const { placeholder } = control;
  const follow = (): void => {
    box.checked &&= control.value === "";
    control.placeholder = box.checked ? "" : placeholder;
  };
  box.addEventListener("input", () => (control.value = ""));
  for (const each of [box, control]) each.addEventListener("input", follow);
  follow();
  const extra = h("label", { class: "empty" }, box, "Pass empty text");
  return { control, extra, read: () => control.value || (box.checked ? "" : undefined) };
}

function inputFor(arg: Arg, entry: Entry, mayBeUnknown: boolean): Input {
  const isNeeded = !arg.has_default && !arg.optional && !arg.rest;
  const placeholder = arg.has_default ? readable(String(arg.default)) : isNeeded && mayBeUnknown ? "unknown" : "";
  if (arg.rest) {
    const control = h("textarea", { rows: "2", placeholder, spellcheck: "false" }, entry);
    return { control, read: () => control.value || undefined };
  }
  if (arg.type === "bool" && !mayBeUnknown && typeof arg.default !== "string") return checkbox(arg, entry);
  const choices = arg.choices ?? (arg.type === "bool" ? ["true", "false"] : undefined);
  const required = isNeeded && !mayBeUnknown;
  if (choices) {
    const input = chooser(choices, arg.has_default ? `${placeholder} (default)` : placeholder, entry);
    input.control.toggleAttribute("required", required);
    return input;
  }
  // Numbers are text too, for perch to judge. A browser's number field drops the characters that it does not like.
  const type = arg.secret ? "password" : "text";
  const control = h("input", { type, value: entry, placeholder, required, autocomplete: "off", spellcheck: "false" });
  if (arg.type === "string" && placeholder !== "") return withEmptyBox(control, entry);
  return { control, read: () => control.value || undefined };
}

function hintFor({ description, type, rest, choices }: Arg): string {
  const number = { int: "A whole number.", float: "A number.", string: "", bool: "" }[type];
  const list = `One on each line${choices ? `, from: ${choices.join(", ")}` : ""}.`;
  return readable([description, rest ? list : number].filter(Boolean).join(" · "));
}

/** A field for each argument. With `mayBeUnknown`, as in a simulation, none is required. */
export function createArgumentFields(mayBeUnknown = false): ArgumentFields {
  const element = h("div", { class: "fields" });
  const entries = new Map<string, Entry>();
  const hasChanged = changeDetector();
  let inputs: (Input & { readonly arg: Arg })[] = [];

  function draw({ arg, control, extra, read }: (typeof inputs)[number]): HTMLElement {
    const mark = control.hasAttribute("required") && h("span", { class: "none", "aria-hidden": "true" }, " required");
    const drawn = field([arg.name, mark], control, hintFor(arg));
    if (extra) drawn.append(extra);
    drawn.addEventListener("input", () => entries.set(arg.name, read()));
    return drawn;
  }

  return {
    element,
    update(command) {
      const args = command.proxy_args ? [FORWARDED] : command.args;
      if (!hasChanged(args)) return;
      const focused = inputs.find(({ control }) => control === document.activeElement)?.arg.name;
      inputs = args.map((arg) => ({ arg, ...inputFor(arg, entries.get(arg.name), mayBeUnknown) }));
      fill(element, inputs.map(draw));
      inputs.find(({ arg }) => arg.name === focused)?.control.focus();
    },
    values: () =>
      Object.fromEntries(
        inputs.flatMap(({ arg, read }) => {
          const entry = read();
          return entry === undefined ? [] : [[arg.name, arg.rest ? entry.split("\n").filter(Boolean) : entry]];
        }),
      ),
  };
}

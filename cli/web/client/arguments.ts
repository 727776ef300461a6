import type { Arg, Args, Command } from "../api.ts";
import { field, h, readable, select } from "./dom.ts";

export interface ArgumentFields {
  readonly elements: readonly HTMLElement[];
  /** An empty field is left out, so that its default applies. */
  values(): Args;
}

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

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

function controlFor(arg: Arg, mayBeUnknown: boolean): Control {
  const isNeeded = !arg.has_default && !arg.optional && !arg.rest;
  const placeholder = arg.has_default ? readable(String(arg.default)) : isNeeded && mayBeUnknown ? "unknown" : "";
  const required = isNeeded && !mayBeUnknown;
  if (arg.rest) return h("textarea", { rows: "2", placeholder, spellcheck: "false" });
  if (arg.type === "bool" && !mayBeUnknown && typeof arg.default !== "string") {
    return h("input", { type: "checkbox", checked: arg.default === true });
  }
  const choices = arg.choices ?? (arg.type === "bool" ? ["true", "false"] : undefined);
  if (choices) {
    const leftOut = arg.has_default ? `${placeholder} (default)` : placeholder;
    const list = select([["", leftOut], ...choices.map((choice) => [choice, readable(choice)] as const)]);
    list.required = required;
    return list;
  }
  if (arg.type !== "string" && !arg.secret)
    return h("input", { type: "number", step: arg.type === "int" ? "1" : "any", placeholder, required });
  return h("input", {
    type: arg.secret ? "password" : "text",
    placeholder,
    required,
    autocomplete: "off",
    spellcheck: "false",
  });
}

function valueOf(arg: Arg, control: Control): string | string[] | undefined {
  if (control instanceof HTMLInputElement && control.type === "checkbox") {
    const usual = arg.default ?? (arg.optional ? false : undefined);
    return control.checked === usual ? undefined : String(control.checked);
  }
  if (control.value === "") return undefined;
  return arg.rest ? control.value.split("\n").filter((line) => line !== "") : control.value;
}

/** A field for each argument. With `mayBeUnknown`, as in a simulation, none is required. */
export function argumentFields(command: Command, mayBeUnknown = false): ArgumentFields {
  const controls = (command.proxy_args ? [FORWARDED] : command.args).map((arg) => ({
    arg,
    control: controlFor(arg, mayBeUnknown),
  }));
  return {
    elements: controls.map(({ arg, control }) => {
      const hint = [readable(arg.description), arg.rest ? "One on each line." : ""].join(" ").trim();
      return field(
        [arg.name, control.required && h("span", { class: "none", "aria-hidden": "true" }, " required")],
        control,
        hint,
      );
    }),
    values() {
      const entries = controls.map(({ arg, control }) => [arg.name, valueOf(arg, control)] as const);
      return Object.fromEntries(entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
    },
  };
}

/** The same run as it would be typed, with secrets masked. */
export function commandLine(command: Command, args: Args): string {
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const words = Object.entries(args).flatMap(([name, value]) => {
    const isSecret = command.args.some((arg) => arg.name === name && arg.secret);
    const flag = command.proxy_args ? "" : `--${name}=`;
    return [value].flat().map((text) => flag + (isSecret ? "***" : quoted(text)));
  });
  return readable(["perch", command.name, ...words].join(" "));
}

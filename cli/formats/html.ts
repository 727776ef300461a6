import { escapeHtml } from "./escape.ts";

/** HTML that is already safe to put in a page. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Fragment = Markup | string | number | false | undefined | readonly Fragment[];

function render(fragment: Fragment): string {
  if (fragment instanceof Markup) return fragment.text;
  if (fragment === false || fragment === undefined) return "";
  if (typeof fragment === "object") return fragment.map(render).join("");
  // A page may be printed to a CI log, where a line that a value starts could pass for a workflow command.
  return escapeHtml(String(fragment)).replaceAll("\n", "&#10;");
}

/** A template that escapes every value unless it is `Markup`, so that forgetting to escape is not possible. */
export function html(literals: TemplateStringsArray, ...values: readonly Fragment[]): Markup {
  return new Markup(literals.map((literal, index) => literal + render(values[index])).join(""));
}

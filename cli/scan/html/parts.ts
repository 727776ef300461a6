import type { Risk } from "../../../analyzer/mod.ts";
import { html, type Markup } from "../../formats/mod.ts";

type Cell = Markup | string | number;

export function badge(risk: Risk): Markup {
  return html`<span class="badge ${risk}">${risk}</span>`;
}

/** A message, with its `quoted` parts as code. */
export function prose(text: string): Markup {
  return html`${text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}

export function chip(name: string, warning?: string): Markup {
  if (warning === undefined) return html`<code class="chip">${name}</code> `;
  return html`<span class="chip med"><code>${name}</code> ${warning}</span> `;
}

export function chips(names: readonly string[]): Markup {
  return names.length > 0 ? html`${names.map((name) => chip(name))}` : html`<span class="none">–</span>`;
}

/** A table with more columns than this leaves a long name no room on paper or a phone, where each row becomes a list. */
const NARROW_COLUMNS = 3;

/** The first cell of each row is its heading. */
export function table(head: readonly string[], rows: readonly (readonly Cell[])[]): Markup {
  const row = ([first, ...rest]: readonly Cell[]): Markup =>
    html`<tr>
      <th scope="row">${first}</th>
      ${rest.map((cell, index) => html`<td data-column="${head[index + 1]}">${cell}</td>`)}
    </tr>`;
  return html`<div class="scroll">
    <table class="${head.length > NARROW_COLUMNS && "wide"}">
      <thead>
        <tr>
          ${head.map((title) => html`<th scope="col">${title}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(row)}
      </tbody>
    </table>
  </div>`;
}

/** Nothing, if there are no items. */
export function section<Item>(title: string, items: readonly Item[], body: (items: readonly Item[]) => Markup): Markup {
  return items.length === 0
    ? html``
    : html`<section>
        <h3>${title}</h3>
        ${body(items)}
      </section>`;
}

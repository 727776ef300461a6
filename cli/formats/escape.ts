import { escapeLines } from "../output/mod.ts";

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

/** Text for an element or a quoted attribute, with control and bidirectional characters spelled out. */
export function escapeHtml(text: string): string {
  return escapeLines(text.replaceAll("\r\n", "\n")).replace(/[&<>"']/g, (found) => ENTITIES[found] ?? found);
}

/** The same for XML, which also forbids two code points that HTML tolerates. */
export function escapeXml(text: string): string {
  return escapeHtml(text).replace(/[\ufffe\uffff]/g, "\ufffd");
}

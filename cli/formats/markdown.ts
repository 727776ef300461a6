import { escapeLines, escapeText } from "../output/mod.ts";

// Markdown's own markup, and what sites such as GitHub turn into links, mentions and pictures: `scheme://`, `www.`,
// `@name`, `:emoji:`.
const ACTIVE = /[\\`*_[\]<>&|~#$!]|:(?=\S)|(?<=www)\.|^\s*[-+=]|(?<=^\s*\d{1,9})[.)]/gi;
const WORD_JOINER = "&#8288;";

/** One line of text with no markup, link or mention in it. */
export function escapeMarkdown(text: string): string {
  return escapeText(text.trim()).replace(ACTIVE, "\\$&").replaceAll("@", `@${WORD_JOINER}`);
}

function fenceFor(text: string, least: number): string {
  let longest = least - 1;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return "`".repeat(longest + 1);
}

/** A code span that the text cannot close. */
export function markdownCode(text: string): string {
  const shown = escapeText(text) || " ";
  const fence = fenceFor(shown, 1);
  const padding = fence.length > 1 ? " " : "";
  return fence + padding + shown + padding + fence;
}

/** A fenced block that the text cannot close. */
export function markdownBlock(text: string, language = "text"): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${escapeLines(text.replace(/\n$/, ""))}\n${fence}`;
}

/** A message whose `quoted` parts become code spans, and whose other text is escaped. */
export function markdownProse(text: string): string {
  const parts = text.split(/(?<!`)`([^`]+)`(?!`)/);
  const plain = (part: string): string => part.replace(/\S(?:.*\S)?/s, escapeMarkdown).replace(/[^\S ]/g, " ");
  return parts.map((part, index) => (index % 2 === 1 ? markdownCode(part) : plain(part))).join("");
}

/** A table of cells that are Markdown already. A bar ends a cell even inside a code span, so each is escaped. */
export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const cell = (text: string): string => text.replace(/(?<!\\)\|/g, "\\|");
  const line = (cells: readonly string[]): string => `| ${cells.map(cell).join(" | ")} |`;
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

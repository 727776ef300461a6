// Control and format characters (bidirectional marks among them), lone surrogates, and code points that XML forbids.
const HIDDEN = /(?!\t)[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029\ufffe\uffff]/gu;
const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

function spell(character: string): string {
  if (character === "\n") return "\\n";
  if (character === "\r") return "\\r";
  return `\\u{${(character.codePointAt(0) ?? 0).toString(16).toUpperCase()}}`;
}

/** One line in which every character that would be unseen, or would move other text, is spelled out. */
export function revealHidden(text: string): string {
  return text.replace(HIDDEN, spell);
}

/** `revealHidden` for text that keeps its line ends. */
export function revealHiddenInLines(text: string): string {
  return text.split(/\r?\n/).map(revealHidden).join("\n");
}

/** Text for an element or a quoted attribute. */
export function escapeHtml(text: string): string {
  return revealHiddenInLines(text).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}

/** XML needs the same entities. It cannot hold most control characters in any form, so they stay spelled out. */
export function escapeXml(text: string): string {
  return escapeHtml(text);
}

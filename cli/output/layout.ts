/** `1 file`, `2 files`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** Terms wider than this get their description on the next line. */
const TERM_LIMIT = 36;

/** Indented terms with their descriptions in a second column. Each line ends with a line break. */
export function columns(rows: readonly (readonly [string, string])[], paint = (term: string) => term): string {
  const width = rows.reduce((widest, [term]) => (term.length > TERM_LIMIT ? widest : Math.max(widest, term.length)), 0);
  const indent = `\n${" ".repeat(width + 4)}`;
  return rows
    .map(([term, text]) => {
      const gap = term.length > width ? indent : " ".repeat(width - term.length + 2);
      return `  ${paint(term)}${text === "" ? "" : gap + text.replaceAll("\n", indent)}\n`;
    })
    .join("");
}

const PAGE_WIDTH = 100;

/** Breaks each line of prose at blanks, to fit a terminal. */
export function wrap(text: string, indent = ""): string {
  const piece = new RegExp(`(.{1,${PAGE_WIDTH - indent.length}}|\\S+)(?: |$)`, "g");
  const lines = text.split("\n").flatMap((line) => line.match(piece) ?? [""]);
  return lines.map((line) => (indent + line).trimEnd()).join("\n");
}

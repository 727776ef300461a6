import { structuredPatch } from "diff";
import { MASK } from "../../language/mod.ts";
import { type Colors, escapeText } from "../output/mod.ts";

/** The search takes time in the square of this, and nobody reads a longer diff. */
const MOST_CHANGED_LINES = 2000;

/** The unified diff of two texts of one file. It ends up in CI logs, so the file's `secrets` are masked. */
export function renderDiff(
  path: string,
  before: string,
  after: string,
  secrets: readonly string[],
  colors: Colors,
): string {
  const [old = "", formatted = ""] = [before, after].map((text) => text.replace(/^\uFEFF/, ""));
  const patch = structuredPatch(path, path, old, formatted, "", "", { context: 3, maxEditLength: MOST_CHANGED_LINES });
  if (!patch) return `  More than ${MOST_CHANGED_LINES} lines would change.\n`;
  const hidden = [...new Set(secrets.flatMap((secret) => secret.split("\n")).map((part) => part.trim()))]
    .filter((secret) => secret !== "")
    .sort((one, other) => other.length - one.length);
  const show = (line: string): string => {
    const text = hidden.reduce((masked, secret) => masked.replaceAll(secret, MASK), line.slice(1).replace(/\r$/, ""));
    const shown = line.charAt(0) + escapeText(text);
    return line.startsWith("+") ? colors.green(shown) : line.startsWith("-") ? colors.red(shown) : shown;
  };
  const hunks = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    colors.cyan(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
    ...lines.map(show),
  ]);
  return [`--- ${escapeText(path)}`, `+++ ${escapeText(path)}`, ...hunks, ""].join("\n");
}

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/mod.ts";

/** A fenced block of a page. */
export interface Block {
  readonly language: string;
  /** The other words after the opening fence, such as `fragment` or `file=NAME`. */
  readonly marks: readonly string[];
  readonly text: string;
  readonly line: number;
}

export const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith(".md") && existsSync(join(ROOT, page)),
);

const FENCED = /^( *)(`{3,})(.*)\n([^]*?)^\1\2$/gm;

export function pageText(page: string): string {
  return readFileSync(join(ROOT, page), "utf8");
}

export function proseOf(page: string): string {
  return pageText(page).replace(FENCED, "");
}

export function blocksOf(page: string): Block[] {
  const whole = pageText(page);
  return [...whole.matchAll(FENCED)].map(({ 1: indent = "", 3: info = "", 4: text = "", index }) => {
    const [language = "", ...marks] = info.trim().split(/\s+/);
    return {
      language,
      marks,
      text: text.replace(new RegExp(`^${indent}`, "gm"), ""),
      line: whole.slice(0, index).split("\n").length,
    };
  });
}

/** The `$ ` lines of a console block, each with the output shown after it. */
export function commandsOf({ text }: Block): { command: string; shown: string }[] {
  return text
    .split(/^\$ /m)
    .slice(1)
    .map((entry) => {
      const [, command = "", shown = ""] = /^((?:.*\\\n)*.*)\n([^]*)$/.exec(entry) ?? [];
      return { command, shown };
    });
}

function steady(output: string): string {
  return `${output
    .replace(/\b[\d.]+(µs|ms|s)\b/g, "TIME")
    .replace(/[ \t]+$/gm, "")
    .trim()}\n`;
}

/** Whether output is as shown. A line `...` stands for any lines, `…` for any text in a line, and a time for any time. */
export function isAsShown(output: string, shown: string): boolean {
  const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const lines = steady(shown).split("\n").slice(0, -1);
  const pattern = lines.map((line) =>
    line.trim() === "..." ? "(?:.*\\n)*?" : `${line.split("…").map(literal).join(".*")}\\n`,
  );
  return new RegExp(`^${pattern.join("")}$`).test(steady(output));
}

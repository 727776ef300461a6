// How perch starts the script of a `shell` op. A run, the gate and the analyses all go by this.
import { concat, show, type Text } from "../text.ts";

/** An escape, a quoted string, a comment, or a line end outside all of these. */
const SHELL_TOKEN = /\\.|'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|(?<!\S)#[^\n]*|\n/gs;

/**
 * Whether bash starts with `errexit` on, which is the only option that perch sets: it does for a script of several
 * lines. A line end inside quotes is data, so a value that `shell_quote` has quoted never changes the answer.
 */
export function startsWithErrexit(script: Text): boolean {
  const text = show(script).trim();
  if (!text.includes("\n")) return false;
  for (const [token] of text.matchAll(SHELL_TOKEN)) if (token === "\n") return true;
  return false;
}

/**
 * The script with its shell options written into its text, for a reader that assumes none. Line numbers stay the same.
 */
export function withStartOptions(script: Text, windows: boolean): Text {
  return !windows && startsWithErrexit(script) ? concat("set -e; ", script) : script;
}

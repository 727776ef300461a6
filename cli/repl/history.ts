import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { userDirectory } from "../frame/mod.ts";

export const HISTORY_SIZE = 1000;

function historyPath(): string {
  return join(userDirectory("data_dir"), "perch", "history");
}

/** Earlier lines, the newest first. */
export function readHistory(): string[] {
  const lines = existsSync(historyPath()) ? readFileSync(historyPath(), "utf8").split("\n") : [];
  return lines.filter(Boolean).slice(-HISTORY_SIZE).reverse();
}

/** Appends, so that prompts that are open at once lose none of each other's lines. */
export function remember(line: string): void {
  try {
    mkdirSync(dirname(historyPath()), { recursive: true });
    appendFileSync(historyPath(), `${line}\n`, { mode: 0o600 });
  } catch {
    // If the home directory cannot be written, the prompt goes on without a history.
  }
}

import { statSync } from "node:fs";

/** Text that changes whenever the file is written, replaced, created or removed. */
export function stampOf(path: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino}:${size}:${ctimeMs}`;
  } catch {
    return "missing";
  }
}

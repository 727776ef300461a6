import { findProgram } from "../support/programs.ts";

/** Why a test that needs these programs is skipped, if it is. The tables describe Linux's builds of them. */
export function unlessInstalled(...programs: string[]): string | false {
  if (process.platform !== "linux") return "needs the programs of Linux";
  const missing = programs.find((name) => findProgram(name) === undefined);
  return missing !== undefined && `needs ${missing}`;
}

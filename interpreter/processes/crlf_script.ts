import { closeSync, openSync, readSync } from "node:fs";
import { PerchError } from "../../language/mod.ts";

const SHEBANG_BYTES = 256;

function headOf(path: string): string {
  const head = Buffer.alloc(SHEBANG_BYTES);
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    return head.toString("latin1", 0, readSync(file, head));
  } catch {
    // A program need not be readable to run.
    return "";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The system takes the CR of `#!/bin/sh⏎` or `#!/usr/bin/env node⏎` for a part of the name, and finds no such program. */
export function refuseCrlfScript(name: string, path: string): void {
  if (!/^#![ \t]*(?:\S*\/env[ \t]+)?\S+\r\n/.test(headOf(path))) return;
  throw new PerchError("bin_not_found", `the script "${name}" cannot be started: it has Windows line ends (CRLF)`, {
    help: "save it with LF line ends; `* text=auto eol=lf` in .gitattributes keeps them so",
  });
}

import { posix } from "node:path";
import type { Command } from "../ir.ts";
import { spanText } from "../source.ts";
import { namesIn } from "../syntax/walk.ts";
import { toText } from "../value.ts";

/**
 * What tells that two commands have the same `dir`, so that one which calls the other does not go down twice. There is
 * nothing to tell for a path that leads up, or that depends on an argument, as in a walk down a tree.
 */
export function directoryKey({ dir, args }: Command): string | undefined {
  if (!dir || namesIn(dir).some((name) => args.some((arg) => arg.name === name))) return undefined;
  const written = dir.kind === "literal" ? toText(dir.value) : spanText(dir.span).replaceAll(/["'`]/g, "");
  const key = posix.normalize(`${written.replaceAll("\\", "/")}/`);
  return key.startsWith("../") ? undefined : key;
}

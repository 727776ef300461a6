// What an op refuses in a path once the policy has allowed it. A run and an analysis both ask here.
import { PerchError } from "../error.ts";
import type { OpCall } from "../ir.ts";
import { parameterAt, quoteValue } from "../ops/mod.ts";
import type { Op } from "../ops/op.ts";
import { type Abstract, Pattern, prefixOf, show, UnknownList } from "../text.ts";
import { Forwarded, isList, slotsOf } from "../value.ts";

const UNEXPANDED_HOME = /^(~|\$HOME|%USERPROFILE%)(?:[\\/]|$)/;

/** Whether an argument names something on the disk. The ops of the family `Paths` only work on its text. */
export function isDiskPath(op: Op, index: number): boolean {
  return op.family !== "Paths" && parameterAt(op, index)?.type === "path";
}

/** The items of a value that is a list, and so more than one path, or none. */
export function listedPaths(value: Abstract | undefined): readonly string[] | undefined {
  return isList(value) || value instanceof Forwarded ? slotsOf(value) : undefined;
}

/** Throws a `bad_value` error for a path that the op would misread, such as a list or one with an unexpanded `~/`. */
export function refuseMisreadPath({ op }: OpCall, value: Abstract): void {
  if (value instanceof UnknownList) return;
  const paths = value instanceof Pattern ? [value] : slotsOf(value);
  const path = paths[0] ?? "";
  if (paths.length > 1) {
    throw new PerchError("bad_value", `${op.name} takes one path, and was given a list of ${paths.length}`, {
      help: "go through the list with `for_each`",
    });
  }
  // Unknown text may go on with the name: `~${x}`.
  const home = UNEXPANDED_HOME.exec(typeof path === "string" ? path : `${prefixOf(path)}*`)?.[1];
  if (home === undefined) return;
  throw new PerchError(
    "bad_value",
    `${op.name}: ${quoteValue(show(path))} starts with ${home}, which is not expanded`,
    {
      help: `write \${home} for the home directory, or ./${home} for a folder of that name`,
    },
  );
}

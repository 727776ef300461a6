// `rm`, `cp` and `mv` on the paths that a pattern matches.
import { basename } from "node:path";
import { isPattern, type OpCall, ops, PerchError, quoteValue, spanText, toText } from "../../language/mod.ts";
import { permits } from "../gate/mod.ts";
import { yieldIfDue } from "../interrupts.ts";
import { statOf } from "../ops/disk/mod.ts";
import { realPath } from "../real_path.ts";
import type { Scope, Soon } from "../scope.ts";
import { guardRemovals } from "./path_guards.ts";
import { expandWord } from "./patterns.ts";
import { wordValue } from "./words.ts";

/** Several sources need a directory, and names of their own in it: otherwise each would replace the one before. */
function refuseOverwrites({ op }: OpCall, sources: readonly string[], target: string, scope: Scope): void {
  if (!statOf(realPath(scope.state.cwd, target))?.isDirectory()) {
    const takesFiles = () => sources.every((path) => !statOf(realPath(scope.state.cwd, path))?.isDirectory());
    if (!/[\\/]$/.test(target) || !takesFiles()) {
      const message = `${op.name}: the pattern matches ${sources.length} paths, and ${quoteValue(target)} is no directory`;
      throw new PerchError("bad_value", message, { help: "make the directory first, with `mkdir`" });
    }
  }
  const byName = new Map<string, string>();
  for (const source of sources) {
    const twin = byName.get(basename(source));
    if (twin !== undefined) {
      const message = `${op.name}: ${quoteValue(twin)} and ${quoteValue(source)} would get the same name in ${quoteValue(target)}`;
      throw new PerchError("file_already_exists", message, { help: "go through `glob` with `for_each`" });
    }
    byName.set(basename(source), source);
  }
}

async function targetOf({ op, args: [, word] }: OpCall, scope: Scope): Promise<string[]> {
  if (!word) return [];
  const paths = isPattern(word) ? await expandWord(word, scope) : [toText(wordValue(word, scope))];
  if (paths.length === 1) return paths;
  throw new PerchError(
    "bad_value",
    `${op.name} takes one destination, and ${spanText(word.span)} matches ${paths.length}`,
  );
}

/** Acts on each match, and on none if any of them is refused. */
export async function runOnMatches(
  call: OpCall,
  scope: Scope,
  perform: (paths: string[]) => Soon<unknown>,
): Promise<""> {
  const { op, args } = call;
  const sources = args[0] ? await expandWord(args[0], scope) : [];
  const target = await targetOf(call, scope);
  for (const source of sources) {
    const effects = op.effects([source, ...target], scope.host);
    // The op raises the refusal itself, between its hooks.
    if (!permits(scope, effects)) await perform([source, ...target]);
    guardRemovals(call, effects, scope);
  }
  if (op !== ops.rm && sources.length > 1) refuseOverwrites(call, sources, target[0] ?? "", scope);
  for (const source of sources) {
    await yieldIfDue(scope.run);
    scope.signal.throwIfAborted();
    await perform([source, ...target]);
  }
  return "";
}

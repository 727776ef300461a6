// `parallel for_each`. `continue` and `return` end only their own turn; after `break` or a failure none starts.
import { availableParallelism } from "node:os";
import { blockCount, type ForEach, itemsOf, toText, type Word } from "../../language/mod.ts";
import { Exit } from "../errors.ts";
import { withLabel } from "../labelled_output.ts";
import { bind, type Flow, type Scope } from "../scope.ts";
import { fork } from "./fork.ts";
import { runBlock } from "./nested.ts";
import { wordText, wordValue } from "./words.ts";

function widthOf(max: Word | undefined, scope: Scope): number {
  const { jobs } = scope.run.flags;
  // Each is an upper limit, the author's and the operator's.
  if (max) return Math.min(blockCount("parallel", wordText(max, scope)), jobs ?? Infinity);
  return jobs ?? availableParallelism();
}

export async function runParallelLoop({ items, name, body, parallel }: ForEach, scope: Scope): Promise<Flow> {
  const width = widthOf(parallel?.max, scope);
  const waiting = [...itemsOf(wordValue(items, scope))];
  const failures: unknown[] = [];
  let isOver = false;
  const turns = waiting.values();
  async function work(): Promise<void> {
    for (const item of turns) {
      if (isOver) return;
      const own = fork(scope);
      bind(own, name.text, item);
      try {
        const label = scope.run.secrets.mask(toText(item));
        const flow = await withLabel(label, scope, async (channels) => runBlock(body, { ...own, ...channels }));
        isOver ||= flow === "break";
      } catch (thrown) {
        failures.push(thrown);
        isOver = true;
      }
    }
  }
  await Promise.all(Array.from({ length: Math.min(width, waiting.length) }, work));
  // An `exit 0` must not hide that another turn has failed.
  if (failures.length > 0) throw failures.find((each) => !(each instanceof Exit && each.status === 0)) ?? failures[0];
  return undefined;
}

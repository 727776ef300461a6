// Two `cache` blocks of one file share an entry if their keys are equal, so either may restore what the other assigned.
import {
  anyText,
  type Block,
  type Cache,
  concatAll,
  mayBeEqual,
  memoisedWeakly,
  type Program,
  type Text,
  toText,
  walkParts,
  walkStatements,
} from "../../language/mod.ts";
import type { Analysis } from "../solver/analysis.ts";

interface Keyed {
  readonly block: Cache;
  readonly key: Text;
  readonly assigned: ReadonlySet<string>;
}

const blocksOf = memoisedWeakly(findBlocks);

function keyOf({ key }: Cache): Text {
  if (key.kind === "literal") return toText(key.value);
  if (key.kind !== "interpolated") return anyText();
  return concatAll(key.parts.map((part) => (typeof part === "string" ? part : anyText())));
}

/** The names that a body, or anything that it calls, may assign. */
function assignedBy(body: Block): Set<string> {
  const names = new Set<string>();
  const bodies = new Set([body]);
  for (const each of bodies) {
    walkStatements(each, (statement) => {
      if (statement.kind === "assign") names.add(statement.name.text);
      walkParts(statement, (part) => {
        if (part.kind === "command") bodies.add(part.command.body);
        else if (part.kind === "template") bodies.add(part.template.body);
      });
    });
  }
  return names;
}

function findBlocks({ allCommands, templates }: Program): Keyed[] {
  const blocks: Keyed[] = [];
  for (const { body } of [...allCommands, ...templates.values()]) {
    walkStatements(body, (block) => {
      if (block.kind === "cache") blocks.push({ block, key: keyOf(block), assigned: assignedBy(block.body) });
    });
  }
  return blocks;
}

/** The names that other blocks assign which may have this one's key, or `undefined` if there are no such blocks. */
export function assignedByTwins(analysis: Analysis, block: Cache): Set<string> | undefined {
  const blocks = blocksOf(analysis.program);
  const key = keyOf(block);
  const twins = blocks.filter(
    (other) => other.block !== block && other.block.span.file === block.span.file && mayBeEqual(key, other.key),
  );
  analysis.steps += (blocks.length >> 6) + (twins.length >> 2);
  return twins.length === 0 ? undefined : new Set(twins.flatMap(({ assigned }) => [...assigned]));
}

// Paths that a script uses after it has removed them, or as the wrong kind.
import { commandsOf, type ShellCommand } from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import { ANY, GONE, pathUsesOf } from "../../shell/observations/path_uses.ts";
import { literalOf, nameOf, namesSetBy, spellingOf, variablesIn, wordsIn } from "../../shell/observations/syntax.ts";
import { spanOf } from "../../shell/shell.ts";
import type { Problem } from "../problem.ts";
import type { ScriptEvidence } from "./script_evidence.ts";

/** A command that each round runs on one path, and that the round before has made impossible. */
function* spentInFirstRound(
  evidence: ScriptEvidence,
  loop: ShellCommand & { kind: "for" | "while" },
): Generator<Problem> {
  const inside = evidence.withCallees([loop]);
  const changing = new Set(inside.flatMap(namesSetBy));
  const isOneRound = loop.kind === "for" && loop.items?.length === 1 && literalOf(loop.items[0]) !== "";
  if (isOneRound || inside.some((node) => isAmong(nameOf(node), "cd pushd break"))) return;
  const hasOtherPrograms = commandsOf(loop.body)
    .flatMap((node) => evidence.withCallees([node]))
    .some((node) => node.kind === "simple" && !pathUsesOf(node).isWhole);
  for (const node of commandsOf(loop.body.filter(({ rest }) => rest.length === 0))) {
    for (const { word, needs, leaves } of node.redirections.length > 0 ? [] : pathUsesOf(node).uses) {
      const left = leaves?.(() => ANY) ?? ANY;
      const spelling = spellingOf(word.parts);
      const isFixed =
        !/\$\(|[*?]/.test(spelling) &&
        !variablesIn(word.parts).some(({ name }) => changing.has(name) || /^\d|RANDOM/.test(name));
      const isMended = (other: ShellCommand): boolean =>
        other !== node &&
        wordsIn(other).some(({ parts }) => spellingOf(parts).includes(spelling)) &&
        (left === GONE || isAmong(nameOf(other), "rm rmdir mv"));
      if (left & needs || !isFixed || inside.some(isMended) || (left === GONE && hasOtherPrograms)) continue;
      const message = `from the loop's second round on, ${evidence.quote(word)} ${left === GONE ? "is not there" : "is already there"}`;
      yield { ...evidence.problem(node, message, "move the command out of the loop"), severity: "warning" };
    }
  }
}

export function* misusedPaths(evidence: ScriptEvidence): Generator<Problem> {
  for (const node of evidence.reached) {
    if (node.kind === "for" || node.kind === "while") yield* spentInFirstRound(evidence, node);
    const { message, cause, mayWork } = evidence.observed.paths.get(node) ?? {};
    if (message === undefined || !cause) continue;
    // A test only shows what the script expects. Only a change proves what is there.
    const isTested = cause.node.kind === "test" || isAmong(nameOf(cause.node), "[ test");
    const notes = cause.code.file && [
      { span: spanOf(cause.code, cause.node), text: isTested ? "this test has shown that" : "this leaves it so" },
    ];
    yield { ...evidence.problem(node, message), severity: mayWork || isTested ? "warning" : "error", notes };
  }
}

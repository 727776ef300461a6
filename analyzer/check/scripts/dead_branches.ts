// Branches and loops of a script that can never be entered.
import { commandsOf, type ShellCommand, type ShellList } from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import { literalOf, nameOf, namesReadBy, partsIn, spellingOf, withInner } from "../../shell/observations/syntax.ts";
import type { Problem } from "../problem.ts";
import { isTest, onlyAnswerOf } from "./conditions.ts";
import type { ScriptEvidence } from "./script_evidence.ts";

/** A variable that only has literal values at the top of the script is there to be edited, and so is all that follows from it. */
function isSetting(evidence: ScriptEvidence, name: string, seen = new Set<string>()): boolean {
  const setters = evidence.setters.get(name) ?? [];
  if (seen.size === seen.add(name).size) return false;
  const followsSetting = (node: ShellCommand): boolean =>
    withInner(node)
      .flatMap(namesReadBy)
      .some((other) => isSetting(evidence, other, seen)) || !evidence.observed.reached.has(node);
  const isLiteral =
    new Set(setters.map((node) => evidence.quote(node))).size === 1 &&
    setters.every(
      (node) =>
        node.kind === "simple" && nameOf(node) !== "read" && !partsIn(node).some(({ kind }) => kind === "substitution"),
    );
  return name !== "?" && (setters.length === 0 || isLiteral || setters.some(followsSetting));
}

/** A branch that only stops the script guards against what should not happen. */
function isGuard(evidence: ScriptEvidence, body: ShellList): boolean {
  return evidence.withCallees(commandsOf(body)).some((node) => isAmong(nameOf(node), "exit return"));
}

function* deadArms(evidence: ScriptEvidence, node: ShellCommand & { readonly kind: "case" }): Generator<Problem> {
  const earlier = new Set<string>();
  for (const { patterns, fallsThrough } of node.arms) {
    const texts = patterns.map(({ parts }) =>
      parts.map((part) => (part.kind === "literal" ? part.text.replaceAll("*", "\\*") : spellingOf([part]))).join(""),
    );
    const [first] = patterns;
    if (first && (earlier.has("*") || texts.every((text) => earlier.has(text))) && !texts.includes("?"))
      yield evidence.problem(
        first,
        "this branch can never run, since an earlier pattern matches first",
        "correct the pattern, or move the branch up",
      );
    if (!fallsThrough) for (const text of texts) earlier.add(text);
  }
  if (evidence.setters.has(literalOf(node.subject)))
    yield evidence.problem(
      node.subject,
      `this matches the text ${evidence.quote(node.subject)}, so the same branch always runs`,
      "write `$` before the name",
    );
}

function* repeatedConditions(
  evidence: ScriptEvidence,
  node: ShellCommand & { readonly kind: "if" },
): Generator<Problem> {
  const earlier = new Set<string>();
  for (const { condition } of node.arms) {
    const [only, another] = condition;
    const commands = commandsOf(condition).flatMap(withInner);
    if (!only || another || !commands.every(isTest)) return;
    const text = evidence.script.source.slice(only.start, only.end);
    if (earlier.has(text) && !text.includes("?") && !text.includes("RANDOM"))
      yield evidence.problem(
        only,
        "this branch can never run, since an earlier one has the same test",
        "correct one of the tests",
      );
    earlier.add(text);
  }
}

export function* deadBranches(evidence: ScriptEvidence): Generator<Problem> {
  const help = "correct the condition, or remove what it rules out";
  for (const node of evidence.reached) {
    if (node.kind === "case") yield* deadArms(evidence, node);
    if (node.kind === "while" && !node.counts && onlyAnswerOf(evidence, node.condition) === node.until)
      yield evidence.problem(
        node.condition[0] ?? node,
        "this loop is never entered, since its condition rules that out from the start",
        help,
      );
    if (node.kind !== "if") continue;
    yield* repeatedConditions(evidence, node);
    for (const [index, { condition, body }] of node.arms.entries()) {
      const answer = onlyAnswerOf(evidence, condition);
      const dead = answer ? (node.arms[index + 1]?.body ?? node.otherwise) : body;
      const names = commandsOf(condition).flatMap(namesReadBy);
      if (answer === undefined || !dead || isGuard(evidence, dead) || names.some((name) => isSetting(evidence, name)))
        continue;
      const message = answer
        ? "this test always holds, so the next branch can never run"
        : "this test never holds, so its branch can never run";
      yield evidence.problem(condition[0] ?? node, message, help);
    }
  }
}

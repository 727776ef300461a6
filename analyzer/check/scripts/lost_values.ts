// Values that a script assigns, and that do not arrive where it reads them.
import type { ShellCommand } from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import {
  ancestorsOf,
  argvOf,
  likelyMeant,
  literalOf,
  nameOf,
  namesReadBy,
  namesSetBy,
  withInner,
} from "../../shell/observations/syntax.ts";
import type { Problem } from "../problem.ts";
import { isTest } from "./conditions.ts";
import type { ScriptEvidence } from "./script_evidence.ts";

export const OUT_OF_SUBSHELL = "set it outside the pipeline or the parentheses, as in `while read …; done < FILE`";

const isAssignment = (node: ShellCommand): boolean => node.kind === "simple" && node.words.length === 0;

/** A variable whose new value stays in a pipeline's loop, and which is read afterwards. */
function* lostUpdates(evidence: ScriptEvidence): Generator<Problem> {
  const { script, positions, setters } = evidence;
  for (const loop of evidence.reached) {
    const stages = positions.get(loop)?.pipeline.stages ?? [];
    if (loop.kind !== "while" || stages.length < 2 || script.source.includes("lastpipe")) continue;
    const inside = stages.flatMap(withInner);
    const ownerOf = (node: ShellCommand) => ancestorsOf(script, node).find(({ kind }) => kind === "function");
    const assigned = withInner(loop).flatMap((node) =>
      node.kind === "for" || nameOf(node) === "read" ? [] : namesSetBy(node),
    );
    for (const name of new Set(assigned)) {
      const outside = (setters.get(name) ?? []).filter((node) => !inside.includes(node));
      const next = [...positions.keys()].find(
        (node) =>
          node.start >= (stages.at(-1)?.end ?? 0) &&
          ownerOf(node) === ownerOf(loop) &&
          [...namesReadBy(node), ...namesSetBy(node)].includes(name),
      );
      const isStartValue = (node: ShellCommand): boolean =>
        node.start < loop.start && /=(?:0|1|false|""|''|\(\))?`$/.test(evidence.quote(node));
      if (next && !outside.includes(next) && outside.length > 0 && outside.every(isStartValue) && !isTest(next))
        yield evidence.problem(
          next,
          `\`$${name}\` still has its first value, since the loop that sets it runs in a subshell`,
          OUT_OF_SUBSHELL,
        );
    }
  }
}

/** The code of an `sh -c '…'` sees only what is exported. */
function* notExported(evidence: ScriptEvidence): Generator<Problem> {
  if (/\bset -\w*a|allexport/.test(evidence.script.source)) return;
  for (const node of evidence.reached) {
    const words = argvOf(node).map(literalOf);
    const at = words.findIndex(
      (word, index) => /^-\w*c$/.test(word) && /(?:^|\/)(?:ba|da)?sh$/.test(words[index - 1] ?? ""),
    );
    const [word, code = ""] = at < 0 ? [] : [argvOf(node)[at + 1], words[at + 1]];
    // Another machine or a container has variables of its own, and so has code that reads a file.
    if (
      !word ||
      !isAmong(nameOf(node), "sh bash dash find xargs timeout nohup flock") ||
      /(?:^|[\s;])(?:\.|source|eval) /.test(code)
    )
      continue;
    for (const name of new Set(Array.from(code.matchAll(/(?<!\\)\$\{?([a-z]\w*)/gi), ([, each = ""]) => each))) {
      const own = evidence.setters.get(name) ?? [];
      const isOwn =
        own.length > 0 &&
        own.every((each) => isAssignment(each) || each.kind === "for" || isAmong(nameOf(each), "local read"));
      const isSetInside = new RegExp(`(?<![\\w$\\{])${name}\\b`).test(code);
      const isInherited =
        !/[a-z]/.test(name) &&
        (/^(?:PATH|HOME|USER|LANG|TMPDIR|PWD|IFS)$/.test(name) || own.some((each) => namesReadBy(each).includes(name)));
      if (isOwn && !isSetInside && !isInherited)
        yield evidence.problem(
          word,
          `\`$${name}\` is not exported, so the new shell does not have it`,
          `write \`export ${name}\`, or pass it as an argument`,
        );
    }
  }
}

/** An assignment to a name that nothing reads, which is one slip away from a variable that keeps its first value. */
function* misspeltAssignments(evidence: ScriptEvidence): Generator<Problem> {
  const { setters, namesRead, script } = evidence;
  if (evidence.runsUnseenCode()) return;
  const setOnce = [...setters].filter(([name, own]) => own.length === 1 && namesRead.has(name)).map(([name]) => name);
  for (const [name, [node, another]] of setters) {
    if (!node || another || namesRead.has(name) || !isAssignment(node) || !evidence.positions.get(node)?.parent)
      continue;
    const meant = likelyMeant(name, setOnce);
    const [first] = setters.get(meant ?? "") ?? [];
    if (first && first.start < node.start && script.source.split(new RegExp(`\\b${name}\\b`)).length === 2)
      yield evidence.problem(
        node,
        `nothing reads \`${name}\`, and \`$${meant}\` keeps its first value`,
        `did you mean \`${meant}\`?`,
      );
  }
}

export function* lostValues(evidence: ScriptEvidence): Generator<Problem> {
  yield* lostUpdates(evidence);
  yield* notExported(evidence);
  yield* misspeltAssignments(evidence);
}

// What only bash has, in a script that asks for `sh`.
import { interpreterOf, type ShellCommand, type ShellPart } from "../../../language/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import { isBraces } from "../../shell/braces.ts";
import { argvOf, assignmentsOf, hasOption, literalOf, nameOf, partsIn } from "../../shell/observations/syntax.ts";
import type { Problem } from "../problem.ts";
import type { ScriptEvidence } from "./script_evidence.ts";

function featureOfPart(part: ShellPart): string | undefined {
  if (part.kind === "substitution")
    return part.form === "input" || part.form === "output" ? "process substitution" : undefined;
  if (part.kind === "pattern") return isBraces(part) ? "brace expansion" : undefined;
  if (part.kind !== "variable") return undefined;
  if (part.index) return "arrays";
  if (part.prefix === "!") return "`${!name}`";
  return /^[/^,@]|^:$/.test(part.operator ?? "") ? `\`\${name${part.operator}…}\`` : undefined;
}

function featureOf({ script, functions }: ScriptEvidence, node: ShellCommand): string | undefined {
  const name = nameOf(node);
  if (node.kind === "test") return node.expression ? "`[[ … ]]`" : "`(( … ))`";
  if (node.kind === "function" && script.source.startsWith("function ", node.start)) return "keyword `function`";
  if (node.kind === "coproc" || (node.kind === "for" && node.select))
    return node.kind === "for" ? "`select`" : "`coproc`";
  const assignments = assignmentsOf(node);
  if (assignments.some(({ array, index }) => array || index)) return "arrays";
  if (assignments.some(({ append }) => append)) return "`+=`";
  if (isAmong(name, "source declare typeset let shopt pushd popd mapfile readarray") && !functions.has(name))
    return `\`${name}\``;
  if (isAmong(name, "[ test") && argvOf(node).some((word) => literalOf(word) === "==")) return "`==` in a test";
  if (name === "read" && hasOption(node, /^-r?[adnNstu]/)) return "such option of `read`";
  const redirection = node.redirections.find(({ operator }) => isAmong(operator, "<<< &> &>>"));
  return redirection ? `\`${redirection.operator}\`` : partsIn(node).map(featureOfPart).find(Boolean);
}

export function* bashFeatures(evidence: ScriptEvidence): Generator<Problem> {
  const { code, script, observed } = evidence;
  const shell = code.run.shell ?? interpreterOf(script.source) ?? "";
  // A script that asks which shell runs it may keep each shell to its own branch.
  const asksForShell = /\$\{?(?:BASH|ZSH_VERSION|KSH_VERSION)(?:_VERS\w+)?\b/.test(script.source);
  if (!isAmong(shell, "sh dash ash") || observed.dialects.get(code) !== "sh" || asksForShell) return;
  const reported = new Set<string>();
  for (const node of evidence.reached) {
    const feature = featureOf(evidence, node);
    const range = node.kind === "function" ? { start: node.start, end: node.body.start } : node;
    if (feature !== undefined && reported.size < reported.add(`${feature} ${node.start}`).size)
      yield evidence.problem(range, `the script is run by \`${shell}\`, which on Debian has no ${feature}`);
  }
}

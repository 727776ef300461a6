import { allRequirements, type Name, spanText } from "../../../language/mod.ts";
import type { Evidence } from "../evidence.ts";
import { type CheckRule, inCommand } from "../rule.ts";

/** A capitalised binding is given to programs, and `get_env` sees what they would. */
function mayReadVariables({ callsOf, linesOf }: Evidence): boolean {
  return (
    linesOf("wasm_run").length + callsOf("program").length > 0 ||
    callsOf("op").some(({ call }) => ["Programs", "Environment", "Installing"].includes(call.op.family))
  );
}

/** The bindings of the checked file. An imported file's may serve its other importers, and so may a file of settings. */
function ownBindings({ program, linesOf }: Evidence): Name[] {
  const assigned = linesOf("assign")
    .filter(({ owner }) => owner.kind !== "template")
    .map(({ statement }) => statement.name);
  const topLevel = program.allCommands.length > 0 ? [...program.globals.values()].map(({ name }) => name) : [];
  return [...topLevel, ...assigned].filter(({ span }) => span.file === program.root);
}

export const unusedBinding: CheckRule = {
  code: "unused-binding",
  severity: "warning",
  summary: "Nothing reads a binding.",
  explanation:
    "No line of the file or its imports uses the name. A name that starts with `_` is exempt, and so is a capitalised one in a file that starts programs, since they are given it, unless it is computed.",
  help: "use it or remove it; if the capture only hides output, start the name with `_`",
  example: inCommand('spare = upper "x"'),
  *check(evidence) {
    const { names, program } = evidence;
    // Entries such as `bin "${TOOL}"` are filled as the file loads, so only their text shows the name.
    const inManifest = new Set(
      allRequirements(program)?.blocks.flatMap((block) => spanText(block).match(/\w+/g) ?? []),
    );
    const isPassedOn = mayReadVariables(evidence);
    const isComputed = (span: Name["span"]): boolean => program.computed.some(({ name }) => name.span === span);
    for (const { text, span } of ownBindings(evidence)) {
      if (
        names.has(text) ||
        text.startsWith("_") ||
        (program.globals.has(text) && inManifest.has(text)) ||
        (isPassedOn && /^[A-Z]/.test(text) && !isComputed(span))
      )
        continue;
      const help = isComputed(span) ? `programs get it only after a line has used \`\${${text}}\`` : undefined;
      yield { message: `\`${text}\` is never read`, span, help };
    }
  },
};

import { type Program } from "../../../language/mod.ts";
import { findRule } from "../../scan/rules/mod.ts";
import type { Silenced } from "../ignores.ts";
import { createSuggester } from "../misspelling.ts";
import type { Problem } from "../problem.ts";
import { type CheckRule, inCommand } from "../rule.ts";

export const unusedIgnore: CheckRule = {
  code: "unused-ignore",
  severity: "warning",
  summary: "A `# perch-ignore` comment silences nothing.",
  explanation:
    "The comment speaks for the codes that it names, on its own line. One that is left over would hide the next real fault there. A comment that names a rule of `--scan` is left alone.",
  help: "remove the comment, or move it to the end of the line that is reported",
  example: inCommand('print "built" # perch-ignore unreachable'),
};

/** An imported file's comment may be needed under another importer, so only the checked file's are judged. */
export function idleIgnores(idle: Silenced["idle"], { root }: Program, rules: readonly CheckRule[]): Problem[] {
  const codes = rules.map(({ code }) => code);
  const suggest = createSuggester(() => codes);
  return idle.flatMap(({ ignore: { span }, code }): Problem[] => {
    if (span.file !== root || findRule(code ?? "")) return [];
    if (code === undefined)
      return [
        {
          message: "this `perch-ignore` names no code",
          span,
          help: "name the code to silence, as in `# perch-ignore unreachable`",
        },
      ];
    if (codes.includes(code)) return [{ message: `this line has no \`${code}\` to ignore`, span }];
    return [{ message: `\`${code}\` is no code of --check or --scan`, span, help: suggest(code) }];
  });
}

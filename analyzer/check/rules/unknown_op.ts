import { findOp, isUnderManifest, type Program, type ProgramCall, spanText } from "../../../language/mod.ts";
import { isWellKnownProgram } from "../../models/programs/mod.ts";
import type { Owner } from "../mentions.ts";
import type { Problem } from "../problem.ts";
import { bareName, callableNames, createSpeller, createSuggester, intendedModifier } from "../misspelling.ts";
import { type CheckRule, inCommand } from "../rule.ts";
import { boundNames } from "../unbound_names.ts";

/** With a pipe or a redirection a name is a program, though its author may have meant an op or a command. */
function notAProgram({ program: word, span }: ProgramCall, program: Program, owner?: Owner): Problem | undefined {
  const name = word.kind === "literal" && word.span.start === span.start ? spanText(word.span) : "";
  const isOwn = name !== owner?.name && (program.commands.has(name) || program.templates.has(name));
  if ((!isOwn && !findOp(name)) || isWellKnownProgram(name) || program.manifest?.bin.some((bin) => bin.name === name))
    return undefined;
  return {
    severity: "warning",
    message: `\`${name}\` starts a program here: no ${isOwn ? "command or template" : "op"} can be piped or redirected`,
    span: word.span,
    help: `give it a line of its own, as in \`x = ${name} …\`, and then \`print x > FILE\`; if it is a program, write \`exec ${name}\``,
  };
}

export const unknownOp: CheckRule = {
  code: "unknown-op",
  severity: "error",
  summary: "A name is a near miss of an op, a command, a template or a modifier.",
  explanation:
    "A leading name that perch does not know starts a program. Without a manifest, one that is a slip away from a known name and is no well-known program is taken for a typo; with a manifest it is `bin_not_declared`. In a body without `do`, so is a near miss of a modifier. A condition, a hook or a `default` that names nothing is reported too.",
  help: "correct the name; `perch help ops` lists the ops",
  example: inCommand('write_fiel "notes.txt" "hi"'),
  *check(evidence) {
    const { program, calls } = evidence;
    const intended = createSpeller(program);
    const suggest = createSuggester(() => callableNames(program));
    let bound: ReturnType<typeof boundNames> | undefined;
    for (const { call, line } of calls) {
      if (call.kind === "unknown") {
        yield {
          message: `\`${call.name}\` is no op or command`,
          span: call.span,
          help: suggest(call.name),
        };
      }
      if (call.kind !== "program") continue;
      const modifier = line?.statement === call ? intendedModifier(call, line.owner, program) : undefined;
      if (modifier !== undefined) {
        yield {
          message: `\`${bareName(call)}\` is no modifier`,
          span: call.program.span,
          replacement: modifier,
          help: `did you mean \`${modifier}\`? If it is a program, write \`exec ${bareName(call)}\``,
        };
        continue;
      }
      const mistaken = call.forced && notAProgram(call, program, line?.owner);
      if (mistaken) {
        yield mistaken;
        continue;
      }
      if (isUnderManifest(program, call.span)) continue;
      const name = bareName(call);
      const meant = name === undefined ? undefined : intended(name, line?.owner);
      // `x = name` calls a program only if there is no such binding.
      if (
        name === undefined ||
        meant === undefined ||
        (call.args.length === 0 && (bound ??= boundNames(evidence)).has(name))
      )
        continue;
      yield {
        message: `\`${name}\` is no op, command or template`,
        span: call.program.span,
        replacement: meant,
        help: `did you mean \`${meant}\`? If it is a program, write \`exec ${name}\``,
      };
    }
  },
};

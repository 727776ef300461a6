import {
  allRequirements,
  findOp,
  isUnderManifest,
  type Program,
  type ProgramCall,
  spanText,
} from "../../../language/mod.ts";
import { isWellKnownProgram } from "../../models/programs/mod.ts";
import type { Line } from "../mentions.ts";
import type { Problem } from "../problem.ts";
import { bareName, callableNames, createSpeller, createSuggester, intendedModifier } from "../misspelling.ts";
import { type CheckRule, inCommand } from "../rule.ts";
import { boundNames } from "../unbound_names.ts";

/** What a shell does itself, so that no program has the name, and what takes its place. */
const SHELL_WORDS: ReadonlyMap<string, string> = new Map([
  ["set", "leave it out: a line that fails always stops the command"],
  ["local", "write `local NAME = VALUE`"],
  [".", "to set variables from a file, use `env_file`"],
  ["pushd", "write `cd DIR && …`, or a `with_cwd` block"],
  ["eval", "write a `shell` op"],
  ["command", "to look for a program, write `if has_bin NAME`"],
]);

/** In a chain or a pipe, or with a redirection, a name is a program, though its author may have meant something else. */
function notAProgram(call: ProgramCall, program: Program, line: Line | undefined): Problem | undefined {
  const { program: word, span } = call;
  const name = word.kind === "literal" && word.span.start === span.start ? spanText(word.span) : "";
  const isOwn = name !== line?.owner.name && (program.commands.has(name) || program.templates.has(name));
  // A lone word may be a binding.
  const instead = call.args.length > 0 ? SHELL_WORDS.get(name) : undefined;
  if ((!isOwn && !findOp(name) && !instead) || isWellKnownProgram(name)) return undefined;
  if (allRequirements(program)?.bin.some((bin) => [bin.name, bin.alias].includes(name))) return undefined;
  const warning = (reason: string, help: string): Problem => ({
    severity: "warning",
    message: `\`${name}\` starts a program here: ${reason}`,
    span: word.span,
    help: `${help}; if it is a program, write \`exec ${name}\``,
  });
  if (instead && !isOwn) return warning("no shell runs this line", instead);
  if (isOwn && !line) return warning("a top-level value cannot call a command", "call it in a body");
  if (!call.forced) return warning("a chain holds only commands and programs", "write an `if` or a `try` block");
  const help = `give it a line of its own, as in \`x = ${name} …\`, and then \`print x > FILE\``;
  return warning(`no ${isOwn ? "command or template" : "op"} can be piped or redirected`, help);
}

/** A condition starts no program unless its words can mean nothing else. */
const AS_A_PROGRAM = "to test a program's status, redirect its output, as in `> /dev/null`";

export const unknownOp: CheckRule = {
  code: "unknown-op",
  severity: "error",
  summary: "A name is a near miss of an op, a command, a template or a modifier.",
  explanation:
    "A leading name that perch does not know starts a program. Without a manifest, one that is a slip away from a known name and is no well-known program is taken for a typo; with a manifest it is `bin_not_declared`. In a body without `do`, so is a near miss of a modifier. A condition, a hook or a `default` that names nothing is reported too.",
  help: "correct the name; `perch help ops` lists the ops",
  example: inCommand('write_fiel "notes.txt" "hi"'),
  *check(evidence) {
    const { program, callsOf } = evidence;
    const intended = createSpeller(program);
    const suggest = createSuggester(() => callableNames(program));
    let bound: ReturnType<typeof boundNames> | undefined;
    for (const { call } of callsOf("unknown")) {
      yield {
        message: `\`${call.name}\` is no op or command`,
        span: call.span,
        help: isWellKnownProgram(call.name) ? AS_A_PROGRAM : suggest(call.name),
      };
    }
    for (const { call, line } of callsOf("program")) {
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
      const mistaken = notAProgram(call, program, line);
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

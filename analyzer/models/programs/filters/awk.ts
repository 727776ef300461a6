import { AwkProgram, type Statement, unescaped } from "./awk_program.ts";
import { AwkRecord } from "./awk_record.ts";
import { bounded, type Filter, giveUp, parseCommandLine, readOne, splitLines } from "./filter.ts";

/** BSD's awk reads `t` as a tab. A longer separator is a regular expression, and only the plainest are computed. */
function fieldSeparator(written = " "): string | RegExp {
  if (written === "\\t") return "\t";
  if (written.length > 1) return /^(?:[ =:,]+|\[[ =:,()]+\]\+?)$/.test(written) ? new RegExp(written) : giveUp();
  return /^[\t -~]$/.test(written) && !"t\\".includes(written) ? written : giveUp();
}

export const awk: Filter = (call) => {
  const { log } = call;
  const { value, operands } = parseCommandLine(call.args, "", "-F -v");
  const [source = giveUp(), ...files] = operands;
  const { rules, separators } = new AwkProgram(source, log);
  const separator = fieldSeparator(separators.get("FS") ?? value("-F"));
  const [, givenEnd = ""] = /^ORS=(.*)$/.exec(value("-v") ?? "ORS=\\n") ?? giveUp();
  const lineEnd = separators.get("ORS") ?? unescaped(givenEnd);
  log?.writes(lineEnd);
  // An operand with `=` sets a variable, and a program without rules reads nothing.
  if (files.some((file) => file.includes("=")) || rules.length === 0) giveUp();

  let output = "";
  let record = new AwkRecord("", 0, separator, log);

  function run(statements: readonly Statement[]): "exit" | "next" | undefined {
    for (const statement of statements) {
      if (statement === "exit" || statement === "next") return statement;
      output = bounded(output + statement(record, lineEnd));
    }
    return undefined;
  }

  function runRules(): "exit" | "next" | undefined {
    for (const { when, statements } of rules) {
      const ending = when !== "END" && when(record) ? run(statements) : undefined;
      if (ending) return ending;
    }
    return undefined;
  }

  for (const line of splitLines(readOne(call, files))) {
    record = new AwkRecord(line, record.number + 1, separator, log);
    if (runRules() === "exit") break;
  }
  const finalStatements = rules.flatMap(({ when, statements }) => (when === "END" ? statements : []));
  if (finalStatements.includes("next")) giveUp();
  run(finalStatements);
  return output;
};

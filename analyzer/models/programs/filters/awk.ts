import { AwkProgram, type Statement } from "./awk_program.ts";
import { AwkRecord } from "./awk_record.ts";
import { bounded, type Filter, giveUp, parseCommandLine, readOne, splitLines } from "./filter.ts";

/** BSD's awk reads `t` as a tab. A longer separator is a regular expression, and only the plainest are computed. */
function fieldSeparator(written = " "): string | RegExp {
  if (written === "\\t") return "\t";
  if (written.length > 1) return /^(?:[ =:,]+|\[[ =:,()]+\]\+?)$/.test(written) ? new RegExp(written) : giveUp();
  return /^[\t -~]$/.test(written) && !"t\\".includes(written) ? written : giveUp();
}

export const awk: Filter = (call) => {
  const { value, operands } = parseCommandLine(call.args, "", "-F");
  const [source = giveUp(), ...files] = operands;
  const separator = fieldSeparator(value("-F"));
  const { rules } = new AwkProgram(source);
  // An operand with `=` sets a variable, and a program without rules reads nothing.
  if (files.some((file) => file.includes("=")) || rules.length === 0) giveUp();

  let output = "";
  let record = new AwkRecord("", 0, separator);

  function run(statements: readonly Statement[]): "exit" | "next" | undefined {
    for (const statement of statements) {
      if (statement === "exit" || statement === "next") return statement;
      if (statement === "rebuild") record.rebuild();
      else output = bounded(`${output}${statement.print(record)}\n`);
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
    record = new AwkRecord(line, record.number + 1, separator);
    if (runRules() === "exit") break;
  }
  const finalStatements = rules.flatMap(({ when, statements }) => (when === "END" ? statements : []));
  if (finalStatements.includes("next")) giveUp();
  run(finalStatements);
  return output;
};

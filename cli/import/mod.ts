import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import { LIMITS, PerchError } from "../../language/mod.ts";
import { defineTool, OUTPUT_FLAG, UsageError } from "../frame/mod.ts";
import { escapeText, print, printError, writeOutput } from "../output/mod.ts";
import { importScript } from "./import_script.ts";

function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`${path} is not a file`, "name a shell script", "file_not_found");
  if (stats.size > LIMITS.sourceBytes)
    throw new PerchError("bad_value", `${path} is over the limit of 16 MiB for a source file`);
  const bytes = readFileSync(path);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new PerchError("bad_value", `${path} is not UTF-8 text`);
  return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

export const tool = defineTool({
  name: "--import",
  summary: "Draft a .perch file from a shell script",
  operands: "<script>",
  examples: ["perch --import build.sh", "perch --import scripts/deploy.sh -o commands.perch"],
  flags: {
    output: {
      ...OUTPUT_FLAG.output,
      summary: "Write the draft here, or print it with `-`. By default it goes beside the script",
    },
  },
  run({ words: [script = ""], flags }) {
    const text = readText(script);
    const target = flags.output ?? join(dirname(script), `${parse(script).name}.perch`);
    if (target !== "-" && lstatSync(target, { throwIfNoEntry: false })) {
      throw new PerchError("file_already_exists", `${target} already exists, and was left as it is`, {
        help: "name another file with -o",
      });
    }
    const { source, unbounded } = importScript(
      resolve(script),
      text,
      resolve(dirname(target === "-" ? script : target)),
    );
    if (target === "-") print(source);
    else {
      writeOutput(target, source);
      const file = escapeText(target);
      print(`Wrote ${file}. Read it, then try \`perch --scan ${file}\` and \`perch -f ${file} main\`.\n`);
    }
    if (unbounded.length > 0) {
      const reasons = unbounded.map((reason) => `  ${escapeText(reason)}\n`).join("");
      printError(`The draft has no \`requires\` block, since one would refuse a part of the script:\n${reasons}`);
    }
    return 0;
  },
});

import { lstatSync } from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import { PerchError } from "../../language/mod.ts";
import { DEFAULT_FILE, defineTool, OUTPUT_FLAG } from "../frame/mod.ts";
import { escapeLines, escapeText, print, printError, writeOutput } from "../output/mod.ts";
import { openProject } from "./files.ts";
import { formatOf } from "./formats.ts";
import { importTasks } from "./import_tasks.ts";
import { importScript } from "./script/import_script.ts";

function printList(heading: string, items: readonly string[]): void {
  if (items.length > 0) printError(`${heading}\n${items.map((item) => `  ${escapeText(item)}\n`).join("")}`);
}

export const tool = defineTool({
  name: "--import",
  summary: "Draft a .perch file from a justfile, Taskfile, Makefile, package.json or shell script",
  operands: "<file>",
  examples: ["perch --import justfile", "perch --import scripts/deploy.sh -o commands.perch"],
  flags: {
    output: {
      ...OUTPUT_FLAG.output,
      summary: "Write the draft here, or print it with `-`. By default it goes beside the file",
    },
  },
  async run({ words: [path = ""], flags }) {
    const project = openProject(path);
    const format = formatOf(basename(path));
    const target = flags.output ?? join(dirname(path), format ? DEFAULT_FILE : `${parse(path).name}.perch`);
    if (target !== "-" && lstatSync(target, { throwIfNoEntry: false })) {
      throw new PerchError("file_already_exists", `${target} already exists, and was left as it is`, {
        help: "name another file with -o",
      });
    }
    const directory = resolve(dirname(target === "-" ? path : target));
    const imported = format
      ? importTasks(project, await format.load())
      : importScript(resolve(path), project.main.text, directory);
    if (target === "-") print(process.stdout.isTTY ? escapeLines(imported.source) : imported.source);
    else {
      writeOutput(target, imported.source);
      const file = escapeText(target);
      print(
        `Wrote ${file}. Read it, then try \`perch --scan ${file}\` and \`perch -f ${file} ${imported.example}\`.\n`,
      );
    }
    const isAway = format && directory !== resolve(dirname(path));
    printList("These could not be translated, and fail with the reason:", imported.untranslated);
    printList("Notes:", [
      ...imported.notes,
      ...(isAway ? [`the draft's paths hold only once it lies beside ${path}`] : []),
    ]);
    printList("The draft has no `requires` block, for these reasons:", imported.unbounded);
    return 0;
  },
});

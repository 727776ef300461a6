import { lstatSync } from "node:fs";
import { basename, dirname } from "node:path";
import { PerchError } from "../../language/mod.ts";
import { DEFAULT_FILE, defineTool, UsageError } from "../frame/mod.ts";
import { commandLine, escapeText, print, writeOutput } from "../output/mod.ts";
import { findTaskFiles } from "./task_files.ts";

function starter(project: string): string {
  return `name "${project}"
about "The commands of ${project}"
version "0.1.0"

# Declare here each program, host, variable and path that the commands use. Anything else is refused.
requires
end

# Greet someone
command hello
    alias hi
    arg who
        type string
        default "world"
        description "Who to greet"
    end
    greeting = "Hello, \${who}!"
    print greeting
    return greeting
end

# Greet the whole team
command hello:all = hello -who=everyone

test "hello greets by name"
    greeting = hello -who=perch
    assert_eq greeting "Hello, perch!"
end
`;
}

function importOffer(path: string): string {
  const found = findTaskFiles(dirname(path));
  const output = path === DEFAULT_FILE ? [] : ["-o", path];
  const lines = found.map((source) => `  ${escapeText(commandLine(["--import", source, ...output], undefined, []))}\n`);
  if (lines.length === 0) return "";
  return `This project has tasks already. To start from those, remove ${escapeText(path)} and run:\n${lines.join("  or\n")}`;
}

export const tool = defineTool({
  name: "--init",
  summary: "Write a starter commands.perch",
  flags: {},
  run({ files: [path = DEFAULT_FILE] }) {
    if (path === "-") throw new UsageError("--init needs a file to write");
    if (lstatSync(path, { throwIfNoEntry: false })) {
      throw new PerchError("file_already_exists", `${path} already exists, and was left as it is`);
    }
    const project = basename(process.cwd()).replace(/[^\p{L}\p{N}._-]+/gu, "-") || "project";
    writeOutput(path, starter(project));
    const perch = path === DEFAULT_FILE ? "perch" : `perch -f ${escapeText(path)}`;
    print(`Wrote ${escapeText(path)}. Try \`${perch} hello\`, \`${perch} test\` and \`${perch} --scan\`.\n`);
    print(importOffer(path));
    return 0;
  },
});

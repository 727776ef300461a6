import { lstatSync } from "node:fs";
import { basename } from "node:path";
import { PerchError } from "../../language/mod.ts";
import { DEFAULT_FILE, defineTool, UsageError } from "../frame/mod.ts";
import { escapeText, print, writeOutput } from "../output/mod.ts";

function starter(project: string): string {
  return `name "${project}"
about "The commands of ${project}"
version "0.1.0"

# Declare here each program, host, variable and path that the commands use. Anything else is refused.
requires
end

command hello
    description "Greet someone"
    arg who
        type string
        default "world"
        description "Who to greet"
    end
    do
        greeting = "Hello, \${who}!"
        print greeting
        return greeting
    end
end

test "hello greets by name"
    greeting = hello -who=perch
    assert_eq greeting "Hello, perch!"
end
`;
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
    return 0;
  },
});

import bash from "#embedded/cli/completions/perch.bash";
import fish from "#embedded/cli/completions/perch.fish";
import zsh from "#embedded/cli/completions/perch.zsh";
import { defineTool, UsageError } from "../frame/mod.ts";
import { print } from "../output/mod.ts";

const SCRIPTS: ReadonlyMap<string, string> = new Map(Object.entries({ bash, zsh, fish }));

export const tool = defineTool({
  name: "--completions",
  summary: "Print a completion script for bash, zsh or fish",
  operands: "<shell>",
  flags: {},
  examples: ["source <(perch --completions bash)"],
  run({ words: [shell = ""] }) {
    const script = SCRIPTS.get(shell);
    if (script === undefined)
      throw new UsageError(`--completions takes one of ${[...SCRIPTS.keys()].join(", ")}, not "${shell}"`);
    print(script);
    return 0;
  },
});

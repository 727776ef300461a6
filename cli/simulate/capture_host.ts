import { findOnPath, machineOf } from "../../interpreter/mod.ts";
import { type HostFile, hostNeeds } from "../../simulator/mod.ts";
import { defineTool, findFile, guardOutputs, OUTPUT_FLAG, requireAnalysable, sourcesOf } from "../frame/mod.ts";
import { jsonText, writeOutput } from "../output/mod.ts";

export const tool = defineTool({
  name: "--capture-host",
  summary: "Describe this machine as a host file, as far as the file's needs go",
  flags: OUTPUT_FLAG,
  examples: ["perch --capture-host -o laptop.json", "perch simulate --sim-file laptop.json"],
  run({ files, flags, policy }) {
    const found = findFile(files);
    guardOutputs({ "-o": flags.output }, () => sourcesOf([found], policy));
    const { programs, variables } = hostNeeds(requireAnalysable(found, policy));
    const { os, arch, windows } = machineOf(process.platform, process.arch);
    const search = { path: process.env["PATH"] ?? "", extensions: process.env["PATHEXT"], cwd: found.cwd, windows };
    const set = variables.filter((name) => Object.hasOwn(process.env, name));
    const host: HostFile = {
      os,
      arch,
      // Values are never recorded, except that a variable is empty, since a required variable then counts as missing.
      env: Object.fromEntries(set.map((name) => [name, process.env[name] === "" ? "" : null])),
      env_only: true,
      bins: programs.filter((name) => findOnPath(name, search) !== undefined),
    };
    writeOutput(flags.output, `${jsonText(host, 2)}\n`);
    return 0;
  },
});

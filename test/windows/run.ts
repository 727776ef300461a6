// Runs `windows.cases`, and the acceptance cases that need no Unix tool, with a Windows Node under Wine.
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { loadCases } from "../acceptance/case_file.ts";
import { runCases } from "../acceptance/run_cases.ts";
import { exceptions, needsUnixTool } from "./selection.ts";
import { startWine } from "./wine.ts";

const { values } = parseArgs({
  options: {
    node: { type: "string", default: ".build/windows/node.exe" },
    only: { type: "string", multiple: true, default: [""] },
    verbose: { type: "boolean", short: "v" },
  },
});
const load = (place: string) =>
  loadCases(fileURLToPath(new URL(place, import.meta.url))).filter(({ name }) =>
    values.only.some((text) => name.includes(text)),
  );
const [shared, excepted] = [load("../acceptance/cases"), exceptions()];
const toolless = shared.filter((each) => !needsUnixTool(each));
const chosen = toolless.filter(({ name }) => !excepted.has(name));
const leftOut = `${shared.length - toolless.length} that need a Unix tool, ${toolless.length - chosen.length} in exceptions.txt`;
console.log(`left out: ${leftOut}`);

const system = startWine(values.node);
process.exitCode = (await runCases([...load("windows.cases"), ...chosen], { ...values, system })) ? 0 : 1;

// Runs `.cases` files against the built perch, as many at once as there are cores.
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { loadCases } from "./case_file.ts";
import { runCase } from "./run_case.ts";
import { startServer } from "./server.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", default: "" }, verbose: { type: "boolean", short: "v" } },
});
const places = positionals.length > 0 ? positionals : [fileURLToPath(new URL("cases", import.meta.url))];
const cases = places.flatMap(loadCases).filter(({ name }) => name.includes(values.only));
const queue = cases.values();
const server = await startServer();
let failed = 0;

async function work(): Promise<void> {
  for (const testCase of queue) {
    const { faults, result } = await runCase(testCase, server.port);
    if (faults.length === 0) continue;
    failed += 1;
    console.log([`FAIL ${testCase.name}`, ...faults].join("\n    "));
    if (values.verbose) console.log(`--- stdout\n${result?.stdout}--- stderr\n${result?.stderr}`);
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
server.close();
console.log(`${cases.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 || cases.length === 0 ? 1 : 0;

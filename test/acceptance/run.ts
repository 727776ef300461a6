// Runs `.cases` files against the built perch.
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { loadCases } from "./case_file.ts";
import { runCases } from "./run_cases.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", default: "" }, verbose: { type: "boolean", short: "v" } },
});
const places = positionals.length > 0 ? positionals : [fileURLToPath(new URL("cases", import.meta.url))];
const cases = places.flatMap(loadCases).filter(({ name }) => name.includes(values.only));
process.exitCode = (await runCases(cases, values)) ? 0 : 1;

// Prints what each statement does to the abstract state, and then how much work the analysis took.
//
//   node --import tsx scripts/trace_analysis.ts FILE [--preset check|scan|simulate] [--whole]
//
// `--whole` prints the whole state each time. A simulation runs each public command without arguments, on Linux.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { parseArgs } from "node:util";
import { analyze, CHECK, type Counters, createAnalyzer, SCAN, type Settings, simulateOn } from "../analyzer/mod.ts";
import { isPublic, loadScriptOrProgram, positionOf, type Program, spanText } from "../language/mod.ts";
import { hostsOf } from "../simulator/mod.ts";

function simulateAll(program: Program, settings: Settings): Counters[] {
  return hostsOf({ os: ["linux"] }).map(({ host }) => {
    const analyzer = createAnalyzer(program, simulateOn(host), settings);
    for (const command of program.allCommands.filter(isPublic)) analyzer.run(command, []);
    return analyzer.counters;
  });
}

const RUNS = new Map<string, (program: Program, settings: Settings) => readonly Counters[]>([
  ["check", (program, settings) => [analyze(program, CHECK, settings).counters]],
  ["scan", (program, settings) => [analyze(program, SCAN, settings).counters]],
  ["simulate", simulateAll],
]);

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { preset: { type: "string", default: "scan" }, whole: { type: "boolean", default: false } },
});
const [path] = positionals;
const run = RUNS.get(values.preset);
if (path === undefined || !run)
  fail(`usage: trace_analysis.ts FILE [--preset ${[...RUNS.keys()].join("|")}] [--whole]`);

const { program, fatal } = loadScriptOrProgram(path, {
  canonical: (file) => realpathSync(file),
  size: (file) => statSync(file).size,
  read: (file) => readFileSync(file),
  fact: () => "",
  variable: (name) => process.env[name],
});
if (fatal.length > 0) fail(fatal.map(({ span, message }) => `${path}:${positionOf(span).line}: ${message}`).join("\n"));

const counters = run(program, {
  onState({ span, depth, completion, state, changes }) {
    const indent = "  ".repeat(depth);
    console.log(`${indent}${positionOf(span).line}: ${spanText(span).split("\n")[0]} -> ${completion}`);
    for (const line of (values.whole ? state : changes).split("\n")) if (line) console.log(`${indent}     ${line}`);
  },
});
for (const { splits, joins, summaryHits } of counters)
  console.log(`splits: ${splits}, joins: ${joins}, summary hits: ${summaryHits}`);

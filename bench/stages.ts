// Times the stages of one scan of commands.perch, in a fresh process, and prints them as JSON.
import { scan } from "../analyzer/mod.ts";
import { findFile, requireProgram } from "../cli/frame/mod.ts";
import { PLAIN } from "../cli/output/mod.ts";
import { renderTerminal } from "../cli/scan/mod.ts";
import { loadParser } from "../language/mod.ts";

const spent = { parse: 0, lower: 0, analyse: 0, render: 0 };

function timed<Result>(stage: keyof typeof spent, work: () => Result): Result {
  const start = performance.now();
  const result = work();
  spent[stage] += performance.now() - start;
  return result;
}

// The loader calls the parser as it goes, so the parser's share is taken out of the load afterwards.
const parser = loadParser();
const parse = parser.parse.bind(parser);
parser.parse = (...args) => timed("parse", () => parse(...args));

const program = timed("lower", () => requireProgram(findFile([])));
spent.lower -= spent.parse;
const report = timed("analyse", () => scan(program));
timed("render", () => renderTerminal({ file: "commands.perch", report, inputs: new Map() }, PLAIN));
console.log(JSON.stringify(spent));

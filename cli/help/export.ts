import { AUTO_BOUND, ERROR_KINDS, OPS } from "../../language/mod.ts";
import { defineTool, guardOutputs, OUTPUT_FLAG, VERSION } from "../frame/mod.ts";
import { jsonText, writeOutput } from "../output/mod.ts";
import { describeOp } from "./op_facts.ts";

export const tool = defineTool({
  name: "--export",
  summary: "Print the catalogue of ops and auto-bound variables as JSON",
  operands: "[file]",
  flags: OUTPUT_FLAG,
  examples: ["perch --export=catalog.json"],
  run({ files, flags, words: [file] }) {
    guardOutputs({ "--export": flags.output ?? file }, () => files);
    const catalogue = {
      schema: "perch.catalog.v1",
      version: VERSION,
      ops: OPS.map(describeOp),
      vars: [...AUTO_BOUND.keys()].map((name) => ({ name })),
      error_kinds: ERROR_KINDS,
    };
    writeOutput(flags.output ?? file, `${jsonText(catalogue, 2)}\n`);
    return 0;
  },
});

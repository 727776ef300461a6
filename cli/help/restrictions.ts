import { CAPABILITIES, OPS } from "../../language/mod.ts";
import { defineTool, formatFlags, formatOf, POLICY_FLAGS } from "../frame/mod.ts";
import { jsonText, print, stdoutColors, wrap } from "../output/mod.ts";
import { isRefusedWithout } from "./op_facts.ts";

/** Statements that are not ops of the catalogue, but that a flag refuses. */
const STATEMENTS = { shell: [], subprocess: ["exec", "pipe"], network: [], write: [] };

export const tool = defineTool({
  name: "--restrictions",
  summary: "List the ops that each --no-… flag refuses",
  flags: formatFlags("text", "json"),
  run({ flags }) {
    const restrictions = CAPABILITIES.map((capability) => {
      const names = OPS.filter((op) => isRefusedWithout(capability, op)).map(({ name }) => name);
      const ops = [...new Set([...STATEMENTS[capability], ...names])].sort();
      return { flag: `--no-${capability}`, summary: POLICY_FLAGS[`no-${capability}`].summary, ops };
    });
    const { bold } = stdoutColors();
    const sections = restrictions.map(
      ({ flag, summary, ops }) => `${bold(flag)}: ${summary}\n${wrap(ops.join(" "), "  ")}\n`,
    );
    print(formatOf(flags) === "json" ? `${jsonText({ schema: 1, restrictions })}\n` : sections.join("\n"));
    return 0;
  },
});

// Times whole perch processes against an empty Node script (N), and prints the results as Markdown.
// npm run bench -- [SECTION…] [--only TEXT] [--time MS] [--scripts DIRECTORY]
import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { CONFINEMENT } from "./sections/confinement.ts";
import { GROWTH } from "./sections/growth.ts";
import { RUNNERS } from "./sections/runners.ts";
import { SCRIPTS } from "./sections/scripts.ts";
import { STAGES } from "./sections/stages.ts";
import { TARGETS } from "./sections/targets.ts";
import { UP_TO_DATE } from "./sections/up_to_date.ts";
import { printSection, type Section } from "./table.ts";

const SECTIONS: Readonly<Record<string, Section>> = {
  targets: TARGETS,
  scripts: SCRIPTS,
  runners: RUNNERS,
  skipping: UP_TO_DATE,
  confinement: CONFINEMENT,
  growth: GROWTH,
  stages: STAGES,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "" },
    time: { type: "string", default: "2000" },
    scripts: { type: "string" },
  },
});
const chosen = (positionals.length > 0 ? positionals : Object.keys(SECTIONS)).map((name) => {
  const section = SECTIONS[name];
  if (!section) throw new Error(`There is no section "${name}": the sections are ${Object.keys(SECTIONS).join(", ")}`);
  return section;
});

const processors = `${cpus().length} × ${cpus()[0]?.model}`;
const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`Node ${process.versions.node} on ${process.platform}-${process.arch}; ${processors}; ${memory}.`);
for (const section of chosen) {
  printSection(section, {
    budgetMs: Number(values.time),
    wanted: (name) => name.includes(values.only),
    scripts: values.scripts,
  });
}

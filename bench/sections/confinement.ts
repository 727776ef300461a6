// What confinement adds: to a run of one program, and to each further program.
import { command, only, text, times } from "../generate.ts";
import { lay, PERCH, time } from "../measure.ts";
import { inN, msText, type Section, verdictText } from "../table.ts";

const FLAGS = ["--no-network", "--no-write", "--allow-host=localhost", "--confine"];
const LATER_PROGRAMS = 50;
const [TARGET_N, TARGET_MS] = [3, 10];

function cost(flags: readonly string[], budgetMs: number) {
  const programs = (count: number) => times(count, () => "exec true");
  const source = text(
    ["requires", 'bin "true"', "end"],
    command("one", programs(1)),
    command("many", programs(LATER_PROGRAMS + 1)),
  );
  const cwd = lay("confinement", only(source));
  const first = time([...PERCH, ...flags, "one"], cwd, budgetMs);
  const many = time([...PERCH, ...flags, "many"], cwd, budgetMs);
  return { firstInN: inN(first), laterMs: (many.ms - first.ms) / LATER_PROGRAMS };
}

export const CONFINEMENT: Section = {
  title: "What confinement adds",
  heads: ["Flags", "First program, in N", "Each later one", "Target"],
  *rows({ budgetMs, wanted }) {
    for (const flag of FLAGS.filter((each) => wanted(each))) {
      const [free, confined] = [cost([], budgetMs), cost([flag], budgetMs)];
      const [first, later] = [confined.firstInN - free.firstInN, confined.laterMs - free.laterMs];
      const goal = `≤ ${TARGET_N} N, ${TARGET_MS} ms: ${verdictText(first <= TARGET_N && later <= TARGET_MS)}`;
      yield [`\`${flag}\``, first.toFixed(1), msText(later), goal];
    }
  },
};

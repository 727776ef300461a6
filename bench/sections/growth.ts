// Each shape at its size and at ten times that, once each, under a cap on memory.
import { type CappedRun, lay, MEMORY_CAP_MIB, runCapped, TIME_LIMIT_SECONDS } from "../measure.ts";
import { type Shape, SHAPES } from "../shapes.ts";
import { countText, mibText, msText, type Section, verdictText } from "../table.ts";

/** Ten times the input may take this many times as long. */
const TARGET = 12;

/** perch may stop at one of its stated limits, and must say so. */
const isRefused = ({ status, output }: CappedRun): boolean =>
  status !== 0 && /the limit of|more than \d+ MiB/.test(output);

function hasEnded(run: CappedRun, { outcome }: Shape): boolean {
  if (run.peakMiB === undefined) return false;
  return isRefused(run) || (outcome ? outcome.test(run.output) : run.status === 0);
}

function cell(run: CappedRun, shape: Shape): string {
  if (run.ms >= TIME_LIMIT_SECONDS * 1000) return `over ${TIME_LIMIT_SECONDS} s`;
  const ending = isRefused(run) ? ", refused" : hasEnded(run, shape) ? "" : ", failed";
  return `${msText(run.ms)}, ${mibText(run.peakMiB)}${ending}`;
}

export const GROWTH: Section = {
  title: `Ten times the input (target: at most ×${TARGET}, within ${MEMORY_CAP_MIB} MiB)`,
  heads: ["Shape", "Work", "At its size", "At ten times that", "Growth", "Target"],
  *rows({ wanted }) {
    for (const shape of SHAPES.filter(({ name }) => wanted(name))) {
      const { name, size, files, works } = shape;
      const [less, more] = [lay(`${name} 1`, files(size)), lay(`${name} 10`, files(size * 10))];
      for (const args of works) {
        const [before, after] = [runCapped(args, less), runCapped(args, more)];
        const growth = after.ms / before.ms;
        const isMet = hasEnded(before, shape) && hasEnded(after, shape) && growth <= TARGET;
        yield [
          name.replace("#", countText(size)),
          `\`${args.join(" ")}\``,
          cell(before, shape),
          cell(after, shape),
          `×${growth.toFixed(1)}`,
          verdictText(isMet),
        ];
      }
    }
  },
};

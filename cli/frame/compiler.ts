import { existsSync, readdirSync, statSync } from "node:fs";
import { getPriority, setPriority } from "node:os";
import { loadParser, readScript } from "../../language/mod.ts";
import type { FoundFile } from "./files.ts";

/** From this many bytes of `.perch` source, an analysis runs long enough for V8's settings to matter. */
const LONG_INPUT = 60_000;
const VERY_LONG_INPUT = 1_000_000;
/** A byte of shell takes about this many times as long. */
const SCRIPT_WEIGHT = 10;

function weightOf({ path }: FoundFile): number {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return path.endsWith(".perch") ? size : size * SCRIPT_WEIGHT;
}

/**
 * An analysis spreads its time over hundreds of functions, and V8 would take longer to optimise them fully than the
 * analysis runs. So it optimises them less, caches their lookups sooner, and gives each its baseline code without waiting
 * for a batch. Pretenuring is off, since V8 discards a function's compiled code whenever it decides that the function's
 * objects live long.
 */
const FLAGS = [
  "--no-turbo-loop-peeling",
  "--no-turbo-escape",
  "--interrupt-budget-for-feedback-allocation=200",
  "--interrupt-budget-factor-for-feedback-allocation=1",
  "--no-allocation-site-pretenuring",
  "--no-baseline-batch-compilation",
];
/** The analysis is over before a full collection is needed, so none is prepared. */
const FOR_LONG_INPUT = [...FLAGS, "--no-turbo-inlining", "--interrupt-budget=130000", "--no-incremental-marking"];
/**
 * There is time for optimised code to pay off, so a function gets it as soon as it is warm, whatever its size and although
 * it still meets new kinds of objects. Inlining `map` and its kin would make each compilation much longer. The young
 * generation grows to its full size at once.
 */
const FOR_VERY_LONG_INPUT = [
  ...FLAGS,
  "--max-inlined-bytecode-size=60",
  "--max-inlined-bytecode-size-cumulative=200",
  "--no-turbo-inline-array-builtins",
  "--interrupt-budget=60000",
  "--ticks-before-optimization=1",
  "--bytecode-size-allowance-per-tick=1100",
  "--no-reset-ticks-on-ic-update",
  "--no-reset-interrupt-on-ic-update",
  "--semi-space-growth-factor=16",
];

/** On Linux, this lists the threads of the process, and each has a priority of its own. */
const THREADS = "/proc/self/task";
const NICENESS = { added: 5, most: 19 };

/** V8 optimises on four threads, however few cores there are. The analysis should not have to take turns with them. */
function favourMainThread(): void {
  const threads = existsSync(THREADS) ? readdirSync(THREADS).map(Number) : [];
  // A `/proc` of another PID namespace numbers them differently.
  if (!threads.includes(process.pid)) return;
  const niceness = Math.min(getPriority() + NICENESS.added, NICENESS.most);
  try {
    for (const thread of threads) if (thread !== process.pid) setPriority(thread, niceness);
  } catch {
    // A sandbox may forbid it, which costs only time.
  }
}

/** A changed flag makes V8 refuse its code caches, so a short analysis is better off as it is. */
export function prepareCompilerFor(files: readonly FoundFile[]): void {
  // The flags are those of Node 20. A later V8 has a quicker middle tier, and complains of flags that it has dropped.
  if (!process.versions.v8.startsWith("11.")) return;
  let weight = 0;
  const isVeryLong = files.some((file) => (weight += weightOf(file)) >= VERY_LONG_INPUT);
  if (weight < LONG_INPUT) return;
  // This loads both parsers while their caches still count.
  loadParser();
  readScript(":");
  const flags = isVeryLong ? FOR_VERY_LONG_INPUT : FOR_LONG_INPUT;
  process.getBuiltinModule("node:v8").setFlagsFromString(flags.join(" "));
  favourMainThread();
}

// A long run: npm run fuzz -- COUNT [SEED] [FIRST] [--scripts|--imports]
// Each input depends on the seed and its own number alone, so `-- 1 SEED N` repeats input N.
import { describeFault, fuzz } from "./fuzz.ts";

const scriptFiles = process.argv.includes("--scripts");
const [count = 30_000, seed = 1, first = 0] = process.argv
  .slice(2)
  .filter((word) => !word.startsWith("--"))
  .map(Number);
const started = Date.now();
const { faults, loaded, safe } = fuzz({
  count,
  seed,
  first,
  scriptFiles,
  imports: process.argv.includes("--imports"),
  onFault: (fault) => console.log(describeFault(fault)),
});
const seconds = Math.round((Date.now() - started) / 1000);
console.log(
  `${count} inputs from seed ${seed} in ${seconds} s: ${loaded} loaded, ${safe} rated safe, ${faults} faults`,
);
process.exitCode = faults > 0 ? 1 : 0;

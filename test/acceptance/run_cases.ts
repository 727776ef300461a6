import { availableParallelism } from "node:os";
import type { Case } from "./case_file.ts";
import { runCase, type System } from "./run_case.ts";
import { startServer } from "./server.ts";

/** Runs as many cases at once as there are cores, prints each failure and the totals, and tells whether all passed. */
export async function runCases(
  cases: readonly Case[],
  { verbose, system }: { readonly verbose?: boolean; readonly system?: System },
): Promise<boolean> {
  const queue = cases.values();
  const server = await startServer();
  let failed = 0;

  async function work(): Promise<void> {
    for (const testCase of queue) {
      const { faults, result } = await runCase(testCase, server.port, system);
      if (faults.length === 0) continue;
      failed += 1;
      console.log([`FAIL ${testCase.name}`, ...faults].join("\n    "));
      if (verbose) console.log(`--- stdout\n${result?.stdout}--- stderr\n${result?.stderr}`);
    }
  }

  await Promise.all(Array.from({ length: availableParallelism() }, work));
  server.close();
  console.log(`${cases.length - failed} passed, ${failed} failed`);
  return failed === 0 && cases.length > 0;
}

import { selectTool } from "./select_tool.ts";

/** Runs one command line, and sets the process's exit status. A tool reports its own errors. */
export async function main(argv: readonly string[]): Promise<void> {
  try {
    const { entry, words, place } = selectTool(argv);
    const { tool } = await entry.load();
    process.exitCode = await tool.main(words, place);
    // Left to itself, Node would take its heap apart first, which takes longer the more an analysis has built.
    process.once("beforeExit", () => process.exit());
  } catch (error) {
    console.error(`error[unclassified]: perch cannot start: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}

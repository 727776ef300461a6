import { describeFailure } from "./frame/failure.ts";
import { selectTool } from "./select_tool.ts";

/** Runs one command line, and ends the process with its status. */
export async function main(argv: readonly string[]): Promise<void> {
  const crash = (error: unknown) => process.exit(describeFailure(error));
  process.on("uncaughtException", crash);
  try {
    const { entry, words } = selectTool(argv);
    const { tool } = await entry.load();
    process.exitCode = await tool.main(words);
  } catch (error) {
    crash(error);
  }
}

import type { CallToolResult } from "@modelcontextprotocol/server";
import { prepareRun, type ServedFile } from "../serve/mod.ts";
import { type Call, textResult } from "./tool.ts";
import { createTranscript, KEPT_AT_EACH_END } from "./transcript.ts";

/** Each notification counts as at least this many characters, so that a flood of empty lines ends too. */
const NOTIFICATION_COST = 32;
/**
 * After the budget is spent, the start of a line is still sent this often, for a client whose timeout restarts on
 * progress.
 */
const SIGN_OF_LIFE = { everyMs: 1000, length: 200 };

function rationed(progress: NonNullable<Call["progress"]>): (line: string) => void {
  let budget = 2 * KEPT_AT_EACH_END;
  let lastSent = 0;
  return (line) => {
    if (budget <= 0 && Date.now() - lastSent < SIGN_OF_LIFE.everyMs) return;
    progress(line.slice(0, Math.max(budget, SIGN_OF_LIFE.length)));
    budget -= Math.max(line.length, NOTIFICATION_COST);
    lastSent = Date.now();
  };
}

/** Runs a command. The result holds both of its streams, in the order in which their lines arrived. */
export async function runAsTool(
  served: ServedFile,
  name: string,
  { input, interrupts, progress }: Call,
): Promise<CallToolResult> {
  const transcript = createTranscript();
  const announce = progress && rationed(progress);
  const run = prepareRun(served, name, input);
  const { status, error } = await run({
    ...interrupts,
    onLine({ msg, partial }) {
      transcript.add(partial ? msg : `${msg}\n`);
      announce?.(msg);
    },
  });
  if (status === 0) return textResult(transcript.text(), false);
  transcript.add(
    `${/(^|\n)$/.test(transcript.text().slice(-1)) ? "" : "\n"}${error?.text ?? ""}exit status ${status}\n`,
  );
  return textResult(transcript.text(), true);
}

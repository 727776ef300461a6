import type { CallToolResult } from "@modelcontextprotocol/server";
import { prepareRun, type ServedFile } from "../serve/mod.ts";
import { type Call, textResult } from "./tool.ts";
import { createTranscript, KEPT_AT_EACH_END } from "./transcript.ts";

/** Each notification counts as at least this many characters, so that a flood of empty lines ends too. */
const NOTIFICATION_COST = 32;

/** Runs a command. The result holds both of its streams, in the order in which their lines arrived. */
export async function runAsTool(
  served: ServedFile,
  name: string,
  { input, interrupts, progress }: Call,
): Promise<CallToolResult> {
  const transcript = createTranscript();
  let budget = 2 * KEPT_AT_EACH_END;
  const { status, error } = await prepareRun(
    served,
    name,
    input,
  )({
    ...interrupts,
    onLine({ msg, partial }) {
      transcript.add(partial ? msg : `${msg}\n`);
      if (budget <= 0) return;
      progress?.(msg.slice(0, budget));
      budget -= Math.max(msg.length, NOTIFICATION_COST);
    },
  });
  if (status === 0) return textResult(transcript.text(), false);
  transcript.add(
    `${/(^|\n)$/.test(transcript.text().slice(-1)) ? "" : "\n"}${error?.text ?? ""}exit status ${status}\n`,
  );
  return textResult(transcript.text(), true);
}

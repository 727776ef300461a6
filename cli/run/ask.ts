import { createInterface } from "node:readline";
import type { AskAnswer, Step } from "../../interpreter/mod.ts";
import { readInput } from "../frame/mod.ts";
import { isTerminal, printError, stderrColors, stepText } from "../output/mod.ts";

const ANSWERS: readonly (readonly [RegExp, AskAnswer])[] = [
  [/^(y|yes|)$/i, "yes"],
  [/^(n|no)$/i, "skip"],
  [/^(a|all)$/i, "all"],
  [/^(q|quit)$/i, "quit"],
];

/** A byte at a time, so that the input after the line is left for the programs that run. */
function readPipedLine(): string | undefined {
  const byte = Buffer.alloc(1);
  let line = "";
  while (readInput(byte) > 0) {
    if (byte.toString() === "\n") return line;
    line += byte.toString();
  }
  return line || undefined;
}

function readTypedLine(signal: AbortSignal): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  return new Promise<string | undefined>((resolve) => {
    lines.once("line", resolve).once("close", () => resolve(undefined));
  }).finally(() => lines.close());
}

async function ask(step: Step, signal: AbortSignal): Promise<AskAnswer> {
  const colors = stderrColors();
  const typed = isTerminal(0);
  for (;;) {
    printError(`${colors.bold(stepText(step))}\n  run it? ${colors.dim("[Y]es, [n]o, [a]ll, [q]uit")} `);
    const line = typed ? await readTypedLine(signal) : readPipedLine();
    if (!typed || line === undefined) printError("\n");
    // The end of input must not count as a yes.
    if (line === undefined) return "quit";
    const answer = ANSWERS.find(([pattern]) => pattern.test(line.trim()));
    if (answer) return answer[1];
  }
}

/** Asks the question of a `confirm`. Anything but a typed yes is a no. */
export async function confirmOnTerminal(question: string, signal: AbortSignal): Promise<boolean> {
  const colors = stderrColors();
  printError(`${colors.bold(question)} ${colors.dim("[y/N]")} `);
  const line = await readTypedLine(signal);
  if (line === undefined) printError("\n");
  return /^(y|yes)$/i.test(line?.trim() ?? "");
}

let turn: Promise<unknown> = Promise.resolve();

/** Branches of a `parallel` ask one after another, so that an answer belongs to one question. */
export function askUser(step: Step, signal: AbortSignal): Promise<AskAnswer> {
  const answer = turn.then(() => ask(step, signal));
  turn = answer.catch(() => {});
  return answer;
}

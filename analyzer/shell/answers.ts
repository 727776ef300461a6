// What a script has found out about files and programs. The same question has the same answer until something runs.
import { withParts } from "../domain/state.ts";
import type { Unknown } from "../facts.ts";
import type { Command } from "./command.ts";

/** A program or a write may change any answer. */
export function forgetAnswers({ current }: Command): void {
  if (current.state.answers) current.state = withParts(current.state, { answers: undefined });
}

export function askOnce(command: Command, question: string | undefined, about?: readonly Unknown[]): boolean {
  const { current, analysis, shell } = command;
  if (question === undefined || shell.realm !== "local") return current.either(about);
  const location = analysis.locations.named("answers", question);
  const earlier = current.read(location);
  if (earlier !== undefined) return earlier === true;
  const answer = current.either(about);
  current.assume(location, answer);
  return answer;
}

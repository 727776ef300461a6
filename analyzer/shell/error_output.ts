// A command that fails says why, and a script may have captured that with `2>&1`.
import { concat } from "../../language/mod.ts";
import { textOf } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import { load } from "../solver/joins.ts";
import type { Command } from "./command.ts";
import { descriptorAt, streamAt } from "./locations.ts";

export function writeError(command: Command): void {
  const { current, analysis, shell } = command;
  const number = current.read(descriptorAt(command, 2));
  const channel = typeof number === "number" ? shell.tables.channels.at(number) : undefined;
  if (channel?.kind !== "stream") return;
  const stream = streamAt(command, channel.name);
  const held = load(analysis, current.state, stream);
  if (!held) return;
  const message = command.unknown("an error message");
  const alternatives = held.alternatives.map((text) => concat(textOf(text), message));
  current.replace(stream, { alternatives, absent: held.absent, version: freshVersion(), arms: held.arms });
}

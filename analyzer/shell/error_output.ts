// Output that a command gives beside its work, such as why it fails. A script may have captured that with `2>&1`.
import { concat, type Text } from "../../language/mod.ts";
import type { Location } from "../domain/locations.ts";
import type { State } from "../domain/state.ts";
import type { AbstractValue } from "../domain/store.ts";
import { textOf } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import { load } from "../solver/joins.ts";
import type { Command } from "./command.ts";
import { descriptorAt, streamAt } from "./locations.ts";
import type { Shell } from "./shell.ts";

/** The streams to which a descriptor may lead, each with what it holds after one more text. */
export function streamsAfterWriting(
  shell: Shell,
  state: State,
  descriptor: number,
  data: () => Text,
): [Location, AbstractValue][] {
  const { analysis, tables } = shell;
  return (load(analysis, state, descriptorAt(shell, descriptor))?.alternatives ?? []).flatMap((number) => {
    const channel = tables.channels.at(Number(number));
    return channel.kind === "stream" ? grown(shell, state, streamAt(shell, channel.name), data) : [];
  });
}

function grown({ analysis }: Shell, state: State, stream: Location, data: () => Text): [Location, AbstractValue][] {
  const held = load(analysis, state, stream);
  if (!held) return [];
  const added = data();
  const alternatives = held.alternatives.map((text) => concat(textOf(text), added));
  return [[stream, { alternatives, absent: held.absent, version: freshVersion(), arms: held.arms }]];
}

export function writeError(command: Command): void {
  const { current, shell } = command;
  const number = current.read(descriptorAt(command, 2));
  const channel = typeof number === "number" ? shell.tables.channels.at(number) : undefined;
  if (channel?.kind !== "stream") return;
  const message = (): Text => command.unknown("an error message");
  for (const [stream, held] of grown(shell, current.state, streamAt(command, channel.name), message))
    current.replace(stream, held);
}

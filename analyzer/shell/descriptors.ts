// File descriptors: where each leads, and reading and writing through them.
import { concat, holesOf, known, placeText, type ShellList, suffixOf, type Text } from "../../language/mod.ts";
import { keyOf } from "../domain/identity.ts";
import { LINKED } from "../domain/locations.ts";
import { type State, withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { textOf } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import { locate } from "../host/files.ts";
import { descriptorNamed } from "../models/programs/descriptor_names.ts";
import { literal } from "../models/programs/words.ts";
import { type Case, CASE_ENDED } from "../solver/case.ts";
import { noteObtained } from "../solver/exposure.ts";
import { load } from "../solver/joins.ts";
import { forgetAnswers } from "./answers.ts";
import type { Command } from "./command.ts";
import { evaluateList } from "./lists.ts";
import { descriptorAt, streamAt } from "./locations.ts";
import { callFor } from "./program_start.ts";
import { eitherWay } from "./results.ts";
import { type Code, type Shell, shellWith } from "./shell.ts";
import { inSubshell } from "./subshells.ts";
import { limited } from "./variables.ts";

export type Channel =
  /** `outside` is whatever the run was started with, such as a terminal. */
  | { readonly kind: "outside" | "null" | "closed" }
  /** A pipe, a here-document, a substitution or a file that is open for reading. Its content is in the state. */
  | { readonly kind: "stream"; readonly name: string; readonly isFile?: true }
  | { readonly kind: "file"; readonly path: Text }
  | { readonly kind: "socket"; readonly host: Text; readonly received: Text }
  | { readonly kind: "process"; readonly name: string; readonly body: ShellList; readonly code: Code };

const OUTSIDE: Channel = { kind: "outside" };

function numberOf({ tables }: Pick<Shell, "tables">, channel: Channel): number {
  const detail =
    "name" in channel
      ? channel.name
      : "path" in channel
        ? keyOf(channel.path)
        : "host" in channel
          ? keyOf(channel.received)
          : "";
  return tables.channels.idOf(`${channel.kind} ${detail}`, () => channel);
}

export function withChannel(
  shell: Pick<Shell, "analysis" | "tables">,
  state: State,
  descriptor: number,
  channel: Channel,
): State {
  load(shell.analysis, state, descriptorAt(shell, descriptor));
  return withValue(
    state,
    descriptorAt(shell, descriptor),
    channel.kind === "outside" ? undefined : abstractValue(numberOf(shell, channel)),
  );
}

export function channelOf(command: Command, descriptor: number): Channel {
  const number = command.current.read(descriptorAt(command, descriptor));
  return typeof number === "number" ? command.shell.tables.channels.at(number) : OUTSIDE;
}

/** The descriptor that a path opens, also by way of `..`, the working directory or a link that the run has made. */
export function descriptorReached(current: Case, path: Text): number | undefined {
  const named = descriptorNamed(literal(path));
  if (named !== undefined || !current.analysis.preset.tracksDataFlow) return named;
  const mayLeadThere = /(?:^|\/)(?:std(?:in|out|err)|\d+)$/.test(suffixOf(path)) || current.isMarked(LINKED);
  return mayLeadThere ? descriptorNamed(literal(placeText(locate(current, path)))) : undefined;
}

/** `/dev/fd/N` for a path that opens this descriptor. Any other stays as it is. */
export function plainPath(current: Case, path: Text): Text {
  const descriptor = current.analysis.host.isDescribed ? undefined : descriptorReached(current, path);
  return descriptor === undefined ? path : `/dev/fd/${descriptor}`;
}

/** For the command's own duration. A stream or a process is given `content` to begin with. */
export function redirectTo(command: Command, descriptor: number, channel: Channel, content?: Text): void {
  const { current, shell, temporary } = command;
  temporary.add(descriptorAt(command, descriptor));
  current.write(descriptorAt(command, descriptor), numberOf(shell, channel));
  if (content === undefined) return;
  if (channel.kind !== "stream") return write(command, content, descriptor);
  temporary.add(streamAt(command, channel.name));
  current.write(streamAt(command, channel.name), content);
}

/** What is left to read, if that comes from within the run. */
export function pendingInput(command: Command, descriptor = 0): Text | undefined {
  const channel = channelOf(command, descriptor);
  if (channel.kind !== "stream")
    return channel.kind === "socket" ? channel.received : channel.kind === "null" ? "" : undefined;
  const pending = textOf(command.current.read(streamAt(command, channel.name)) ?? "");
  // A program may have written to the file since it was opened.
  if (channel.isFile) noteObtained(command.current, pending);
  return pending;
}

/** Leaves one of these texts for the next reader. */
export function leaveInput(command: Command, descriptor: number, ...texts: readonly Text[]): void {
  const channel = channelOf(command, descriptor);
  if (channel.kind !== "stream") return;
  const stream = streamAt(command, channel.name);
  if (texts.length === 1) command.current.write(stream, texts[0]);
  else command.current.replace(stream, abstractValue(...texts));
}

/** Each text that the stream may hold grows alike, so the command need not be split over them. */
function append(command: Command, name: string, data: Text): void {
  const { current, analysis } = command;
  const stream = streamAt(command, name);
  const held = load(analysis, current.state, stream);
  if (!held) return;
  if (held.alternatives.length === 1)
    return current.write(stream, limited(command, concat(textOf(current.read(stream) ?? ""), data)));
  const alternatives = held.alternatives.map((text) => limited(command, concat(textOf(text), data)));
  current.replace(stream, { alternatives, absent: held.absent, version: freshVersion(), arms: held.arms });
}

function feed(command: Command, { name, body, code }: Channel & { kind: "process" }, data: Text): void {
  const { current, shell } = command;
  const after = current.nested(() => {
    const filled = withValue(current.refined(), streamAt(command, name), abstractValue(data));
    const start = [1, 2].reduce(
      (state, output) => withChannel(shell, state, output, OUTSIDE),
      withChannel(shell, filled, 0, { kind: "stream", name }),
    );
    const ended = eitherWay(
      shell,
      inSubshell(shellWith(shell, { code }), start, (inside, begun) => evaluateList(inside, body, begun)),
    );
    return ended && withValue(ended, streamAt(command, name), undefined);
  });
  if (!after) throw CASE_ENDED;
  current.resume(after);
}

export function write(command: Command, data: Text, descriptor = 1): void {
  const channel = channelOf(command, descriptor);
  if (channel.kind === "process") return feed(command, channel, data);
  if (data === "") return;
  if (channel.kind === "stream") append(command, channel.name, data);
  else if (channel.kind === "socket") callFor(command).send(channel.host, "body", data);
  else if (channel.kind === "outside" && holesOf(data).length > 0) command.current.emit({ kind: "print", data });
  else if (channel.kind === "file") {
    callFor(command).write(channel.path, data, { append: true });
    forgetAnswers(command);
  }
  if (known(data) !== "" && (channel.kind === "closed" || channel.kind === "file" || channel.kind === "socket"))
    command.mayFail = true;
}

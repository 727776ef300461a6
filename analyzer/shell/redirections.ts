import {
  concat,
  hasWildcard,
  known,
  mayBe,
  type ShellPart,
  type ShellRedirection,
  show,
  splitText,
  type Text,
} from "../../language/mod.ts";
import { FILE, FOREIGN } from "../domain/file_tree.ts";
import { refuseKinds } from "../host/files.ts";
import { after, joinPath } from "../models/programs/words.ts";
import { withVerified } from "../solver/holes.ts";
import { forgetAnswers } from "./answers.ts";
import { type Command, wholeNumber } from "./command.ts";
import { type Channel, channelOf, descriptorReached, redirectTo, write } from "./descriptors.ts";
import { expandWord } from "./expansion.ts";
import { separatorsOf, withWildcards } from "./fields.ts";
import { descriptorAt } from "./locations.ts";
import { noteStrayPaths } from "./observations/accidents.ts";
import { doubted } from "./program_output.ts";
import { callFor } from "./program_start.ts";
import { hasLowLimit } from "./sudden_ends.ts";
import { noteSurprise, surprise } from "./surprising_output.ts";
import { assign } from "./variables.ts";
import { mayTurnIntoDescriptor } from "./words_as_syntax.ts";

/** The first descriptor that bash gives out for `{name}>`. */
const FIRST_NAMED_DESCRIPTOR = 10;

interface Opened {
  readonly channel: Channel;
  readonly content?: Text;
}

function openFile(command: Command, { operator }: ShellRedirection, path: Text, name: string): Opened {
  if (known(path) === "") return { channel: { kind: "closed" } };
  const call = callFor(command);
  const address = after(path, /^\/dev\/(?:tcp|udp)\//);
  if (address !== undefined) {
    const [host = "", port] = splitText(address, "/");
    return { channel: { kind: "socket", host, received: call.socket(host, port, undefined) } };
  }
  command.opened.push({ operator, path });
  if (operator === "<")
    return { channel: { kind: "stream", name, isFile: true }, content: doubted(command, call.read(path)) };
  if (operator === "<>") call.read(path);
  const keepsFile = command.analysis.host.isDescribed && /^&?>$/.test(operator) && command.isOn("noclobber");
  if (keepsFile) refuseKinds(command.current, call.locate(path), FILE | FOREIGN, "bad_value", "is there already");
  // A loop over a pattern empties each file that it matches.
  if (/^&?>\|?$/.test(operator) && hasWildcard(path)) call.wipe(path, "empties");
  call.write(path, "", { append: operator.endsWith(">>") || operator === "<>" });
  forgetAnswers(command);
  return {
    channel: { kind: "file", path: command.shell.realm === "local" ? joinPath(call.directory("cwd"), path) : path },
  };
}

function open(command: Command, redirection: ShellRedirection, target: Text): Opened {
  const { operator, start } = redirection;
  const name = `${command.shell.code.id}:${start}<`;
  if (operator === "<<" || operator === "<<<")
    return { channel: { kind: "stream", name }, content: concat(target, operator === "<<" ? "" : "\n") };
  const whole = known(target) ?? "?";
  if (whole === "/dev/null") return { channel: { kind: "null" } };
  if (operator.endsWith("&") && whole === "-") return { channel: { kind: "closed" } };
  const digits = operator.endsWith("&") ? /^(\d+)-?$/.exec(whole)?.[1] : undefined;
  const other = wholeNumber(digits) ?? descriptorReached(command.current, target);
  command.mayNotRun ||= other === undefined || other > 2;
  const isUnopened = other !== undefined && other > 2 && !command.current.isMarked(descriptorAt(command, other));
  if (isUnopened && command.analysis.host.isDescribed)
    command.current.mayFail("bad_value", `the script has not opened descriptor ${other}`);
  if (other !== undefined) return { channel: channelOf(command, other) };
  // An unknown descriptor may be the one that a substitution reads.
  const mayBeCaptured = operator === ">&" && mayBe(target, "1") && channelOf(command, 1).kind === "stream";
  if (mayBeCaptured && command.current.either()) return { channel: channelOf(command, 1) };
  if (operator !== "<" && mayTurnIntoDescriptor(target)) for (const output of [1, 2]) noteSurprise(command, output);
  return whole === "/dev/tty" ? { channel: { kind: "outside" } } : openFile(command, redirection, target, name);
}

function descriptorsOf(command: Command, { operator, descriptor, start }: ShellRedirection, target: Text): number[] {
  if (typeof descriptor === "string") {
    const number = FIRST_NAMED_DESCRIPTOR + (start % 50);
    assign(command, descriptor, String(number));
    return [number];
  }
  const takesBoth =
    operator.startsWith("&") ||
    (operator === ">&" && descriptor === undefined && !/^[\d-]+$/.test(known(target) ?? ""));
  return takesBoth ? [1, 2] : [descriptor ?? (operator.startsWith("<") ? 0 : 1)];
}

/** bash splits the word after a redirection at the blanks that an unquoted variable brings, and then refuses it. */
function isAmbiguous(command: Command, { operator, target: { parts } }: ShellRedirection, path: Text): boolean {
  const { shell } = command;
  if (shell.kind?.startsWith("bash") !== true || shell.isBashAsSh || operator.startsWith("<<")) return false;
  const mayBringBlank = (part: ShellPart): boolean =>
    part.kind === "literal" ? /\s/.test(part.text) : "quoted" in part && part.quoted;
  return /\S +\S/.test(show(path)) && !parts.some(mayBringBlank) && separatorsOf(command)?.includes(" ") === true;
}

/** The shell has more warnings and complaints than the analysis knows, so captured errors may always surprise. */
function noteComplaints(command: Command, errors: Channel): void {
  const { analysis, shell } = command;
  if (errors.kind !== "process") noteSurprise(command, 2);
  else if (analysis.preset.tracksDataFlow) write(command, surprise(shell), 2);
}

/** Opens the redirections for the command's own duration. */
export function applyRedirections(command: Command, redirections: readonly ShellRedirection[]): void {
  for (const redirection of redirections) {
    command.isRedirecting = true;
    const text = expandWord(command, redirection.target);
    const target = withVerified(command.current, redirection.operator.startsWith("<<") ? text : withWildcards(text));
    command.isRedirecting = false;
    if (isAmbiguous(command, redirection, target))
      command.current.mayFail("bad_value", `bash refuses the unquoted "${show(target)}" as an ambiguous redirection`);
    const firstFact = command.analysis.frame.activation.facts.length;
    const { channel, content } = open(command, redirection, target);
    if (command.analysis.preset.tracksDataFlow) noteStrayPaths(command, firstFact);
    for (const descriptor of descriptorsOf(command, redirection, target)) {
      redirectTo(command, descriptor, channel, content);
      if (descriptor === 2) noteComplaints(command, channel);
    }
    command.mayNotRun ||= hasLowLimit(command, command.current.state);
  }
}

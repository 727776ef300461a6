// What a script asks the machine. Unless a described host answers, all that is known is that the same question gets
// the same answer.
import { concat, holesOf, known, show, showPlace, type Text } from "../../language/mod.ts";
import { keyOf } from "../domain/identity.ts";
import { withValue } from "../domain/state.ts";
import { abstractValue } from "../domain/store.ts";
import { textOf } from "../domain/values.ts";
import { isStable, locate } from "../host/files.ts";
import { hostFact } from "../host/host_facts.ts";
import { descriptorNamed } from "../models/programs/descriptor_names.ts";
import { isAmong, literal } from "../models/programs/words.ts";
import { CASE_ENDED } from "../solver/case.ts";
import { type HoleTraits, withAssumptions } from "../solver/holes.ts";
import { load } from "../solver/joins.ts";
import { askOnce } from "./answers.ts";
import type { Command } from "./command.ts";
import { decideEmpty } from "./comparisons.ts";
import { variableAt } from "./locations.ts";
import { callFor } from "./program_start.ts";
import { mayResumeAfterTrap } from "./signal_traps.ts";
import { describedUname, describedUserId, releaseVariables, testDescribedFile } from "./simulation/host_answers.ts";
import { findsProgram } from "./simulation/programs.ts";

const RELEASE_FILES = "/etc/os-release /usr/lib/os-release /etc/lsb-release";
const RELEASE_WORDS =
  "ID VERSION_ID VERSION_CODENAME UBUNTU_CODENAME VARIANT_ID BUILD_ID DISTRIB_ID DISTRIB_RELEASE DISTRIB_CODENAME";
const RELEASE_TEXTS = "NAME PRETTY_NAME VERSION ID_LIKE VARIANT PLATFORM_ID CPE_NAME HOME_URL DISTRIB_DESCRIPTION";
const UNAME_NAMES: Readonly<Record<string, string>> = {
  "": "kernel name",
  "-s": "kernel name",
  "-m": "machine",
  "-r": "kernel release",
};

/** A fact that is fixed for the whole run, if `isFixed`. */
function fact(command: Command, name: string, traits: HoleTraits, isFixed = command.shell.realm === "local"): Text {
  const text = command.unknown(name, isFixed ? { ...traits, id: name, constant: true } : traits);
  return textOf(withAssumptions(command.current, text));
}

/** The id of the user that runs the shell. Only the outermost shell is sure to run as the one who started the file. */
export function userId(command: Command): Text {
  if (command.analysis.host.isDescribed && command.shell.isOutermost) return describedUserId(command);
  return fact(command, "user id", { alphabet: "number" }, command.shell.isOutermost);
}

function uname(command: Command, options: string): Text | undefined {
  const described = command.analysis.host.isDescribed ? describedUname(command, options) : undefined;
  if (described !== undefined) return described;
  const part = Object.hasOwn(UNAME_NAMES, options) ? UNAME_NAMES[options] : undefined;
  return part === undefined ? undefined : fact(command, part, { alphabet: "name", not: [""] });
}

const userName = (command: Command): Text =>
  fact(command, "user name", { alphabet: "name", not: [""] }, command.shell.isOutermost);

/** The programs that print a fact of the host, each with what it prints for some options. */
const HOST_PROGRAMS = new Map<string, (command: Command, options: string) => Text | undefined>([
  ["uname", uname],
  [
    "id",
    (command, options) => (options === "-u" ? userId(command) : options === "-un" ? userName(command) : undefined),
  ],
  ["whoami", (command, options) => (options === "" ? userName(command) : undefined)],
]);

export function hostOutput(command: Command, name: string, args: readonly Text[]): Text | undefined {
  const [options = "", another] = args;
  if (another !== undefined || args[0] === "") return undefined;
  return HOST_PROGRAMS.get(name)?.(command, show(options));
}

/** Each text that the script may have given `PATH`, without a case for each. The version changes with every assignment. */
export function assignedSearchPath(command: Command): { texts: Text[]; version: number | undefined } {
  const held = load(command.analysis, command.current.state, variableAt(command, "PATH"));
  return { texts: held?.alternatives.map(textOf) ?? [], version: held?.version };
}

const hasRelativeEntry = (path: Text): boolean => /(?:^|:)(?![/*])/.test(show(path));

/** Whether the PATH has a program. */
export function hasProgram(command: Command, name: Text): boolean {
  if (command.analysis.host.isDescribed) return findsProgram(command, name, callFor(command).site);
  const path = assignedSearchPath(command);
  // A relative name or PATH entry may find another program after `cd`.
  const isRelative = /^[^/]+\//.test(show(name)) || path.texts.some(hasRelativeEntry);
  const from = isRelative ? keyOf(hostFact(command.current, "cwd")) : "";
  return askOnce(command, known(name) === undefined ? undefined : `program ${show(name)} ${path.version} ${from}`);
}

/** `test -f` and the other file tests. */
export function testFile(command: Command, operator: string, path: Text): boolean {
  const { current } = command;
  if (known(path) === "") return false;
  if (command.analysis.host.isDescribed) return testDescribedFile(command, operator, path);
  const place = locate(current, path);
  // A trap may change a file between any two commands, and each command has its own descriptors.
  const isFile = descriptorNamed(literal(path)) === undefined;
  const lasts =
    isFile && isStable(place) && holesOf(path).every(({ constant }) => constant) && !mayResumeAfterTrap(command);
  const answer = askOnce(command, lasts ? `${operator} ${showPlace(place)} ${keyOf(path)}` : undefined);
  // No file has the empty name. A directory of the host is not refined, so asking would only add a case.
  const isEmpty = answer && !holesOf(path).some(({ directory }) => directory) && decideEmpty(current, path) === "";
  // The case in which the answer is no covers the empty name too, and still knows which path was asked about.
  if (isEmpty && command.analysis.preset.observesScripts) throw CASE_ENDED;
  return answer && !isEmpty;
}

/** Whether `test -d` has said so, and nothing has run since. */
export function isKnownDirectory({ current, analysis }: Command, path: Text): boolean {
  if (!current.state.answers) return false;
  const question = `-d ${showPlace(locate(current, path))} ${keyOf(path)}`;
  return current.peek(analysis.locations.named("answers", question)) === true;
}

export const isReleaseFile = (path: Text): boolean => isAmong(known(path) ?? "", RELEASE_FILES);

/** Sources a file that names the system, which sets a known list of variables. Gives false for any other file. */
export function sourceReleaseFile(command: Command, path: Text): boolean {
  const { current, analysis } = command;
  if (!isReleaseFile(path)) return false;
  const described = releaseVariables(command, known(path) ?? "");
  for (const [name, value] of described ?? []) current.write(variableAt(command, name), value);
  if (described) return true;
  for (const name of `${RELEASE_WORDS} ${RELEASE_TEXTS}`.split(" ")) {
    const location = variableAt(command, name);
    const value = command.unknown(name, {
      id: `release:${name}`,
      alphabet: isAmong(name, RELEASE_WORDS) ? "word" : "any",
    });
    // The file need not have every key.
    const before = name === "ID" ? [] : (load(analysis, current.state, location)?.alternatives ?? []);
    const kept = before.filter((each) => each !== "" && each !== false && keyOf(each) !== keyOf(value));
    current.state = withValue(current.state, location, abstractValue(concat(value), ...kept));
  }
  return true;
}

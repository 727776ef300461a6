// Where the shell may be, and so which files a relative path may name.
import {
  concat,
  known,
  piecesOf,
  prefixOf,
  type ShellWord,
  SOME_DIRECTORY,
  type Text,
  textKey,
} from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import type { Result } from "../shell/results.ts";
import { MAX_GATE_DIRECTORIES } from "../solver/limits.ts";
import { readOptions } from "./options.ts";
import { mayHaveFlag, readSetting, settingAt, withSetting } from "./settings.ts";
import type { Step } from "./step.ts";

export function directoryNumber({ gate }: Step, directory: Text): number {
  return gate.directories.idOf(textKey(directory), () => directory);
}

export function inDirectories(step: Step, directories: readonly Text[]): State {
  const values = [...new Set(directories.map((directory) => directoryNumber(step, directory)))];
  return withSetting(step, step.state, settingAt(step, "directory"), { values, isCertain: true });
}

export function directoriesOf(step: Step): readonly Text[] {
  const all = readSetting(step, settingAt(step, "directory")).values.map((id) => step.gate.directories.at(Number(id)));
  return all.length > MAX_GATE_DIRECTORIES || all.includes(SOME_DIRECTORY) ? [SOME_DIRECTORY] : all;
}

/** The paths that this one may name, relative to where the script started. */
export function pathsFrom(step: Step, path: Text): readonly Text[] {
  const [first] = piecesOf(path);
  if (prefixOf(path).startsWith("/") || (typeof first === "object" && (first.directory || first.computed)))
    return [path];
  const paths = directoriesOf(step).map((directory) => (directory === "" ? path : concat(directory, "/", path)));
  return typeof first === "object" && !paths.includes(path) ? [...paths, path] : paths;
}

/** `cd` drops `name/..` as text, and follows the link instead under `-P` or if that leads nowhere. */
function logical(path: string): string {
  const names: string[] = [];
  for (const name of path.split("/")) {
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return (path.startsWith("/") ? "/" : "") + names.join("/");
}

/** Widens: in a loop or a recursion, a `cd` that leads on from where it has led before may lead anywhere. */
function destinationsOf(step: Step, target: ShellWord): readonly Text[] {
  const places = pathsFrom(step, target.text).flatMap((path) => {
    const whole = known(path);
    if (whole === undefined) return [path];
    return whole.split("/").includes("..") ? [logical(whole), whole] : [logical(whole)];
  });
  const { destinations, repetitions } = step.gate;
  if (repetitions === 0) return places;
  const earlier = destinations.get(target) ?? new Set();
  const wasBefore = (place: Text): boolean => earlier.has(directoryNumber(step, place));
  if (directoriesOf(step).some(wasBefore) && !places.every(wasBefore)) return [SOME_DIRECTORY];
  for (const place of places) earlier.add(directoryNumber(step, place));
  destinations.set(target, earlier);
  return places;
}

/** `cd`, `pushd` and `popd`. */
export function changeDirectory(step: Step, args: readonly ShellWord[], name: string): Result {
  const { given, operands } = readOptions(args);
  const [target] = operands;
  const start = prefixOf(target?.text ?? "");
  const isFromStack = name === "popd" || (name === "pushd" && (given.size > 0 || start.startsWith("+")));
  const isSearched = mayHaveFlag(step, "CDPATH is set") && !/^\.{0,2}\//.test(start);
  const isUnknown = !target || target.text === "-" || isFromStack || isSearched;
  const ok = inDirectories(step, isUnknown ? [SOME_DIRECTORY] : destinationsOf(step, target));
  // `cd` reports a failure after moving if it cannot set `PWD`.
  const mayHaveMoved = name !== "cd" || given.has("e") || mayHaveFlag(step, "PWD is set");
  return { ok, failed: mayHaveMoved ? step.join(step.state, ok) : step.state };
}

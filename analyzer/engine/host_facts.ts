// The machine as an analysis knows it: described in a simulation, and otherwise unknown.
import {
  type Abstract,
  concat,
  DIRECTORY_FACTS,
  directoryFact,
  type FactName,
  holesOf,
  isProgramPath,
  isSameProgram,
  known,
  loneHole,
  mayBe,
  NUMBER_FACTS,
  type PathStyle,
  type Place,
  placeOf,
  placeText,
  show,
  type SourceFile,
  splitText,
  type Text,
} from "../../language/mod.ts";
import { CWD } from "./cells.ts";
import { directoryHole, unknownsIn, unknownText, withKnowledge } from "./holes.ts";
import { equals } from "./narrowing.ts";
import type { Trial } from "./trial.ts";
import { textOf } from "./values.ts";
import type { Walk } from "./walk.ts";

export type PlatformFact = "os" | "arch";

/** The values that ops treat differently. */
const USUAL = { os: ["linux", "darwin", "windows"], arch: ["amd64", "arm64"] } as const;

/** What an op is told where the system is none of the usual ones. */
export const UNUSUAL = { os: "another-os", arch: "another-arch" } as const;

export function platformText(trial: Trial, name: PlatformFact): Text {
  const described = trial.walk.host?.[name];
  return (
    described ??
    textOf(
      withKnowledge(trial, unknownText(trial, "host", name, { id: name, alphabet: "name", constant: true, not: [""] })),
    )
  );
}

export function isPlatform(trial: Trial, name: PlatformFact, wanted: string): boolean {
  return equals(trial, platformText(trial, name), wanted);
}

export function platformName(trial: Trial, name: PlatformFact): string {
  return (
    known(platformText(trial, name)) ?? USUAL[name].find((usual) => isPlatform(trial, name, usual)) ?? UNUSUAL[name]
  );
}

/** Whether the system is known to be Windows, without asking. */
export function isKnownWindows(trial: Trial): boolean {
  const { host, slots } = trial.walk;
  const os = host?.os ?? trial.peek(slots.knowledge("os"));
  return os === "windows";
}

/** Only a simulation compares paths as text closely enough to try both styles for every path op. */
export function pathStyle(trial: Trial): PathStyle {
  const { host } = trial.walk;
  return (host && host.os === undefined ? isPlatform(trial, "os", "windows") : isKnownWindows(trial))
    ? "windows"
    : "posix";
}

/** A path that is read differently on Windows is tried both ways. */
export function styleFor(trial: Trial, path: Text): PathStyle {
  const described = trial.walk.host?.os;
  if (described !== undefined) return described === "windows" ? "windows" : "posix";
  const differs = /\\|^[A-Za-z]:/.test(show(path));
  return differs && isPlatform(trial, "os", "windows") ? "windows" : "posix";
}

export function workingDirectory(trial: Trial): Place {
  const moved = trial.atStart ? undefined : trial.read(CWD);
  return moved === undefined ? trial.walk.start : placeOf(textOf(moved), trial.walk.start.style);
}

/** A path relative to one of the program's files. */
export function besideFile({ program, scriptDirectory, start }: Walk, file: SourceFile, path: string): Place {
  const folders = ({ path: whole }: SourceFile): string[] => whole.split(/[\\/]/).slice(0, -1);
  const [from, to] = [folders(program.root), folders(file)];
  const differs = from.findIndex((name, index) => name !== to[index]);
  const shared = differs < 0 ? from.length : differs;
  const way = [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/");
  return placeOf(path, start.style, placeOf(concat(scriptDirectory, "/", way), start.style));
}

/** A path in a host's description, where a leading `~` is the home directory. */
export function describedPlace(
  { host, start, program }: Pick<Walk, "host" | "start" | "program">,
  path: string,
): Place {
  if (!/^~([\\/]|$)/.test(path)) return placeOf(path, start.style, start);
  const told = host?.os && directoryFact("home_dir", host.os, (name) => host.env.get(name) ?? "");
  const home = told || directoryHole("home_dir", { file: program.root, start: 0, end: 0 });
  return placeOf(concat(home, path.slice(1)), start.style, start);
}

const isHome = (variable: string): boolean => variable === "HOME" || variable === "USERPROFILE";

/** A variable of the described or unknown host; `undefined` if it is known to be unset. */
export function hostVariable(trial: Trial, name: Text): Text | undefined {
  const { host } = trial.walk;
  const whole = known(name);
  if (whole === undefined) return unknownText(trial, "env", show(name));
  const listed =
    host?.os === "windows" ? [...host.env.keys()].find((key) => key.toUpperCase() === whole.toUpperCase()) : whole;
  if (host && listed !== undefined && host.env.has(listed)) {
    const value = host.env.get(listed);
    if (value !== undefined) return value;
  } else if (host?.envOnly) return undefined;
  if (isHome(whole)) return concat(directoryHole("home_dir", trial.site.span));
  return textOf(withKnowledge(trial, unknownText(trial, "env", whole, { id: `env:${whole}`, constant: true })));
}

/** As `hostVariable`, for an op that consults a variable as a fact about the machine. */
export function wellKnownVariable(trial: Trial, name: string): Text {
  trial.walk.asked.variables.add(name);
  const value = hostVariable(trial, name) ?? "";
  const hole = loneHole(value);
  return hole && !hole.directory && !trial.walk.host
    ? concat({ ...hole, origins: [{ source: "host", name, span: trial.site.span }] })
    : value;
}

function describedDirectory(trial: Trial, name: FactName): Text | undefined {
  const os = trial.walk.host?.os;
  if (!isUserDirectory(name)) return undefined;
  const ask = (variable: string): string => {
    trial.walk.asked.variables.add(variable);
    return "";
  };
  if (!trial.walk.host) for (const usual of USUAL.os) directoryFact(name, usual, ask);
  if (os === undefined) return undefined;
  // Without its variable, the home directory is the account's.
  const fallback = (variable: string): Text =>
    isHome(variable) ? concat(directoryHole("home_dir", trial.site.span)) : "";
  const directory = directoryFact(name, os, (variable) => hostVariable(trial, variable) || fallback(variable));
  return directory !== "" && holesOf(directory).every((hole) => hole.directory) ? directory : undefined;
}

function isUserDirectory(name: FactName): name is "home_dir" | "temp_dir" | "config_dir" | "cache_dir" | "data_dir" {
  return ["home_dir", "temp_dir", "config_dir", "cache_dir", "data_dir"].includes(name);
}

export function hostFact(trial: Trial, name: FactName): Text {
  const { scriptDirectory, program } = trial.walk;
  if (name === "cwd") return placeText(workingDirectory(trial));
  if (name === "script_dir" || name === "bundle_dir") return scriptDirectory;
  // A file that is audited under one name may be run under another.
  if (name === "script_path" && !trial.walk.host)
    return concat(
      scriptDirectory,
      "/",
      unknownText(trial, "host", name, { id: name, alphabet: "name", constant: true, not: [""] }),
    );
  if (name === "script_path") return concat(scriptDirectory, "/", program.root.path.split(/[\\/]/).at(-1) ?? "");
  if (DIRECTORY_FACTS.some((each) => each === name))
    return describedDirectory(trial, name) ?? concat(directoryHole(name, trial.site.span));
  const alphabet = NUMBER_FACTS.some((each) => each === name) ? "number" : name === "exe_path" ? "any" : "name";
  return textOf(
    withKnowledge(trial, unknownText(trial, "host", name, { id: name, alphabet, constant: true, not: [""] })),
  );
}

/** Asks something that a simulation remembers. Elsewhere a program may change it, so it holds for one statement. */
export function hostAnswer(trial: Trial, question: string, about: Parameters<Trial["either"]>[0]): boolean {
  const slot = trial.walk.slots.knowledge(question);
  const earlier: Abstract | undefined = trial.walk.host ? trial.read(slot) : trial.answers?.get(slot);
  if (earlier !== undefined) return earlier === true;
  const answer = trial.either(about);
  if (trial.walk.host) trial.learn(slot, answer);
  else (trial.answers ??= new Map()).set(slot, answer);
  return answer;
}

/** Whether the host has a program of this name on its PATH; `undefined` if that cannot be said. */
export function describedProgram(trial: Trial, program: Text): boolean | undefined {
  const { host } = trial.walk;
  if (!host) return undefined;
  const name = known(program);
  const { bins, oracles } = host;
  if (name === undefined) {
    const last = splitText(program, "/").at(-1) ?? "";
    if (known(last) !== undefined && loneHole(splitText(program, "/")[0] ?? "")?.id === FOUND_IN) return true;
    return bins || [...oracles.hasBin].some(([other, present]) => !present && mayBe(program, other)) ? undefined : true;
  }
  const isIt = (other: string): boolean => isSameProgram(other, name, host.os === "windows");
  const oracle = [...oracles.hasBin].find(([other]) => isIt(other))?.[1];
  if (oracle !== undefined || name === "") return oracle ?? false;
  return !bins || bins.some(isIt) || (isProgramPath(name) ? undefined : false);
}

const FOUND_IN = "directory on the PATH";

export function findProgram(trial: Trial, name: Text, pathChanged: boolean): Text | undefined {
  if (typeof name === "string") trial.walk.asked.programs.add(name);
  const about = [{ kind: "program", name: show(name) } as const, ...unknownsIn(trial, name)];
  const described = pathChanged ? undefined : describedProgram(trial, name);
  const isOneQuestion = known(name) !== undefined && !pathChanged;
  const present =
    described ?? (isOneQuestion ? hostAnswer(trial, `program:${show(name)}`, about) : trial.either(about));
  return present ? concat(unknownText(trial, "host", "which", { id: FOUND_IN, not: [""] }), "/", name) : undefined;
}

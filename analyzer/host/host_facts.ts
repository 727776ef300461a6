// The machine as an analysis knows it: described in a simulation, and otherwise unknown.
import {
  type Abstract,
  concat,
  DIRECTORY_FACTS,
  directoryFact,
  type FactName,
  fileScope,
  holesOf,
  known,
  loneHole,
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
import { CWD } from "../domain/locations.ts";
import { textOf } from "../domain/values.ts";
import type { Analysis } from "../solver/analysis.ts";
import type { Case } from "../solver/case.ts";
import { directoryHole, unknownsIn, unknownText, withAssumptions } from "../solver/holes.ts";
import { equals } from "../solver/refinement.ts";

export type PlatformFact = "os" | "arch";

/** The values that ops treat differently. */
const USUAL = { os: ["linux", "darwin", "windows"], arch: ["amd64", "arm64"] } as const;

/** What an op is told where the system is none of the usual ones. */
export const UNUSUAL = { os: "another-os", arch: "another-arch" } as const;

export function platformText(current: Case, name: PlatformFact): Text {
  const described = current.analysis.host[name];
  return (
    described ??
    textOf(
      withAssumptions(
        current,
        unknownText(current, "host", name, { id: name, alphabet: "name", constant: true, not: [""] }),
      ),
    )
  );
}

export function isPlatform(current: Case, name: PlatformFact, wanted: string): boolean {
  return equals(current, platformText(current, name), wanted);
}

export function platformName(current: Case, name: PlatformFact): string {
  return (
    known(platformText(current, name)) ?? USUAL[name].find((usual) => isPlatform(current, name, usual)) ?? UNUSUAL[name]
  );
}

/** Whether the system is known to be Windows, without asking. */
export function isKnownWindows(current: Case): boolean {
  const { host, locations } = current.analysis;
  const os = host.os ?? current.peek(locations.assumption("os"));
  return os === "windows";
}

/** Only a simulation compares paths as text closely enough to try both styles for every path op. */
export function pathStyle(current: Case): PathStyle {
  const { host } = current.analysis;
  return (host.isDescribed && host.os === undefined ? isPlatform(current, "os", "windows") : isKnownWindows(current))
    ? "windows"
    : "posix";
}

/** A path that is read differently on Windows is tried both ways. */
export function styleFor(current: Case, path: Text): PathStyle {
  const described = current.analysis.host.os;
  if (described !== undefined) return described === "windows" ? "windows" : "posix";
  const differs = /\\|^[A-Za-z]:/.test(show(path));
  return differs && isPlatform(current, "os", "windows") ? "windows" : "posix";
}

export function workingDirectory(current: Case): Place {
  const project = current.atStart && fileScope(current.analysis.program, current.atStart).project;
  if (project) return besideFile(current.analysis, project.file, project.path);
  const moved = current.atStart ? undefined : current.read(CWD);
  return moved === undefined ? current.analysis.start : placeOf(textOf(moved), current.analysis.start.style);
}

/** A path relative to one of the program's files. */
export function besideFile({ program, scriptDirectory, start }: Analysis, file: SourceFile, path: string): Place {
  const folders = ({ path: whole }: SourceFile): string[] => whole.split(/[\\/]/).slice(0, -1);
  const [from, to] = [folders(program.root), folders(file)];
  const differs = from.findIndex((name, index) => name !== to[index]);
  const shared = differs < 0 ? from.length : differs;
  const route = [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/");
  return placeOf(path, start.style, placeOf(concat(scriptDirectory, "/", route), start.style));
}

/** A path in a host's description, where a leading `~` is the home directory. */
export function describedPlace(
  { host, start, program }: Pick<Analysis, "host" | "start" | "program">,
  path: string,
): Place {
  if (!/^~([\\/]|$)/.test(path)) return placeOf(path, start.style, start);
  const told = host.os && directoryFact("home_dir", host.os, (name) => host.variable(name) || "");
  const home = told || directoryHole("home_dir", { file: program.root, start: 0, end: 0 });
  return placeOf(concat(home, path.slice(1)), start.style, start);
}

const isHome = (variable: string): boolean => variable === "HOME" || variable === "USERPROFILE";

/** A variable of the described or unknown host; `undefined` if it is known to be unset. */
export function hostVariable(current: Case, name: Text): Text | undefined {
  const whole = known(name);
  if (whole === undefined) return unknownText(current, "env", show(name));
  if (whole === "PWD") return hostFact(current, "cwd");
  const value = current.analysis.host.variable(whole);
  if (value !== undefined) return value === false ? undefined : value;
  if (isHome(whole)) return concat(directoryHole("home_dir", current.site.span));
  return textOf(withAssumptions(current, unknownText(current, "env", whole, { id: `env:${whole}`, constant: true })));
}

/** As `hostVariable`, for an op that consults a variable as a fact about the machine. */
export function wellKnownVariable(current: Case, name: string): Text {
  current.analysis.asked.variables.add(name);
  const value = hostVariable(current, name) ?? "";
  const hole = loneHole(value);
  return hole && !hole.directory && !current.analysis.host.isDescribed
    ? concat({ ...hole, origins: [{ source: "host", name, span: current.site.span }] })
    : value;
}

function describedDirectory(current: Case, name: FactName): Text | undefined {
  const os = current.analysis.host.os;
  if (!isUserDirectory(name)) return undefined;
  const ask = (variable: string): string => {
    current.analysis.asked.variables.add(variable);
    return "";
  };
  if (!current.analysis.host.isDescribed) for (const usual of USUAL.os) directoryFact(name, usual, ask);
  if (os === undefined) return undefined;
  // Without its variable, the home directory is the account's.
  const fallback = (variable: string): Text =>
    isHome(variable) ? concat(directoryHole("home_dir", current.site.span)) : "";
  const directory = directoryFact(name, os, (variable) => hostVariable(current, variable) || fallback(variable));
  return directory !== "" && holesOf(directory).every((hole) => hole.directory) ? directory : undefined;
}

function isUserDirectory(name: FactName): name is "home_dir" | "temp_dir" | "config_dir" | "cache_dir" | "data_dir" {
  return ["home_dir", "temp_dir", "config_dir", "cache_dir", "data_dir"].includes(name);
}

export function hostFact(current: Case, name: FactName): Text {
  const { scriptDirectory, program } = current.analysis;
  if (name === "cwd") return placeText(workingDirectory(current));
  if (name === "script_dir" || name === "bundle_dir") return scriptDirectory;
  // A file that is audited under one name may be run under another.
  if (name === "script_path" && !current.analysis.host.isDescribed)
    return concat(
      scriptDirectory,
      "/",
      unknownText(current, "host", name, { id: name, alphabet: "name", constant: true, not: [""] }),
    );
  if (name === "script_path") return concat(scriptDirectory, "/", program.root.path.split(/[\\/]/).at(-1) ?? "");
  if (DIRECTORY_FACTS.some((each) => each === name))
    return describedDirectory(current, name) ?? concat(directoryHole(name, current.site.span));
  const alphabet = NUMBER_FACTS.some((each) => each === name) ? "number" : name === "exe_path" ? "any" : "name";
  return textOf(
    withAssumptions(current, unknownText(current, "host", name, { id: name, alphabet, constant: true, not: [""] })),
  );
}

/**
 * Asks the host a question. A simulation remembers the answer. In other analyses a program may change it, so it holds
 * for one statement.
 */
export function hostAnswer(current: Case, question: string, about: Parameters<Case["either"]>[0]): boolean {
  const location = current.analysis.locations.assumption(question);
  const earlier: Abstract | undefined = current.analysis.host.isDescribed
    ? current.read(location)
    : current.answers?.get(location);
  if (earlier !== undefined) return earlier === true;
  const answer = current.either(about);
  if (current.analysis.host.isDescribed) current.assume(location, answer);
  else (current.answers ??= new Map()).set(location, answer);
  return answer;
}

/** Whether the host has a program of this name on its PATH; `undefined` if that cannot be said. */
export function describedProgram(current: Case, program: Text): boolean | undefined {
  const { host } = current.analysis;
  if (host.isDescribed && known(program) === undefined) {
    const parts = splitText(program, "/");
    if (known(parts.at(-1) ?? "") !== undefined && loneHole(parts[0] ?? "")?.id === FOUND_IN) return true;
  }
  return host.hasProgram(program);
}

const FOUND_IN = "directory on the PATH";

export function findProgram(current: Case, name: Text, pathChanged: boolean): Text | undefined {
  if (typeof name === "string") current.analysis.asked.programs.add(name);
  const about = [{ kind: "program", name: show(name) } as const, ...unknownsIn(current, name)];
  const described = pathChanged ? undefined : describedProgram(current, name);
  const isOneQuestion = known(name) !== undefined && !pathChanged;
  const present =
    described ?? (isOneQuestion ? hostAnswer(current, `program:${show(name)}`, about) : current.either(about));
  if (!present) return undefined;
  // A name that is a path is made absolute, and not put behind a directory.
  const file = splitText(name, "/").at(-1) ?? name;
  return concat(unknownText(current, "host", "which", { id: FOUND_IN, not: [""] }), "/", file);
}

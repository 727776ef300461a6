// What lies between the host's variables and the file's own: env files, and the folders that `path` entries put first.
import {
  concat,
  fileScope,
  type Folder,
  inheritsVariable,
  isBaselineVariable,
  joinTexts,
  memoisedWeakly,
  type Origin,
  originsOf,
  type PathRequirement,
  placeOf,
  placeText,
  type Program,
  type Text,
} from "../../language/mod.ts";
import { fixedLocation } from "../domain/locations.ts";
import { textOf } from "../domain/values.ts";
import type { Analysis } from "../solver/analysis.ts";
import type { Case } from "../solver/case.ts";
import { withAssumptions } from "../solver/holes.ts";
import { besideFile, hostVariable } from "./host_facts.ts";

/** What the env files of the top level, and those of the running commands, may hold. */
export const TOP_LEVEL_ENV = fixedLocation("environment", "top-level env files");
export const COMMAND_ENV = fixedLocation("environment", "env files of commands");
/** What stands before the host's PATH. */
export const SEARCH_FOLDERS = fixedLocation("environment", "folders on the PATH");
/** The `projectId` of the sub-project whose command is running. */
export const PROJECT = fixedLocation("environment", "sub-project");

export function projectId({ fileNumbers }: Analysis, { file, path }: Folder): string {
  return `${fileNumbers.get(file)}:${path}`;
}

/** Most files have neither, and their summaries need not depend on these locations. */
export const surroundingsUsed = memoisedWeakly(({ scopes, allCommands, manifest }: Program) => ({
  envFiles: [...scopes.values(), ...allCommands].some(({ envFiles }) => envFiles?.length),
  paths: [manifest, ...allCommands.map((command) => command.manifest)].some((each) => each?.path.length),
}));

/** All that the env files in force may hold, if there are any. */
export function envFileText(current: Case): Text | undefined {
  const { program } = current.analysis;
  if (!surroundingsUsed(program).envFiles) return undefined;
  if (current.atStart) return fileScope(program, current.atStart).envFiles.length > 0 ? "" : undefined;
  const texts = [TOP_LEVEL_ENV, COMMAND_ENV]
    .map((location) => current.read(location))
    .filter((text) => text !== undefined)
    .map(textOf);
  return texts.length > 0 ? joinTexts(texts, "\n") : undefined;
}

const separatorOf = ({ host }: Analysis): string => (host.os === "windows" ? ";" : ":");

export function foldersOf(analysis: Analysis, entries: readonly PathRequirement[]): Text | undefined {
  const folders = entries.map(({ span, path }) => {
    const base = fileScope(analysis.program, span.file).project ?? { file: span.file, path: "." };
    return placeText(placeOf(path, analysis.start.style, besideFile(analysis, base.file, base.path)));
  });
  return folders.length > 0 ? joinTexts(folders, separatorOf(analysis)) : undefined;
}

/** The folders that `path` entries have put first on the PATH, spelt as a PATH. */
export function searchFolders(current: Case): Text | undefined {
  const { analysis, atStart } = current;
  if (!surroundingsUsed(analysis.program).paths) return undefined;
  if (atStart) return foldersOf(analysis, fileScope(analysis.program, atStart).paths);
  const folders = current.read(SEARCH_FOLDERS);
  return folders === undefined ? undefined : textOf(folders);
}

/** Whether the policy lets the host's variable of this name through. */
export function isInherited({ layers, analysis }: Case, name: string): boolean {
  return inheritsVariable({ layers, windows: analysis.host.os === "windows" }, name);
}

/** Whether an env file may be what gives this variable its value. */
export function mayComeFromEnvFile(current: Case, name: string): boolean {
  if (envFileText(current) === undefined || name === "PWD") return false;
  const { host } = current.analysis;
  const isEverywhere = /^(?:PATH|HOME|USERPROFILE)$/.test(name) && isBaselineVariable(name, host.os === "windows");
  const isOnHost = isEverywhere ? host.variable(name) !== false : host.setsVariable(name);
  return !(isOnHost && isInherited(current, name));
}

/** The project's own env file is settings, like the host's variables. What else has gone into one stays visible. */
function foreignOrigins(content: Text): Origin[] {
  return originsOf(content).filter(({ source, name }) => source !== "file" || !name.startsWith("./"));
}

function fromEnvFile(current: Case, name: string): Text {
  const { analysis, site } = current;
  const origins = [{ source: "env", name, span: site.span } as const, ...foreignOrigins(envFileText(current) ?? "")];
  // It stays the same only where every line of the run has the same files.
  const constant = analysis.program.files.length === 1 && (current.atStart ?? current.read(COMMAND_ENV) === undefined);
  const id = constant ? `env file:${name}:${isInherited(current, name)}` : current.holeId();
  return textOf(withAssumptions(current, concat({ id, origins, alphabet: "any", constant: Boolean(constant) })));
}

/** The value, if a `path` entry or an env file has a part in it. One from an env file may also be unset. */
export function surroundingVariable(current: Case, name: string): Text | undefined {
  const folders = name === "PATH" ? searchFolders(current) : undefined;
  const fromFile = mayComeFromEnvFile(current, name) ? fromEnvFile(current, name) : undefined;
  if (folders === undefined) return fromFile;
  return concat(folders, separatorOf(current.analysis), fromFile ?? hostVariable(current, name) ?? "");
}

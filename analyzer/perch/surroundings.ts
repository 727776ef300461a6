// What a file's top level and a command's modifiers put around a body: env files, folders on the PATH, a sub-project.
import {
  type Command,
  concat,
  contains,
  directoryKey,
  type EnvFile,
  fileScope,
  isSamePlace,
  joinTexts,
  placeOf,
  placeText,
  type Restriction,
  type SourceFile,
  type Text,
} from "../../language/mod.ts";
import { DIRECTORY, FOREIGN, MISSING } from "../domain/file_tree.ts";
import { CWD, fixedLocation, type Location } from "../domain/locations.ts";
import { textOf } from "../domain/values.ts";
import type { Callee } from "../facts.ts";
import { expect, locate, nodeAt } from "../host/files.ts";
import { besideFile, workingDirectory } from "../host/host_facts.ts";
import {
  COMMAND_ENV,
  foldersOf,
  PROJECT,
  projectId,
  SEARCH_FOLDERS,
  surroundingsUsed,
  TOP_LEVEL_ENV,
} from "../host/surroundings.ts";
import { readEnvFile } from "../models/env_files.ts";
import type { Analysis } from "../solver/analysis.ts";
import type { Case } from "../solver/case.ts";
import { enterDirectory } from "./scopes.ts";
import { atTopLevel } from "./top_level.ts";
import { topLevelName, wordText, wordValue } from "./words.ts";

/** The `directoryKey` of the last `dir` modifier, and where it led. */
const [DIR_KEY, DIR_PLACE] = [fixedLocation("environment", "dir"), fixedLocation("environment", "place of dir")];

function readAtTopLevel(current: Case, envFile: EnvFile): Text | undefined {
  const { analysis } = current;
  const { file } = envFile.span;
  const base = fileScope(analysis.program, file).project ?? { file, path: "." };
  const written = atTopLevel(current, file, () => textOf(wordValue(current, envFile.path, topLevelName)));
  const path = placeText(placeOf(written, analysis.start.style, besideFile(analysis, base.file, base.path)));
  const { layers } = current;
  const manifest = analysis.program.manifest?.holds.has(file) ? analysis.perch.topLevelManifest : undefined;
  current.layers = [...(manifest ? [manifest] : []), ...current.context.rules.others];
  const text = readEnvFile(current, envFile, path);
  current.layers = layers;
  return text;
}

/** Reads the top-level env files of a file, and gives what they may hold. */
export function readTopLevelEnvFiles(current: Case, file: SourceFile): Text | undefined {
  const { envFiles } = fileScope(current.analysis.program, file);
  const { locations, fileNumbers } = current.analysis;
  const texts = envFiles.flatMap((envFile) => {
    const read = locations.named("history", `read ${fileNumbers.get(envFile.span.file)}:${envFile.span.start}`);
    const earlier = current.read(read);
    const text = earlier ?? readAtTopLevel(current, envFile) ?? false;
    if (earlier === undefined) current.write(read, text);
    return text === false ? [] : [textOf(text)];
  });
  return texts.length > 0 ? joinTexts(texts, "\n") : undefined;
}

/** The locations that `enterFile` may change. Most programs have none. */
export function locationsAround(callee: Callee, { program }: Analysis): Location[] {
  if (callee.kind === "template") return [];
  const { envFiles, paths } = surroundingsUsed(program);
  const moves = fileScope(program, callee.span.file).project !== undefined;
  return [...(envFiles ? [TOP_LEVEL_ENV] : []), ...(paths ? [SEARCH_FOLDERS] : []), ...(moves ? [PROJECT] : [])];
}

/** Takes a directory to be on the host, unless the host is described otherwise or the run has changed it. */
function presume(current: Case, directory: Text): void {
  if (!current.analysis.preset.trustsFiles) return;
  const place = locate(current, directory);
  if (nodeAt(current, place).kinds === (MISSING | FOREIGN)) current.assumeFile(place, DIRECTORY);
}

/** Moves to the directory of the command's sub-project, unless already there. Returns whether it has moved. */
function enterProject(current: Case, { span, test }: Command): boolean {
  const { analysis } = current;
  const { project } = fileScope(analysis.program, span.file);
  if (!project || current.read(PROJECT) === projectId(analysis, project)) return false;
  current.write(PROJECT, projectId(analysis, project));
  if (test) return false;
  const directory = placeText(besideFile(analysis, project.file, project.path));
  // The file that defines the command has been read from there.
  const isHome = contains(besideFile(analysis, project.file, project.path), besideFile(analysis, span.file, "."));
  if (isHome === "yes") presume(current, directory);
  expect(current, directory, "directory", "file_not_found");
  current.write(CWD, directory);
  return true;
}

/** The variables and programs of a command's own block count from its start, also for the defaults of its arguments. */
function layersOnEntry({ context }: Case, { manifest: own }: Command): readonly Restriction[] | undefined {
  if (!own) return undefined;
  const env = [...(context.rules.manifest?.env ?? []), ...own.env.map(({ name }) => name)];
  return [{ source: "manifest", env }, ...context.layers.filter(({ source }) => source !== "manifest")];
}

/** What happens before a command's arguments are bound. Adds to `changed` what must be put back when it returns. */
export function enterFile(current: Case, callee: Callee, changed?: Location[]): void {
  if (callee.kind === "template") return;
  const { analysis, context } = current;
  const { file } = callee.span;
  const { envFiles, paths } = surroundingsUsed(analysis.program);
  current.layers = layersOnEntry(current, callee) ?? current.layers;
  if (enterProject(current, callee)) changed?.push(CWD);
  if (paths) {
    const own = [callee.manifest, ...(context.rules.ownBlocks ?? []).toReversed()].flatMap((each) => each?.path ?? []);
    current.write(
      SEARCH_FOLDERS,
      foldersOf(analysis, [...new Set([...own, ...fileScope(analysis.program, file).paths])]),
    );
  }
  if (envFiles) current.write(TOP_LEVEL_ENV, readTopLevelEnvFiles(current, file));
}

export function readOwnEnvFiles(current: Case, { envFiles = [] }: Command): void {
  for (const envFile of envFiles) {
    const text = readEnvFile(current, envFile, wordText(current, envFile.path));
    if (text === undefined) continue;
    const earlier = current.read(COMMAND_ENV);
    const isKept = earlier !== undefined && current.analysis.preset.tracksDataFlow;
    current.write(COMMAND_ENV, isKept ? concat(textOf(earlier), "\n", text) : text || (earlier ?? ""));
  }
}

export const DIR_LOCATIONS: readonly Location[] = [CWD, DIR_KEY, DIR_PLACE];

/** The `dir` modifier. A caller's `dir` of the same path has led there already. */
export function enterOwnDirectory(current: Case, command: Command): void {
  if (!command.dir) return;
  const key = directoryKey(command);
  if (key !== undefined && current.read(DIR_KEY) === key) {
    const entered = placeOf(textOf(current.read(DIR_PLACE) ?? ""), current.analysis.start.style);
    const isThere = isSamePlace(entered, workingDirectory(current));
    if (isThere === "yes" || (isThere === "maybe" && current.either())) return;
  }
  enterDirectory(current, command.dir);
  current.write(DIR_KEY, key);
  current.write(DIR_PLACE, key && placeText(workingDirectory(current)));
}

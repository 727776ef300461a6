// What a file's top level and a command's modifiers put around a body: env files, folders on the PATH, a sub-project.
import {
  type Command,
  type EnvFile,
  fileScope,
  inheritsVariable,
  type SourceFile,
  type Template,
} from "../../language/mod.ts";
import { located } from "../errors.ts";
import { directoryInProject, folderPath, searchFolders, startDirectoryOf } from "../folders.ts";
import { policyOf } from "../gate/mod.ts";
import { Interruption } from "../interruption.ts";
import { outermostScope } from "../outermost_scope.ts";
import { realDirectory } from "../real_path.ts";
import {
  keepDirectory,
  NO_GLOBALS,
  NO_SURROUNDINGS,
  type Run,
  type Scope,
  type State,
  type Surroundings,
  type Undo,
} from "../scope.ts";
import { startVariable } from "../variables.ts";
import { readEnvFile } from "./env_files.ts";
import { fillManifest } from "./fill_manifest.ts";

const NEVER_ABORTED = new Interruption();

/** The scope outside any command of this file, before its env files are read. */
function bareScope(run: Run, file: SourceFile, cwd: string): Scope {
  const { paths, project } = fileScope(run.program, file);
  const around = { ...NO_SURROUNDINGS, project, paths: searchFolders(run, paths) };
  const state: State = { bindings: new Map(), globals: NO_GLOBALS, variables: new Map(), cwd, around };
  return { ...outermostScope(run, state, NEVER_ABORTED), held: run.program.manifest?.holds.has(file) ?? false };
}

/** Its path and the manifest's entries are filled as if there were no env files, since they decide which are read. */
function readAtTopLevel(run: Run, envFile: EnvFile): ReadonlyMap<string, string> {
  const { file } = envFile.span;
  const { project, globals } = fileScope(run.program, file);
  const before: Run = { ...run, globals: new Map(), envFiles: undefined };
  const scope = bareScope(before, file, project ? folderPath(run, project) : directoryInProject(run, file));
  scope.state.globals = globals;
  const manifest = fillManifest({ ...scope, roots: { main: directoryInProject(run, run.program.root) } });
  return readEnvFile(envFile, { ...scope, manifest });
}

/** Each file is read once in a run. */
function topLevelVariables(run: Run, envFiles: readonly EnvFile[]): ReadonlyMap<string, string> {
  const read = run.envFiles;
  if (!read || envFiles.length === 0) return NO_SURROUNDINGS.fromTopLevel;
  for (const envFile of envFiles) if (!read.has(envFile)) read.set(envFile, readAtTopLevel(run, envFile));
  return new Map(envFiles.flatMap((envFile) => [...(read.get(envFile) ?? [])]));
}

/** The host's variable wins where the policy lets it through. */
function withChanges(scope: Scope, changes: Partial<Surroundings>): Surroundings {
  const around = { ...scope.state.around, ...changes };
  const policy = policyOf(scope);
  const isHosts = (name: string): boolean =>
    startVariable(scope.run, name) !== undefined && inheritsVariable(policy, name);
  const offered = new Map([...around.fromTopLevel, ...around.fromCommands]);
  return { ...around, variables: new Map([...offered].filter(([name]) => !isHosts(name))) };
}

export function changeSurroundings(scope: Scope, changes: Partial<Surroundings>, undo: Undo): void {
  const { state } = scope;
  const { around } = state;
  undo.push(() => (state.around = around));
  state.around = withChanges(scope, changes);
}

/** The scope in which the top-level values of this file are worked out: that of the start of the run. */
export function topLevelScope(run: Run, file: SourceFile): Scope {
  const scope = bareScope(run, file, startDirectoryOf(run, file));
  const fromTopLevel = topLevelVariables(run, fileScope(run.program, file).envFiles);
  if (fromTopLevel.size > 0) scope.state.around = withChanges(scope, { fromTopLevel });
  return scope;
}

/** Programs get the top-level bindings of the file whose lines start them. */
export function useGlobalsOf({ span }: Command | Template, { run, state }: Scope, undo: Undo): void {
  const { globals } = fileScope(run.program, span.file);
  const earlier = state.globals;
  if (globals === earlier) return;
  undo.push(() => (state.globals = earlier));
  state.globals = globals;
}

/** Gives the scope a file's env files, and the folders that it and the enclosing commands put on the PATH. */
export function enterFile(file: SourceFile, scope: Scope, undo: Undo): void {
  const { run, state } = scope;
  const { envFiles, paths } = fileScope(run.program, file);
  const entries = [...scope.ownBlocks.toReversed().flatMap(({ path }) => path), ...paths];
  if (state.around === NO_SURROUNDINGS && envFiles.length + entries.length === 0) return;
  const folders = [...new Set(searchFolders(run, entries))];
  changeSurroundings(scope, { fromTopLevel: topLevelVariables(run, envFiles), paths: folders }, undo);
}

/** A call from outside a sub-project starts in its directory. A test stays in its own, and so does all that it calls there. */
export function enterProject(command: Command, scope: Scope, undo: Undo): void {
  const { run, state } = scope;
  const { project } = fileScope(run.program, command.span.file);
  if (!project || project === state.around.project) return;
  changeSurroundings(scope, { project }, undo);
  if (command.test) return;
  keepDirectory(scope, undo);
  try {
    state.cwd = realDirectory(directoryInProject(run, project.file), project.path);
  } catch (error) {
    throw located(error, command.span, "import");
  }
}

/** A command's own `env_file` modifiers, which win over those of its callers and of the top level. */
export function readOwnEnvFiles({ envFiles = [] }: Command, scope: Scope, undo: Undo): void {
  for (const envFile of envFiles) {
    const fromCommands = new Map([...scope.state.around.fromCommands, ...readEnvFile(envFile, scope)]);
    changeSurroundings(scope, { fromCommands }, undo);
  }
}

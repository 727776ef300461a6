// An env file is taken to hold anything: any variable that the host does not set, and those that load code too.
import {
  concat,
  concatAll,
  type EnvFile,
  isLoaderVariable,
  known,
  namesInEnvFile,
  parseEnvFile,
  passesEnv,
  piecesOf,
  reads,
  readsEnv,
  show,
  type Span,
  type Text,
} from "../../language/mod.ts";
import { MISSING } from "../domain/file_tree.ts";
import { content, exists, expect, locate, madeKind, nodeAt } from "../host/files.ts";
import { envFileText, mayComeFromEnvFile } from "../host/surroundings.ts";
import type { Case } from "../solver/case.ts";
import { gate, objectionsTo } from "./gate.ts";
import { pathInProject } from "./program_context.ts";

/** The id of the unknown name in a `variable` fact that stands for all that an env file may set. */
export const ANY_FROM_ENV_FILE = "a name in an env file";

const IN_THE_FILE = [{ kind: "host", name: "what the env file sets" }] as const;
const SET_NAME = /^\s*(?:export\s+)?(\w+)\s*[=:]/gm;

/** In a simulation, the text of an env file that may set a variable that loads code. That of any other is empty. */
const MAY_LOAD_CODE = "LD_PRELOAD=";

/** The copy that lies in the project is looked at for its names alone. */
function namesInProject(current: Case, path: Text): string[] {
  const relative = pathInProject(current, locate(current, path));
  const text =
    relative === undefined ? undefined : current.analysis.settings.readScript?.(relative, { isSecret: true });
  return namesInEnvFile(text ?? "");
}

/** A host's env file is taken to be as harmless as the project's copy, where the project can be looked at. */
function mayLoadCode(current: Case, path: Text): boolean {
  if (!current.analysis.settings.readScript) return true;
  return namesInProject(current, path).some((name) => isLoaderVariable(name) === "yes");
}

/** Gives what the file may hold, unless it is known to be missing. One from before the run is taken to be well formed. */
export function readEnvFile(current: Case, envFile: EnvFile, path: Text): Text | undefined {
  const { site } = current;
  current.site = { ...site, span: envFile.span, op: "env_file", script: undefined };
  try {
    return read(current, envFile, path);
  } finally {
    current.site = site;
  }
}

function read(current: Case, { optional, span }: EnvFile, path: Text): Text | undefined {
  gate(current, [reads(path)], { span });
  const { trustsFiles } = current.analysis.preset;
  if (!optional) expect(current, path, "file");
  else if (trustsFiles && nodeAt(current, locate(current, path)).kinds === MISSING) return undefined;
  const isMade = trustsFiles && madeKind(current, path) === "file" && exists(current, path);
  if (isMade) {
    const written = known(content(current, path));
    if (written === undefined) current.mayFail("bad_value", "the env file may be damaged", { span });
    else current.guard(() => parseEnvFile(written, known(path) ?? "*"), { span });
  }
  if (current.analysis.host.isDescribed) return isMade || mayLoadCode(current, path) ? MAY_LOAD_CODE : "";
  if (!current.analysis.preset.tracksDataFlow) return "";
  return concatAll([content(current, path), ...namesInProject(current, path).map((name) => `\n${name}=`)]);
}

/**
 * Whether the variable can come only from an env file, since the policy keeps the host's from the line. If the file
 * does not set it, the read is refused.
 */
export function isLeftToEnvFile(current: Case, name: string, span?: Span): boolean {
  const [objection] = mayComeFromEnvFile(current, name) ? objectionsTo(current, [readsEnv(name)]) : [];
  if (!objection) return false;
  current.analysis.asked.withheld.add(name);
  const message = `unless an env file sets it, ${objection.message}`;
  current.mayFail(objection.kind, message, { span: span ?? current.site.span, unknowns: IN_THE_FILE });
  return true;
}

export function mayBeMissingFromEnvFile(current: Case, name: string, span: Span, fault?: "unresolved-name"): void {
  const message = `\`${name}\` is not bound here, so an env file must set it`;
  current.mayFail("unresolved_var", message, { span, name, fault, unknowns: IN_THE_FILE });
}

/** A program is about to get the env files' variables. */
export function passEnvFiles(current: Case): void {
  const value = envFileText(current);
  if (value === undefined) return;
  const objectionTo = (name: string) => objectionsTo(current, [passesEnv(name)])[0];
  const refusal = objectionTo("LD_PRELOAD") ?? objectionTo("BASH_ENV");
  if (refusal && current.analysis.host.isDescribed && show(value).includes(MAY_LOAD_CODE))
    current.mayFail(refusal.kind, "an env file may set a variable that loads code into programs", {
      unknowns: IN_THE_FILE,
    });
  if (!current.analysis.preset.tracksDataFlow) return;
  const listed = current.layers.flatMap(({ env = [] }) => env).filter((name) => isLoaderVariable(name) === "yes");
  const loads = !refusal || listed.some((name) => !objectionTo(name));
  const name = concat({
    id: ANY_FROM_ENV_FILE,
    origins: [],
    alphabet: "name",
    not: loads ? undefined : ["LD_PRELOAD"],
  });
  current.emit({ kind: "variable", name, value });
  const unknown = concatAll(piecesOf(value).filter((piece) => typeof piece !== "string"));
  const spelt = piecesOf(value).flatMap((piece) => (typeof piece === "string" ? [...piece.matchAll(SET_NAME)] : []));
  for (const [, each = ""] of spelt)
    if (!objectionTo(each)) current.emit({ kind: "variable", name: each, value: unknown });
}

import {
  allRequirements,
  fileScope,
  type Program,
  type Restriction,
  show,
  showPlace,
  spanText,
  toText,
  type WordRequirement,
} from "../../language/mod.ts";
import type { Entry } from "../facts.ts";

interface Named {
  readonly name: string;
  readonly optional: boolean;
}

/** The manifest, with the keys of the JSON report. */
export interface Declared {
  /** Whether there is a top-level block. The lists also hold the entries of commands' own blocks. */
  readonly declared: boolean;
  readonly bin: readonly (Named & { readonly alias: string; readonly hash: string; readonly hash_file: string })[];
  readonly env: readonly Named[];
  readonly host: readonly Named[];
  readonly read: readonly string[];
  readonly write: readonly string[];
  /** Present if there are any `path` entries. */
  readonly path?: readonly string[];
  readonly os: readonly string[];
  readonly arch: readonly string[];
}

function showFilled({ hosts = [], read = [], write = [] }: Restriction): string[] {
  return [...hosts.map(show), ...[...read, ...write].map(showPlace)];
}

/** A literal as it is written, outside sub-projects; anything else as it was filled, if every command fills it alike. */
function showRequirement(requirement: WordRequirement, entries: readonly Entry[], program: Program): string {
  const { value, span } = requirement;
  if (value.kind === "literal" && !fileScope(program, span.file).project) return toText(value.value);
  // A test has a directory of its own, which says nothing of where a sub-project lies.
  const counted = entries.filter(({ role }) => role !== "test" || value.kind !== "literal");
  const filled = new Set(counted.flatMap(({ requirements }) => requirements.get(requirement) ?? []));
  const [only, other] = new Set([...filled].flatMap(showFilled));
  return only !== undefined && other === undefined ? only : spanText(value.span).replace(/^(["'`])(.*)\1$/s, "$2");
}

export function describeManifest(program: Program, entries: readonly Entry[]): Declared {
  const manifest = allRequirements(program);
  if (!manifest) return { declared: false, bin: [], env: [], host: [], read: [], write: [], os: [], arch: [] };
  const shown = (requirement: WordRequirement): string => showRequirement(requirement, entries, program);
  return {
    declared: program.manifest !== undefined,
    bin: manifest.bin.map(({ name, alias = "", hash, hashFile, optional }) => ({
      name,
      alias,
      hash: hash?.text ?? "",
      hash_file: hashFile?.text ?? "",
      optional,
    })),
    env: manifest.env.map(({ name, optional }) => ({ name, optional })),
    host: manifest.host.map((entry) => ({ name: shown(entry), optional: entry.optional })),
    read: manifest.read.map(shown),
    write: manifest.write.map(shown),
    ...(manifest.path.length > 0 && { path: manifest.path.map(({ path }) => path) }),
    os: manifest.os.map(({ text }) => text),
    arch: manifest.arch.map(({ text }) => text),
  };
}

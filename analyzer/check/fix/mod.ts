// `--check --fix`. The file is analysed under the manifest that it has, or an empty one, and each refusal becomes an
// entry. So the policy that will judge the run decides what is missing.
import { findOp, type Loaded, type Note, type OpCall, type Program, type Span } from "../../../language/mod.ts";
import { analyze } from "../../analyze.ts";
import { CHECK } from "../../presets.ts";
import { type Settings } from "../../settings.ts";
import { lineKey } from "../ignores.ts";
import { collectMentions } from "../mentions.ts";
import { ownBlock, withEntries } from "./edit.ts";
import { entryText, leastOf, type ManifestEntry } from "./entries.ts";
import { variablesToKeep } from "./inherited.ts";
import { findNeeds, PROBE_NAME, refusedLines } from "./needs.ts";

export interface ManifestFix {
  /** The new source: the old one with lines added. */
  readonly source: string;
  /** The entries, as they are written. */
  readonly added: readonly string[];
  /** The file had no `requires` block of its own, and now has. */
  readonly isNewBlock: boolean;
  /** The file got no manifest, since any would refuse what is `left`. */
  readonly isWithheld?: boolean;
  /** Uses that got no entry, each with the reason. Their spans are in the new source. */
  readonly left: readonly Note[];
}

/** Loads the file as if it had this text. */
export type Reload = (source: string) => Loaded;

export interface FixOptions extends Pick<Settings, "readScript"> {
  /** Adds just what this line needs. */
  readonly only?: Span;
}

const PROBE = `read "./${PROBE_NAME}"`;

function callsOfOp(program: Program, name: string): OpCall[] {
  return collectMentions(program)
    .callsOf("op")
    .flatMap(({ call }) => (call.name === name ? [call] : []));
}

/** The programs that, if they were declared, would run in place of the op of their name on some line. */
function programsHidingOps(
  entries: readonly ManifestEntry[],
  source: string,
  program: Program,
  reload: Reload,
): ManifestEntry[] {
  const rivals = entries.filter(({ kind, value }) => kind === "bin" && findOp(value));
  if (rivals.length === 0) return [];
  const declaring = reload(withEntries(source, program, rivals.map(entryText))).program;
  return rivals.filter(({ value }) => callsOfOp(declaring, value).length < callsOfOp(program, value).length);
}

/** Moves a note from one version of the root file to another. The versions differ only by lines of `requires`. */
function relocate({ span, text }: Note, from: Program, to: Program): Note {
  if (span.file !== from.root) return { span, text };
  const shift = span.start < (ownBlock(from)?.end ?? 0) ? 0 : to.root.text.length - from.root.text.length;
  return { text, span: { file: to.root, start: span.start + shift, end: span.end + shift } };
}

/**
 * Writes the least `requires` block that a file needs, or adds what its block lacks. A use that cannot be bounded
 * gets no entry, and a file with such a use gets no first manifest. A file that does not load comes back unchanged.
 */
export function fixManifest(source: string, reload: Reload, { only, readScript }: FixOptions = {}): ManifestFix {
  const { program, fatal } = reload(source);
  if (fatal.length > 0 || program.script) return { source, added: [], isNewBlock: false, left: [] };
  const hasBlock = ownBlock(program) !== undefined;
  const isFirstManifest = program.manifest === undefined;
  const kept = isFirstManifest ? variablesToKeep(program, readScript) : [];
  const probed = reload(withEntries(source, program, [PROBE, ...kept.map(entryText)])).program;
  const isAskedFor = (span: Span): boolean =>
    only === undefined || lineKey(relocate({ span, text: "" }, probed, program).span) === lineKey(only);
  const needs = findNeeds(analyze(probed, CHECK), { isFirstManifest, keepsRefusals: hasBlock && !only, isAskedFor });
  const wanted = leastOf([...kept, ...needs.entries]);
  const dropped = programsHidingOps(wanted, source, program, reload);
  const added = wanted.filter((entry) => !dropped.includes(entry)).map(entryText);
  const needsNothing = wanted.length === 0 && needs.left.length === 0;
  const isNewBlock =
    !hasBlock && (added.length > 0 || (needsNothing && !program.manifest && program.allCommands.length > 0));
  const clashes = dropped.flatMap(({ value }) =>
    callsOfOp(probed, value)
      .slice(0, 1)
      .map(({ span }) => ({
        span,
        text: `no \`bin\` entry was written for "${value}": the program would take the place of this op`,
      })),
  );
  const left = [...needs.left, ...clashes];
  const placed = (notes: readonly Note[], from: Program, to: Program): Note[] =>
    notes.map((note) => relocate(note, from, to)).sort((a, b) => a.span.start - b.span.start);
  if (isFirstManifest) {
    const trial = left.length > 0 ? probed : reload(withEntries(source, program, [PROBE, ...added])).program;
    const failing = left.length > 0 ? left : refusedLines(analyze(trial, CHECK));
    if (failing.length > 0)
      return { source, added: [], isNewBlock: false, isWithheld: true, left: placed(failing, trial, program) };
  }
  const fixed = added.length > 0 || isNewBlock ? withEntries(source, program, added) : source;
  const result = fixed === source ? program : reload(fixed).program;
  return { source: fixed, added, isNewBlock, left: placed(left, probed, result) };
}

import type { BinRequirement, BundleEntry, Command, Template } from "../ir.ts";
import type { Report } from "./report.ts";

/** What the names in one body can refer to. */
export interface Scope {
  readonly report: Report;
  /** The command whose body this is, by its name in its own file. */
  readonly self?: string;
  /** The statements were typed at a prompt, which shows their values. */
  readonly showsValues?: boolean;
  callee(name: string): Command | Template | undefined;
  /** What to suggest for a misspelt command. */
  commandNames?(): Iterable<string>;
  /** The manifest's entries by name and by alias, if the file is held to it. */
  readonly bins: ReadonlyMap<string, BinRequirement>;
  readonly bundled: ReadonlyMap<string, BundleEntry>;
}

export function binsByName(bins: readonly BinRequirement[]): Map<string, BinRequirement> {
  return new Map([...bins.map((bin) => [bin.name, bin] as const), ...byAlias(bins)]);
}

export function byAlias<Entry extends { readonly alias?: string }>(entries: readonly Entry[]): Map<string, Entry> {
  // Of two entries with one alias the first counts, which is the importer's.
  return new Map(
    entries.toReversed().flatMap((entry) => (entry.alias === undefined ? [] : [[entry.alias, entry] as const])),
  );
}

/** A node of the IR while it is being filled. */
export type Draft<Node> = { -readonly [Key in keyof Node]: Node[Key] };

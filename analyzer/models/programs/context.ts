import type { Effect, Origin, Pattern, Place, Source, SourceFile, Span, Text } from "../../../language/mod.ts";
import type { FileNode } from "../../domain/file_tree.ts";
import type { FactBody } from "../../facts.ts";

/** How a program needs a path. */
export interface Need {
  readonly isDirectory?: boolean;
  /** A link will do, even if it leads nowhere. */
  readonly onLink?: boolean;
}

/** What a simulation knows of the source of a copy or a move. */
export interface CopySource {
  /** The entry that a new name gets. */
  readonly node: FileNode | undefined;
  /** The target of the source, if that is a link which is copied as one. */
  readonly link: Text | undefined;
}

export interface StoreOptions {
  readonly append?: boolean;
  /** The path is a directory that the content spreads through. */
  readonly beneath?: boolean;
  readonly source?: CopySource | undefined;
}

/** Which entries a program may remove, at any depth beneath a directory. */
export interface Sweep {
  /**
   * `known` entries are those that the run has made or seen. Of those, git may know the `tracked` ones, may have the
   * `staged` ones in no commit yet, and may not know the `untracked` ones.
   */
  readonly takes: "any" | "known" | "tracked" | "staged" | "untracked";
  /** The pattern of their names. */
  readonly named?: string;
  readonly keepsDirectories?: boolean;
  /** Patterns of the names that stay. */
  readonly except?: readonly Text[];
  /** What this directory is sure to hold as well stays. */
  readonly mirrored?: Text | undefined;
}

/** What a git command does to the files that git tracks. To unstage a file leaves one that a commit holds tracked. */
export type IndexChange = "stages" | "may-stage" | "commits" | "uncommits" | "may-unstage" | "may-untrack";

/** What only a simulation is told or asked about files. None of it is an effect, so a scan does not see it. */
export interface SimulatedFiles {
  /** The program is sure to start if its command does, and is the system's own and no namesake such as `./install`. */
  readonly isSure: boolean;
  /** Whether the host's tools are BSD's. If the system is not described, both answers are followed. */
  isBsd(): boolean;
  /** Whether another program, which this one starts, is run for its status. */
  isProbe(name: string, args: readonly string[]): boolean;
  /** The program takes each step even if an earlier one has failed. A step may be followed more than once. */
  goesPastFailures<T>(steps: readonly (() => T)[]): T[];
  needs(path: Text, need: Need): void;
  /** The program is to put several entries into this directory. */
  needsTargetDirectory(path: Text): void;
  /** The program is about to write this whole file. */
  saves(path: Text, source?: CopySource): void;
  /** The program is about to copy or move one path to the other. Hand the result to the write that does it. */
  copies(from: Text, to: Text): CopySource | undefined;
  /** The program is to read the file that has the empty name. */
  readsNoName(): void;
  /** The program refuses its arguments. */
  refuses(why: string): void;
  /** GNU's version refuses them, and others may let them pass. */
  refusesWithGnu(why: string): void;
  /** The program is to unpack this file. `isStrict` says that no version of it takes plain text. */
  needsArchive(path: Text, isStrict: boolean): void;
  mayFail(why: string): void;
  /** Whether the path is sure to be a directory. */
  isDirectory(path: Text, need: Need): boolean;
  /** The absolute path without links. Where a link of the host may lead elsewhere, its spelling is loose. */
  realPath(path: Text): Text;
  /** The absolute path, with its links as they are. */
  absolutePath(path: Text): Text;
  /** The name by which the shell has entered the working directory, if that still leads there. */
  enteredName(): Text;
  /** The program has moved an entry, and with it any shell that is in there. */
  moved(from: Text, to: Text): void;
  /** The program has given a file, or each file beneath a directory, one more name. */
  hardLinked(file: Text, link: Text): void;
  /** The program is about to move an entry, whose files keep their other names. */
  keepsHardLinks(from: Text, to: Text): void;
  /** What the path holds, if it is a link that the run has made. */
  linkTarget(path: Text): Text | undefined;
  /** The program fails unless the path is a link. */
  needsLink(path: Text): void;
  mayRemove(path: Text): void;
  maySweep(directory: Text, sweep: Sweep): void;
  /** Whether the run knows of a directory with such a name, at the path or beneath it. */
  holdsDirectory(path: Text, pattern: string): boolean;
  /** The program refuses a symbolic link, or if not `isSure`, some of its versions do. */
  refusesLink(path: Text, isSure: boolean): void;
  /** Whether the file is there only with this ending, which GNU's `gunzip` then adds by itself. */
  lacksEnding(path: Text, ending: Text): boolean;
  /** Without a path, it holds for every file. */
  changesIndex(change: IndexChange, path?: Text): void;
  /** Whether the run has given this very path to git. */
  isTracked(path: Text): boolean;
}

/** What the analysis offers to the model of one started program or script. Paths may be relative. */
export interface ProgramContext {
  readonly span: Span;
  readonly files?: SimulatedFiles;
  emit(fact: FactBody): void;
  /** Takes each of the options in turn, over the cases of the command. */
  choose<T>(options: readonly T[]): T;
  /** A file name that no earlier command on this path has been given. */
  freshName(): Text;
  /** Records an effect that the policy does not see. */
  effect(effect: Effect): void;
  locate(path: Text): Place;
  /** Unknown text that enters here. */
  unknown(source: Source, name: string): Pattern;
  /** Unknown text made from these, with their origins and a step in their traces. */
  derive(from: readonly Text[], note: string, change?: Pick<Origin, "decoded">): Pattern;
  /** Every text that the file may hold: what the run put there, or unknown text from a `file` origin. */
  contents(path: Text, isFile?: boolean): readonly Text[];
  /** Whether the run may have put a file of this name anywhere. With `byName`, unknown names do not count. */
  mayHaveStored(name: string, byName?: boolean): boolean;
  /** A script that lies beneath the scanned file's directory, unless the run has replaced it. */
  projectScript(path: Text): SourceFile | undefined;
  /** What a download, an archive or a checkout may have put in the place of this very file. */
  replacements(path: Text): readonly Text[];
  /** Records a `store` fact and remembers the content. */
  store(path: Text, content: Text, options?: StoreOptions): void;
  link(path: Text, target: Text): void;
  /** A variable as the program sees it. One from the host is recorded as an ungated read. */
  variable(name: string): Text;
  /** What the file itself gives this program under a name: a variable or a capitalised binding. */
  ownVariable(name: string): Text | undefined;
  /** Whether the file or a script may have set a variable that the table of programs names. It is cheap to ask. */
  mayHaveSet(name: string): boolean;
  /** The same for any name in a list of the table's own. */
  mayHaveSetAny(names: readonly string[]): boolean;
  /** Whether `ownVariable` may have a value for a variable that loads code. */
  mayHaveSetLoader(): boolean;
  /** What `path` entries have put first on the PATH. */
  searchFolders(): Text | undefined;
  /** The working, home or temporary directory. */
  directory(name: "cwd" | "home_dir" | "temp_dir"): Text;
}

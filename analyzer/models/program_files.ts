// What programs and shells do to files in a simulation. The table of programs says what a program *may* touch, so only
// the plain file tools and a shell's redirections are taken at their word. Any other change makes a path uncertain.
import {
  copyWith,
  type Effect,
  hasWildcard,
  holesOf,
  isExact,
  isPathEffect,
  known,
  type Place,
  show,
  showPlace,
  type Text,
} from "../../language/mod.ts";
import { loosenAliases } from "../domain/file_aliases.ts";
import {
  chargeFor,
  DIRECTORY,
  FILE,
  type FileNode,
  FOREIGN,
  isDefinite,
  MISSING,
  PRESENT,
  update,
} from "../domain/file_tree.ts";
import { ANY_NAME, coversName } from "../domain/removed_names.ts";
import { valuesOf } from "../domain/trie.ts";
import { loosened, mayBeGone, mayBeRemoved, orMade, withoutNames } from "../domain/uncertain_files.ts";
import { freshVersion } from "../domain/versions.ts";
import type { FactBody } from "../facts.ts";
import { locate, nodeAt, refuseKinds } from "../host/files.ts";
import { noteInstall } from "../host/installed_programs.ts";
import type { Case } from "../solver/case.ts";
import { unknownText } from "../solver/holes.ts";
import { makeDirectory, remove, requireDetours, writeFile } from "./file_changes.ts";
import { CaseProgramContext } from "./program_context.ts";
import { isAmong } from "./programs/words.ts";

/** They fail if a file that they are to read is missing. */
const NEEDS_INPUT = "cat cp mv install tar unzip gzip gunzip head tail sed sort cut wc base64 sha256sum shasum";
const WRITES_A_FILE = "curl wget tee";
/** These leave something at the path, which may be a directory that takes the file in. */
const DELIVERS = "cp mv install ln";

/** The program that is being described. Without one, it is the shell that opens a file. */
export interface Running {
  readonly name: string;
  readonly args: readonly string[];
  /** The program is sure to start if its command does. One that `find` or `xargs` starts is not. */
  readonly isSure: boolean;
}

/** One such program often follows another, and then the tree need not be searched again. */
const alreadyLoosened = new WeakSet<FileNode>();

/** After a program whose writes are unknown, a missing file may be there. */
export function forgetMissingFiles(current: Case): void {
  const files = current.files();
  const visited = { nodes: 0 };
  const root = alreadyLoosened.has(files.root)
    ? files.root
    : loosened(files.root, { changes: false, names: "*" }, visited);
  alreadyLoosened.add(root);
  current.setFiles(copyWith(files, { root, epoch: freshVersion() }));
  chargeFor(current.analysis, visited.nodes);
}

function change(current: Case, place: Place, made: number, how: (node: FileNode) => FileNode, inside?: string): void {
  const above = (node: FileNode): FileNode =>
    made === MISSING || !(node.kinds & MISSING) ? node : { ...node, kinds: orMade(node.kinds) };
  const files = update(loosenAliases(current.files(), place, made, current.analysis, inside), place, how, above);
  current.setFiles(copyWith(files, { epoch: freshVersion() }));
}

/** With one of these, `find` picks by what the file tree does not know. */
const FIND_TESTS = /^-(?:empty|[acm](?:time|min)|newer|size)$/;

/** The `ProgramContext` through which the model of a known program sees one case of a simulation. */
export class SimulatedContext extends CaseProgramContext {
  running: Running | undefined = undefined;
  readonly #current: Case;
  readonly #opens: (effect: Effect) => void;

  /** `opens` is told of each file or connection that the shell itself opens. */
  constructor(current: Case, opens: (effect: Effect) => void) {
    super(current);
    this.#current = current;
    this.#opens = opens;
  }

  #is(names: string): boolean {
    return this.running?.isSure === true && isAmong(this.running.name, names);
  }

  #has(option: RegExp): boolean {
    return this.running?.args.some((arg) => option.test(arg)) === true;
  }

  override emit(fact: FactBody): void {
    if (fact.kind === "unknown-reach") forgetMissingFiles(this.#current);
    if (fact.kind === "chmod" && fact.effect.place) this.#setMode(fact.effect.place, fact.mode);
    if (fact.kind !== "install") return;
    const staysInProject = this.#is("npm pnpm yarn bun npx pnpx bunx") && !this.#has(/^(?:-g|--global|global)$/);
    if (!staysInProject) noteInstall(this.#current, this.running?.isSure ? known(fact.name) : undefined);
  }

  #setMode(place: Place, mode: number | undefined): void {
    const executable = mode === undefined ? this.#has(/^[ugoa]*[+=][rw]*x/) || undefined : (mode & 0o100) !== 0;
    if (executable !== undefined && this.running?.isSure && !place.segments.some(hasWildcard))
      this.#current.setFiles(update(this.#current.files(), place, (node) => ({ ...node, executable })));
  }

  override effect(effect: Effect): void {
    if (!this.running && (effect.kind === "connect" || isPathEffect(effect))) this.#opens(effect);
    if (!isPathEffect(effect)) return;
    const current = this.#current;
    const place = locate(current, effect.path, { onLink: effect.onLink });
    const vagueFrom = this.running ? place.segments.findIndex(hasWildcard) : -1;
    const sure = vagueFrom < 0 ? place : { ...place, segments: place.segments.slice(0, vagueFrom) };
    const pattern = place.segments[vagueFrom] ?? "";
    if (effect.kind === "read") return vagueFrom < 0 ? this.#read(place) : this.#requireMatch(sure, pattern);
    if (effect.kind === "write")
      return vagueFrom < 0 ? this.#write(effect.path, place) : this.#mayWrite(sure, show(place.segments.at(-1) ?? ""));
    const mustBeThere = this.#is("rm rmdir unlink") && !this.#has(/^-\w*f|^--force/);
    if (mustBeThere && vagueFrom >= 0) this.#requireMatch(sure, pattern, true);
    if (mustBeThere && vagueFrom < 0) this.#require(place);
    this.#noteRemovedNames(place);
    if (vagueFrom >= 0) return change(current, sure, MISSING, (node) => ({ ...mayBeGone(node), kinds: node.kinds }));
    if (!this.#is("rm rmdir unlink mv") || this.#has(/^-\w*[in]/))
      return change(current, place, MISSING, isExact(place) ? mayBeRemoved : mayBeGone);
    if (this.#is("rmdir") && !this.#has(/^--ignore-fail/)) this.#requireEmpty(place);
    if (this.#is("rm") && !this.#has(/^-\w*[rRd]|^--recursive|^--dir/))
      this.#refuse(place, DIRECTORY, "is a directory");
    remove(current, effect.path);
  }

  /** Notes a removal by a pattern, of each name in a pattern's list, or of what `find` finds by its name. */
  #noteRemovedNames(place: Place): void {
    const last = place.segments.at(-1) ?? "";
    const depth = place.segments.findIndex((name) => hasWildcard(name) || !isDefinite(name));
    const isDeep = depth < place.segments.length - 1;
    const isByName =
      hasWildcard(last) ||
      holesOf(last).some(({ entry }) => entry) ||
      (isDeep && !this.#is("rm rmdir unlink mv") && known(last) !== undefined);
    if (depth < 0 || !isByName || (last === "*" && this.#has(FIND_TESTS))) return;
    const directory = { ...place, segments: place.segments.slice(0, depth) };
    const names = { pattern: show(last), isDeep };
    this.#current.setFiles(update(this.#current.files(), directory, (node) => withoutNames(node, names)));
  }

  /** Fails only if the place is sure to be of these kinds. */
  #refuse(place: Place, kinds: number, says: string): void {
    if ((nodeAt(this.#current, place).kinds & ~kinds) === 0)
      refuseKinds(this.#current, place, kinds, "file_not_found", says);
  }

  /** After `[ -d PATH ]` has said no, the path is taken to be missing and not a file, unless the run may have made one. */
  #assumeNot(place: Place, kind: number): void {
    const { kinds, foreign, contents } = nodeAt(this.#current, place);
    if (kinds & kind && kinds !== kind && foreign && contents.length === 0)
      this.#current.assumeFile(place, kinds & ~kind);
  }

  /** Fails if the place is sure to be missing, and may fail if the run itself may be why it is. */
  #require(place: Place): void {
    const { kinds, removed } = nodeAt(this.#current, place);
    if (removed || kinds === MISSING) refuseKinds(this.#current, place, MISSING, "file_not_found", "does not exist");
  }

  /** A pattern that matches nothing is handed to the program as it is. */
  #requireMatch(directory: Place, pattern: Text, isNeeded = this.#is(NEEDS_INPUT)): void {
    const { rest, children } = nodeAt(this.#current, directory);
    const names = { pattern: show(pattern), isDeep: true };
    const mayMatch = ({ kinds, name }: FileNode): boolean =>
      kinds !== MISSING && (known(name) === undefined || coversName(names, name));
    if (isNeeded && rest === MISSING && !valuesOf(children).some(mayMatch))
      this.#current.mayFail("file_not_found", `nothing in "${showPlace(directory)}" matches ${show(pattern)}`);
  }

  #requireEmpty(place: Place): void {
    this.#refuse(place, FILE, "is not a directory");
    if (valuesOf(nodeAt(this.#current, place).children).some(({ kinds }) => (kinds & MISSING) === 0))
      this.#current.fail("bad_value", `"${showPlace(place)}" is not empty`);
  }

  #read(place: Place): void {
    const current = this.#current;
    const path = `/${place.segments.map(show).join("/")}`;
    const stock = place.anchor === "/" ? current.analysis.host.system?.files[path] : undefined;
    if (this.running && !this.#is(NEEDS_INPUT)) return;
    if (stock === false) current.fail("file_not_found", `"${path}" does not exist`);
    const takesOnlyFiles =
      this.#is("cat head tail sort") || (this.#is("cp") && !this.#has(/^-\w*[rRa]|^--(?:rec|arch)/));
    if (takesOnlyFiles) this.#refuse(place, DIRECTORY, "is a directory");
    if (this.running) this.#require(place);
    else if (stock === undefined && !/^\/(?:dev\/(?!shm\/)|etc\/os-release$)/.test(path))
      refuseKinds(current, place, MISSING, "file_not_found", "does not exist");
  }

  /** `names` is the pattern of what is written beneath the place. */
  #mayWrite(place: Place, names = "*"): void {
    change(this.#current, place, FOREIGN, (node) => loosened(node, { changes: true, names }), names);
  }

  #write(path: Text, place: Place): void {
    const current = this.#current;
    const parent = { ...place, segments: place.segments.slice(0, -1) };
    if (this.#is("mkdir") || (this.#is("mktemp install") && this.#has(/^-[a-z]*d|^--directory/))) {
      if (this.#is("mkdir") && !this.#has(/^-\w*p|^--parents/)) {
        this.#require(parent);
        this.#refuse(place, PRESENT, "is there already");
      }
      this.#assumeNot(place, FILE);
      makeDirectory(current, path);
      const emptied = (node: FileNode): FileNode => ({ ...node, rest: MISSING, removedNames: [ANY_NAME] });
      return this.#is("mktemp") ? current.setFiles(update(current.files(), place, emptied)) : undefined;
    }
    if (this.#is("mktemp")) return writeFile(current, path, "");
    if (this.#is("touch") && !this.#has(/^-\w*c|^--no-create/)) return this.#leave(place, parent, FILE);
    if (this.#is("chmod chown chgrp")) return this.#require(place);
    // What these write comes to `store` too.
    const makesBackup = this.#is(DELIVERS) && this.#has(/^-\w*[bS]|^--(?:backup|suffix)/);
    if (!this.running || (this.#is(`${WRITES_A_FILE} ${DELIVERS}`) && !makesBackup)) return;
    this.#mayWrite(place);
    if (place.segments.at(-1) === "bin") noteInstall(current);
  }

  /** Something lies at the place afterwards: what was there, or else a new entry of this kind. */
  #leave(place: Place, parent: Place, kind: number): void {
    const current = this.#current;
    if (!this.#has(/^-\w*D|^--parents/)) {
      this.#refuse(parent, MISSING | FILE, "is not a directory that exists");
      this.#require(parent);
    }
    const { kinds } = nodeAt(current, place);
    this.#mayWrite(place);
    const made = kinds & MISSING && !(kinds & FOREIGN) ? kind : 0;
    current.assumeFile(place, (kinds & ~MISSING) | made);
  }

  override store(
    path: Text,
    content: Text,
    options: { readonly append?: boolean; readonly beneath?: boolean } = {},
  ): void {
    const current = this.#current;
    if (!this.running || this.#is(WRITES_A_FILE)) requireDetours(current, path);
    const place = locate(current, path);
    if (!this.running || this.#is("tee")) this.#assumeNot(place, DIRECTORY);
    if (!this.running) return writeFile(current, path, content, { append: options.append, parents: false });
    if (place.segments.some(hasWildcard)) return;
    if (this.#is(WRITES_A_FILE) && !options.beneath) {
      const text = this.#is("tee") ? content : unknownText(current, "program", this.running.name);
      if (!this.#has(/^--create-dirs|^-P|^--directory-prefix/))
        this.#require({ ...place, segments: place.segments.slice(0, -1) });
      return writeFile(current, path, text, { append: options.append });
    }
    if (this.#is(DELIVERS)) this.#leave(place, { ...place, segments: place.segments.slice(0, -1) }, FOREIGN);
    else this.#mayWrite(place);
    if (options.beneath && place.segments.some((name) => name === "bin" || name === "usr")) noteInstall(current);
  }

  override link(path: Text): void {
    if (this.#is("ln") && !this.#has(/^-\w*[fb]|^--force|^--backup/))
      this.#requireFreeName(locate(this.#current, path));
    this.store(path, "");
  }

  /** A directory takes the new link in. */
  #requireFreeName(place: Place): void {
    this.#refuse(place, FILE, "is there already");
    if ((nodeAt(this.#current, place).kinds & (MISSING | DIRECTORY)) === 0)
      this.#current.mayFail("bad_value", `"${showPlace(place)}" is there already, and may be no directory`);
  }
}

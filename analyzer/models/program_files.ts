// What programs and shells do to files in a simulation. The table of programs says what a program *may* touch, so only
// the plain file tools and a shell's redirections are taken at their word. Any other change makes a path uncertain.
import {
  copyWith,
  type Effect,
  hasWildcard,
  holesOf,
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
  GONE,
  isDefinite,
  LINK,
  MISSING,
  namesOf,
  PRESENT,
  update,
} from "../domain/file_tree.ts";
import { LINKED } from "../domain/locations.ts";
import { ANY_NAME } from "../domain/removed_names.ts";
import { valuesOf } from "../domain/trie.ts";
import { loosened, madeAgain, mayBeGone, mayBeRemoved, orMade, withoutNames } from "../domain/uncertain_files.ts";
import { freshVersion } from "../domain/versions.ts";
import type { FactBody } from "../facts.ts";
import { locate, nodeAt, refuseKinds } from "../host/files.ts";
import { noteInstall } from "../host/installed_programs.ts";
import type { Case } from "../solver/case.ts";
import { unknownText } from "../solver/holes.ts";
import { makeDirectory, makeLink, parentOf, remove, requireDetours, writeFile } from "./file_changes.ts";
import { CaseProgramContext } from "./program_context.ts";
import {
  beforePattern,
  MAKES_NO_DIRECTORY,
  needsInput,
  type Patterns,
  refuse,
  requireApart,
  requireDirectory,
  requireInput,
  requireOutput,
  requirePath,
  requirePlace,
} from "./program_needs.ts";
import { noteStaged, sweepDirectory } from "./program_sweeps.ts";
import type { Need, SimulatedFiles, Sweep } from "./programs/context.ts";
import type { Running } from "./running_program.ts";

const WRITES_A_FILE = "curl wget tee";
/** These leave something at the path, which may be a directory that takes the file in. */
const DELIVERS = "cp mv install ln";
const MAKES_BACKUP = /^-\w*[bS]|^--(?:backup|suffix)/;
/** These put a new file in the place of a link, where others write through it. */
const REPLACES_LINKS = "mv install sed rsync";

/** An entry of which nothing is known but that it is there. */
const SOMETHING: FileNode = { ...GONE, kinds: FOREIGN, rest: MISSING | FOREIGN, foreign: true, executable: true };

/** Whether each name is known, or made up by `mktemp`. */
const isFixed = (place: Place): boolean => namesOf(place).every(isDefinite);

/** What a copy or a move leaves at its target, if the run has made the source and the target is sure to be new. */
function nodeForNewName(current: Case, from: Text, to: Text): FileNode | undefined {
  const [source, target] = [locate(current, from, { onLink: true }), locate(current, to, { onLink: true })];
  const isPlain = (place: Place): boolean =>
    place.segments.length > 0 && isFixed(place) && !beforePattern(place) && !place.segments.includes("..");
  if (!isPlain(source) || !isPlain(target) || nodeAt(current, target).kinds !== MISSING) return undefined;
  const node = nodeAt(current, source);
  return node.kinds === FILE || node.kinds === DIRECTORY ? node : undefined;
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
    made === MISSING || !(node.kinds & MISSING) ? node : { ...madeAgain(node), kinds: orMade(node.kinds) };
  const files = update(loosenAliases(current.files(), place, made, current.analysis, inside), place, how, above);
  current.setFiles(copyWith(files, { epoch: freshVersion() }));
}

/** With one of these, `find` picks by what the file tree does not know. */
const FIND_TESTS = /^-(?:empty|[acm](?:time|min)|newer|size)$/;

/** What the shell tells the context of a program that it starts. */
export interface Starter extends Patterns {
  /** It is told of each file or connection that the shell itself opens. */
  opens(effect: Effect): void;
}

/** The `ProgramContext` through which the model of a known program sees one case of a simulation. */
export class SimulatedContext extends CaseProgramContext implements SimulatedFiles {
  /** Without one, it is the shell that opens a file. */
  running: Running | undefined = undefined;
  readonly #current: Case;
  readonly #starter: Starter;
  /** What the next `store` puts under a new name, if that is known. */
  #copied: FileNode | undefined = undefined;

  constructor(current: Case, starter: Starter) {
    super(current);
    this.#current = current;
    this.#starter = starter;
  }

  get files(): SimulatedFiles {
    return this;
  }

  #is(names: string): boolean {
    return this.running?.is(names) === true;
  }

  #has(option: RegExp): boolean {
    return this.running?.has(option) === true;
  }

  needs(path: Text, need: Need): void {
    requirePath(this.#current, path, need, this.running?.isSure === true, this.#starter);
  }

  saves(path: Text): void {
    if (!this.running) return;
    requireOutput(this.#current, this.running, path);
    if (this.#is(REPLACES_LINKS)) this.#dropLink(path);
  }

  copies(from: Text, to: Text): void {
    if (this.running?.isSure) requireApart(this.#current, from, to, this.#starter);
    const isPlainCopy = this.#is("cp mv") && !this.#has(/^-(?![afprRTv]+$)/);
    this.#copied = isPlainCopy ? nodeForNewName(this.#current, from, to) : undefined;
  }

  readsNoName(): void {
    if (this.running && needsInput(this.running)) this.refuses(`\`${this.running.name}\` is given an empty name`);
  }

  refuses(why: string): void {
    if (this.running?.isSure) this.#current.fail("bad_value", why);
  }

  mayFail(why: string): void {
    this.#current.mayFail("bad_value", why);
  }

  isDirectory(path: Text, { onLink }: Need): boolean {
    return nodeAt(this.#current, locate(this.#current, path, { onLink })).kinds === DIRECTORY;
  }

  mayRemove(path: Text): void {
    this.#mayRemove(locate(this.#current, path, { onLink: true }));
  }

  maySweep(directory: Text, sweep: Sweep): void {
    sweepDirectory(this.#current, directory, sweep);
  }

  stages(path: Text): void {
    noteStaged(this.#current, locate(this.#current, path, { onLink: true }));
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
    if (!this.running && (effect.kind === "connect" || isPathEffect(effect))) this.#starter.opens(effect);
    if (!isPathEffect(effect)) return;
    const { kind, path, onLink } = effect;
    // `link` says what becomes of the path.
    if (kind === "write" && this.#is("ln") && !this.#has(MAKES_BACKUP)) return;
    const place = locate(this.#current, path, { onLink });
    if (kind === "read") this.#read(path, place);
    else if (kind === "write") this.#write(path, place);
    else this.#remove(path, place);
  }

  #remove(path: Text, place: Place): void {
    const current = this.#current;
    if (this.#is("rm rmdir unlink") && !this.#has(/^-\w*f|^--force/)) this.needs(path, { onLink: true });
    if (beforePattern(place) || !this.#is("rm rmdir unlink mv") || this.#has(/^-\w*[in]/))
      return this.#mayRemove(place);
    this.#noteRemovedNames(place);
    if (this.#is("rmdir") && !this.#has(/^--ignore-fail/)) this.#requireEmpty(place);
    if (this.#is("rm") && !this.#has(/^-\w*[rRd]|^--recursive|^--dir/))
      refuse(current, place, DIRECTORY, "is a directory");
    remove(current, path);
  }

  #mayRemove(place: Place): void {
    this.#noteRemovedNames(place);
    const directory = beforePattern(place)?.directory;
    if (directory) change(this.#current, directory, MISSING, (node) => ({ ...mayBeGone(node), kinds: node.kinds }));
    else change(this.#current, place, MISSING, isFixed(place) ? mayBeRemoved : mayBeGone);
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

  /** After `[ -d PATH ]` has said no, the path is taken to be missing and not a file, unless the run may have made one. */
  #assumeNot(place: Place, kind: number): void {
    const { kinds, foreign, contents } = nodeAt(this.#current, place);
    if (kinds & kind && kinds !== kind && foreign && contents.length === 0)
      this.#current.assumeFile(place, kinds & ~kind);
  }

  #requireEmpty(place: Place): void {
    refuse(this.#current, place, FILE, "is not a directory");
    if (valuesOf(nodeAt(this.#current, place).children).some(({ kinds }) => (kinds & MISSING) === 0))
      this.#current.fail("bad_value", `"${showPlace(place)}" is not empty`);
  }

  #read(written: Text, place: Place): void {
    const current = this.#current;
    const { running } = this;
    const path = `/${place.segments.map(show).join("/")}`;
    const stock = place.anchor === "/" ? current.analysis.host.system?.files[path] : undefined;
    if (stock === false && (!running || needsInput(running)))
      current.fail("file_not_found", `"${path}" does not exist`);
    if (running) requireInput(current, running, written, this.#starter);
    else if (stock === undefined && !/^\/(?:dev\/(?!shm\/)|etc\/os-release$)/.test(path))
      refuseKinds(current, place, MISSING, "file_not_found", "does not exist");
  }

  /** `names` is the pattern of what is written beneath the place. */
  #mayWrite(place: Place, names = "*"): void {
    change(this.#current, place, FOREIGN, (node) => loosened(madeAgain(node), { changes: true, names }), names);
  }

  #mayWriteMatches(place: Place): void {
    const { directory = place } = beforePattern(place) ?? {};
    // An earlier round of a loop over `*` leaves doubt on the target too, though the loop passes over it.
    const isSettled = this.#starter.areSpelt() || nodeAt(this.#current, directory).kinds === MISSING;
    if (this.#is("cp mv ln") && isSettled) requireDirectory(this.#current, directory);
    this.#mayWrite(directory, show(place.segments.at(-1) ?? ""));
  }

  #write(path: Text, place: Place): void {
    const current = this.#current;
    if (this.#is("chmod chown chgrp")) return this.needs(path, { onLink: !this.#is("chmod") });
    if (this.running && beforePattern(place)) return this.#mayWriteMatches(place);
    if (this.#is("mktemp mkfifo")) requireDirectory(current, parentOf(place));
    if (this.#is("mkdir") || (this.#is("mktemp install") && this.#has(/^-[a-z]*d|^--directory/))) {
      if (this.#is("mkdir") && !this.#has(/^-\w*p|^--parents/)) {
        requirePlace(current, parentOf(place));
        refuse(current, place, PRESENT, "is there already");
      }
      this.#assumeNot(place, FILE);
      makeDirectory(current, path);
      const emptied = (node: FileNode): FileNode => ({ ...node, rest: MISSING, removedNames: [ANY_NAME] });
      return this.#is("mktemp") ? current.setFiles(update(current.files(), place, emptied)) : undefined;
    }
    if (this.#is("mktemp")) return writeFile(current, path, "");
    if (this.#is("touch") && !this.#has(/^-\w*c|^--no-create/)) return this.#leave(place, FILE);
    // What these write comes to `store` too.
    const makesBackup = this.#is(DELIVERS) && this.#has(MAKES_BACKUP);
    if (!this.running || (this.#is(`${WRITES_A_FILE} ${DELIVERS}`) && !makesBackup)) return;
    this.#mayWrite(place);
    if (place.segments.at(-1) === "bin") noteInstall(current);
  }

  /** Something lies at the place afterwards: what was there, or else a new entry of this kind. */
  #leave(place: Place, kind: number): void {
    const current = this.#current;
    if (!this.#has(/^-\w*D|^--parents/)) requireDirectory(current, parentOf(place));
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
      if (!this.#has(/^--create-dirs|^-P|^--directory-prefix/)) requirePlace(current, parentOf(place));
      return writeFile(current, path, text, { append: options.append });
    }
    if (this.#is(DELIVERS) || (this.#is(MAKES_NO_DIRECTORY) && !options.beneath)) this.#leave(place, FOREIGN);
    else this.#mayWrite(place);
    const copied = this.#copied;
    this.#copied = undefined;
    if (copied) current.setFiles(update(current.files(), place, () => copied));
    if (options.beneath && place.segments.some((name) => name === "bin" || name === "usr")) noteInstall(current);
  }

  override link(path: Text, target: Text): void {
    const current = this.#current;
    if (!this.#is("ln")) return this.store(path, "");
    const place = locate(current, path, { onLink: true });
    if (beforePattern(place)) return this.#mayWriteMatches(place);
    const { kinds } = nodeAt(current, place);
    // A directory takes the new link in, and so does a link to one.
    const mayTakeItIn =
      kinds & LINK &&
      !this.#has(/^-\w*[nhT]|^--no-/) &&
      nodeAt(current, locate(current, path)).kinds & (DIRECTORY | FOREIGN);
    if (!this.#has(/^-\w*[fb]|^--force|^--backup/)) this.#requireFreeName(place);
    if (mayTakeItIn || kinds & DIRECTORY || !this.#has(/^-\w*s|^--symbolic/) || this.#has(/^-\w*[ri]|^--relative/)) {
      this.#dropLink(path);
      return this.store(path, "");
    }
    requireDirectory(current, parentOf(place));
    makeLink(current, path, target);
    // A path that the run did not make may be a directory after all, so nothing beneath it is sure to be missing.
    const file = locate(current, target, { directory: parentOf(place), onLink: true });
    if (kinds & FOREIGN && nodeAt(current, file).kinds === FILE)
      current.setFiles(update(current.files(), file, (node) => ({ ...node, rest: orMade(node.rest) })));
  }

  /** What is put in the place of a link leaves alone what that led to. */
  #dropLink(path: Text): void {
    const current = this.#current;
    if (!current.isMarked(LINKED)) return;
    const place = locate(current, path, { onLink: true });
    if (nodeAt(current, place).kinds & LINK) change(current, place, FOREIGN, () => SOMETHING);
  }

  #requireFreeName(place: Place): void {
    refuse(this.#current, place, FILE, "is there already");
    if ((nodeAt(this.#current, place).kinds & (MISSING | DIRECTORY)) === 0)
      this.#current.mayFail("bad_value", `"${showPlace(place)}" is there already, and may be no directory`);
  }
}

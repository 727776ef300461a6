// What programs and shells do to files in a simulation. The table of programs says what a program *may* touch, so only
// the plain file tools and a shell's redirections are taken at their word. Any other change makes a path uncertain.
import {
  concat,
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
  isDefinite,
  isDefinitePlace,
  LINK,
  MISSING,
  PRESENT,
  update,
} from "../domain/file_tree.ts";
import { NODES_PER_REBUILD } from "../domain/limits.ts";
import { LINKED } from "../domain/locations.ts";
import { ANY_NAME } from "../domain/removed_names.ts";
import { mapValues, valuesOf } from "../domain/trie.ts";
import { loosened, madeAgain, mayBeGone, mayBeRemoved, orMade, withoutNames } from "../domain/uncertain_files.ts";
import { textOf } from "../domain/values.ts";
import { freshVersion } from "../domain/versions.ts";
import type { FactBody } from "../facts.ts";
import { locate, nodeAt, refuseKinds } from "../host/files.ts";
import { noteInstall } from "../host/installed_programs.ts";
import type { Case } from "../solver/case.ts";
import { unknownText } from "../solver/holes.ts";
import { makeDirectory, makeLink, parentOf, remove, requireDetours, writeFile } from "./file_changes.ts";
import { changeIndex, entryOf, trackingOf } from "./git_index.ts";
import { beforePattern, isPattern, isSureMatch } from "./pattern_matches.ts";
import { CaseProgramContext } from "./program_context.ts";
import {
  failWithGnu,
  isLink,
  MAKES_BACKUP,
  mayBeForeignDirectory,
  readsLinkItself,
  replacesLinks,
  requireApartThroughLinks,
  requireOtherFile,
  SOMETHING,
  withLinksGone,
} from "./program_links.ts";
import {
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
import { holdsDirectory, sweepDirectory } from "./program_sweeps.ts";
import type { IndexChange, Need, SimulatedFiles, Sweep } from "./programs/context.ts";
import { endsInSlash } from "./programs/words.ts";
import type { Running } from "./running_program.ts";

const WRITES_A_FILE = "curl wget tee";
/** These leave something at the path, which may be a directory that takes the file in. */
const DELIVERS = "cp mv install ln";

/** What a copy or a move leaves at its target, if the run has made the source and the target is sure to be new. */
function nodeForNewName(current: Case, from: Text, to: Text): FileNode | undefined {
  const [source, target] = [locate(current, from, { onLink: true }), locate(current, to, { onLink: true })];
  const isPlain = (place: Place): boolean =>
    place.segments.length > 0 && isDefinitePlace(place) && !beforePattern(place) && !place.segments.includes("..");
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
  chargeFor(current.analysis, visited.nodes * NODES_PER_REBUILD);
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
  /** The target of the link that the next `store` copies or moves. */
  #copiedLink: Text | undefined = undefined;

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
    if (this.#copiedLink !== undefined || replacesLinks(this.running)) this.#dropLink(path);
  }

  copies(from: Text, to: Text): void {
    const { running } = this;
    const current = this.#current;
    this.#copied = this.#copiedLink = undefined;
    if (!running?.isSure) return;
    requireApart(current, from, to, this.#starter);
    if (readsLinkItself(running) && !endsInSlash(from) && isLink(current, from))
      this.#copiedLink = textOf(current.oneOf(nodeAt(current, locate(current, from, { onLink: true })).contents));
    requireApartThroughLinks(current, running, from, to, this.#copiedLink !== undefined || replacesLinks(running));
    if (this.#is("cp mv") && !this.#has(/^-(?![afprRTv]+$)/)) this.#copied = nodeForNewName(current, from, to);
  }

  readsNoName(): void {
    if (this.running && needsInput(this.running)) this.refuses(`\`${this.running.name}\` is given an empty name`);
  }

  refuses(why: string): void {
    if (!this.running?.isSure) return;
    // A program is taken to find the files that the run has not touched, so this case does not come about.
    if (this.#starter.wasDroppedUnseen()) this.#current.choose([]);
    this.#current.fail("bad_value", why);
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

  holdsDirectory(path: Text, pattern: string): boolean {
    return holdsDirectory(this.#current, locate(this.#current, path), pattern);
  }

  refusesLink(path: Text, isSure: boolean): void {
    if (this.running?.isSure && isLink(this.#current, path))
      failWithGnu(this.#current, `\`${this.running.name}\` refuses the link "${show(path)}"`, isSure);
  }

  lacksEnding(path: Text, ending: Text): boolean {
    const isThere = (file: Text): boolean => !(nodeAt(this.#current, locate(this.#current, file)).kinds & MISSING);
    const { tools = "gnu" } = this.#current.analysis.host.system ?? {};
    return tools === "gnu" && !isThere(path) && isThere(concat(path, ending));
  }

  changesIndex(change: IndexChange, path?: Text): void {
    if (this.running?.isSure || change !== "commits")
      changeIndex(this.#current, change === "stages" && !this.running?.isSure ? "may-stage" : change, path);
  }

  isTracked(path: Text): boolean {
    const state = trackingOf(this.#current, entryOf(locate(this.#current, path, { onLink: true })));
    return state === "staged" || state === "committed";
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
    if (!this.#is("rm rmdir unlink mv") || this.#has(/^-\w*[in]/)) return this.#mayRemove(place);
    if (beforePattern(place)) return this.#removeMatches(path, place);
    this.#noteRemovedNames(place);
    if (this.#is("rmdir")) refuseKinds(current, place, LINK, "file_not_found", "is a link, not a directory");
    if (this.#is("rmdir") && !this.#has(/^--ignore-fail/)) this.#requireEmpty(place);
    if (this.#is("rm") && !this.#has(/^-\w*[rRd]|^--recursive|^--dir/))
      refuse(current, place, DIRECTORY, "is a directory");
    remove(current, path);
  }

  /** The matches are only doubted, since a pattern may have been quoted. No later path leads through a link among them. */
  #removeMatches(path: Text, place: Place): void {
    const current = this.#current;
    this.#mayRemove(place);
    const [directory, pattern] = [parentOf(place), known(place.segments.at(-1) ?? "")];
    if (pattern === undefined || beforePattern(directory) || endsInSlash(path)) return;
    if (!current.isMarked(LINKED) || !this.#is("rm mv") || !this.#starter.areSpelt()) return;
    const settings = this.#starter.settings();
    const after = (child: FileNode): FileNode =>
      isSureMatch(pattern, child.name, settings) ? withLinksGone(child) : child;
    current.setFiles(
      update(current.files(), directory, (node) => ({ ...node, children: mapValues(node.children, after) })),
    );
  }

  #mayRemove(place: Place): void {
    this.#noteRemovedNames(place);
    const directory = beforePattern(place)?.directory;
    if (directory) change(this.#current, directory, MISSING, (node) => ({ ...mayBeGone(node), kinds: node.kinds }));
    else change(this.#current, place, MISSING, isDefinitePlace(place) ? mayBeRemoved : mayBeGone);
  }

  /** Notes a removal by a pattern, of each name in a pattern's list, or of what `find` finds by its name. */
  #noteRemovedNames(place: Place): void {
    const last = place.segments.at(-1) ?? "";
    const depth = place.segments.findIndex((name) => isPattern(name) || !isDefinite(name));
    const isDeep = depth < place.segments.length - 1;
    const isByName =
      isPattern(last) ||
      holesOf(last).some(({ entry }) => entry) ||
      (isDeep && !this.#is("rm rmdir unlink mv") && known(last) !== undefined);
    if (depth < 0 || !isByName || (last === "*" && this.#has(FIND_TESTS))) return;
    const directory = { ...place, segments: place.segments.slice(0, depth) };
    const { matchesDots = false, ignoresCase = false } = this.#starter.settings();
    const names = {
      pattern: show(last),
      isDeep,
      matchesDots: isDeep || matchesDots,
      ignoresCase: isDeep || ignoresCase,
    };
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
    const visited = { nodes: 0 };
    change(
      this.#current,
      place,
      FOREIGN,
      (node) => loosened(madeAgain(node), { changes: true, names }, visited),
      names,
    );
    chargeFor(this.#current.analysis, visited.nodes * NODES_PER_REBUILD);
  }

  #mayWriteMatches(place: Place): void {
    const { directory = place } = beforePattern(place) ?? {};
    // In `for f in *; do mv "$f" out/; done`, one round seems to move `out` itself away before the next. So where the
    // pattern comes from a variable, the directory is required only if it is sure to be missing.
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
    const linked = this.#copiedLink;
    this.#copiedLink = undefined;
    if (linked !== undefined && !beforePattern(locate(current, path))) return this.#putLink(path, linked);
    const place = locate(current, path);
    if (!this.running || this.#is("tee")) this.#assumeNot(place, DIRECTORY);
    if (!this.running) return writeFile(current, path, content, { append: options.append, parents: false });
    if (beforePattern(place)) return;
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
    else if (!this.#has(MAKES_BACKUP)) requireOtherFile(current, place, target);
    if (mayTakeItIn || kinds & DIRECTORY || !this.#has(/^-\w*s|^--symbolic/) || this.#has(/^-\w*[ri]|^--relative/)) {
      this.#dropLink(path);
      return this.store(path, "");
    }
    this.#putLink(path, target);
  }

  #putLink(path: Text, target: Text): void {
    const current = this.#current;
    const place = locate(current, path, { onLink: true });
    const mayGoInside = this.running !== undefined && mayBeForeignDirectory(current, this.running, place, target);
    if (mayGoInside && current.either([{ kind: "file", name: showPlace(place) }])) {
      this.#dropLink(path);
      return this.#leave(place, FOREIGN);
    }
    requireDirectory(current, parentOf(place));
    makeLink(current, path, target);
    // A later path that leads beneath a link to a file shows that the name was a directory, so it is not refused.
    const file = locate(current, target, { directory: parentOf(place), onLink: true });
    if (mayGoInside && nodeAt(current, file).kinds === FILE)
      current.setFiles(update(current.files(), file, (node) => ({ ...node, rest: orMade(node.rest) })));
  }

  /** What is put in the place of a link leaves alone what that led to. */
  #dropLink(path: Text): void {
    const current = this.#current;
    if (!current.isMarked(LINKED)) return;
    const place = locate(current, path, { onLink: true });
    const { kinds, contents } = nodeAt(current, place);
    if (kinds & LINK) change(current, place, FOREIGN, () => SOMETHING);
    // Where the entry is a link on another path, a join would take what it held here for one more target.
    else if (kinds & FOREIGN && contents.length > 0)
      current.setFiles(update(current.files(), place, (node) => ({ ...node, contents: [], foreign: true })));
  }

  #requireFreeName(place: Place): void {
    refuse(this.#current, place, FILE, "is there already");
    if ((nodeAt(this.#current, place).kinds & (MISSING | DIRECTORY)) === 0)
      this.#current.mayFail("bad_value", `"${showPlace(place)}" is there already, and may be no directory`);
  }
}

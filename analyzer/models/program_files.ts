// What programs and shells do to files in a simulation. The table of programs says what a program *may* touch, so only
// a program's traits and a shell's redirections are taken at their word. Any other change makes a path uncertain.
import {
  concat,
  contains,
  type Effect,
  hasWildcard,
  isPathEffect,
  known,
  type Place,
  placeText,
  show,
  type Text,
} from "../../language/mod.ts";
import { DIRECTORY, MISSING, nodeWith, update } from "../domain/file_tree.ts";
import type { FactBody } from "../facts.ts";
import { locate, nodeAt, refuseKinds } from "../host/files.ts";
import { isPlatform, workingDirectory } from "../host/host_facts.ts";
import { noteInstall } from "../host/installed_programs.ts";
import { hasBsdTools } from "../host/systems/tool_options.ts";
import type { Case } from "../solver/case.ts";
import { remove } from "./file_changes.ts";
import { changeIndex, entryOf, trackingOf } from "./git_index.ts";
import { followHardLinks, noteHardLinks } from "./hard_links.ts";
import { requireArchive } from "./program_archives.ts";
import { CaseProgramContext } from "./program_context.ts";
import {
  absolutePath,
  dropLink,
  failWithGnu,
  isLink,
  linkPath,
  linkTarget,
  realPath,
  requireLink,
} from "./program_links.ts";
import { type Patterns, requireInput, requireOutput, requirePath, requirePlace } from "./program_needs.ts";
import { goPastFailures } from "./program_operands.ts";
import { mayRemove, removePath } from "./program_removals.ts";
import { holdsDirectory, sweepDirectory } from "./program_sweeps.ts";
import { beginCopy, redirectInto, storeContent, writePath } from "./program_writes.ts";
import type { CopySource, IndexChange, Need, SimulatedFiles, StoreOptions, Sweep } from "./programs/context.ts";
import { isProbe } from "./programs/table/mod.ts";
import { isAnchored } from "./programs/words.ts";
import type { Running } from "./running_program.ts";
import { doubtTouchedDirectory } from "./touched_files.ts";
import { forgetMissingFiles } from "./uncertain_changes.ts";

/** What the shell tells the context of a program that it starts. */
export interface Starter extends Patterns {
  /** It is told of each file or connection that the shell itself opens. */
  opens(effect: Effect): void;
  /** It is told of each entry that is sure to have moved, since it may be in there. */
  moved(from: Place, to: Place): void;
  /** It is told that the program has printed something unknown. */
  printed(): void;
  /** The name by which it has entered the working directory, if that still leads there. */
  enteredName(): Text;
}

/** The `ProgramContext` through which the model of a known program sees one case of a simulation. */
export class SimulatedContext extends CaseProgramContext implements SimulatedFiles {
  /** Without one, it is the shell that opens a file. */
  running: Running | undefined = undefined;
  readonly #current: Case;
  readonly #starter: Starter;

  constructor(current: Case, starter: Starter) {
    super(current);
    this.#current = current;
    this.#starter = starter;
  }

  get files(): SimulatedFiles {
    return this;
  }

  get isSure(): boolean {
    return this.running?.isSure === true && this.running.name !== "";
  }

  isBsd(): boolean {
    const { os } = this.#current.analysis.host;
    return os === undefined ? isPlatform(this.#current, "os", "darwin") : hasBsdTools(os);
  }

  isProbe(name: string, args: readonly string[]): boolean {
    return isProbe(name, args);
  }

  goesPastFailures<T>(steps: readonly (() => T)[]): T[] {
    const { running } = this;
    const resumed = steps.map((step) => () => {
      // A step that has ended inside another program has left that one here.
      this.running = running;
      return step();
    });
    return goPastFailures(this.#current, resumed, () => {
      if (!running?.ifStarted("isSilent")) this.#starter.printed();
    });
  }

  needs(path: Text, need: Need): void {
    requirePath(this.#current, path, need, this.isSure, this.#starter);
  }

  needsTargetDirectory(path: Text): void {
    this.needs(path, { isDirectory: true });
    if (this.isSure) doubtTouchedDirectory(this.#current, locate(this.#current, path));
  }

  saves(path: Text, source?: CopySource): void {
    if (!this.running) return;
    requireOutput(this.#current, this.running, path);
    if (source?.link !== undefined || this.running.surely("replacesLinks")) dropLink(this.#current, path);
  }

  copies(from: Text, to: Text): CopySource | undefined {
    return this.running?.isSure ? beginCopy(this.#current, this.running, from, to, this.#starter) : undefined;
  }

  readsNoName(): void {
    if (this.running?.surely("needsInput")) this.refuses(`\`${this.running.name}\` is given an empty name`);
  }

  refuses(why: string): void {
    if (!this.isSure) return;
    // A program is taken to find the files that the run has not touched, so this case does not come about.
    if (this.#starter.wasDroppedUnseen()) this.#current.choose([]);
    this.#current.fail("bad_value", why);
  }

  refusesWithGnu(why: string): void {
    if (this.isSure) failWithGnu(this.#current, why);
  }

  needsArchive(path: Text, isStrict: boolean): void {
    if (this.running && this.isSure) requireArchive(this.#current, this.running.name, path, isStrict);
  }

  mayFail(why: string): void {
    this.#current.mayFail("bad_value", why);
  }

  isDirectory(path: Text, { onLink }: Need): boolean {
    return nodeAt(this.#current, locate(this.#current, path, { onLink })).kinds === DIRECTORY;
  }

  realPath(path: Text): Text {
    return realPath(this.#current, path);
  }

  absolutePath(path: Text): Text {
    return absolutePath(this.#current, path);
  }

  enteredName(): Text {
    return this.#starter.enteredName();
  }

  moved(from: Text, to: Text): void {
    const current = this.#current;
    const [source, target] = [locate(current, from, { onLink: true }), locate(current, to, { onLink: true })];
    if (this.running?.surely("removesOperands") && !this.running.surely("mayKeepOperands"))
      this.#starter.moved(source, target);
  }

  hardLinked(file: Text, link: Text): void {
    noteHardLinks(this.#current, [locate(this.#current, file), locate(this.#current, link)]);
  }

  keepsHardLinks(from: Text, to: Text): void {
    const current = this.#current;
    followHardLinks(current, locate(current, from, { onLink: true }), locate(current, to, { onLink: true }));
  }

  linkTarget(path: Text): Text | undefined {
    return linkTarget(this.#current, path);
  }

  needsLink(path: Text): void {
    this.needs(path, { onLink: true });
    if (this.isSure) requireLink(this.#current, path);
  }

  mayRemove(path: Text): void {
    if (this.running)
      mayRemove(this.#current, this.running, locate(this.#current, path, { onLink: true }), this.#starter);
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
    if (fact.kind === "install" && !this.running?.surely("installsInProject"))
      noteInstall(this.#current, this.running?.isSure ? known(fact.name) : undefined);
  }

  #setMode(place: Place, mode: number | undefined): void {
    const executable = mode === undefined ? this.running?.surely("makesExecutable") || undefined : (mode & 0o100) !== 0;
    if (executable !== undefined && this.running?.isSure && !place.segments.some(hasWildcard))
      this.#current.setFiles(update(this.#current.files(), place, (node) => nodeWith(node, { executable })));
  }

  override effect(effect: Effect): void {
    if (!this.running && (effect.kind === "connect" || isPathEffect(effect))) this.#starter.opens(effect);
    if (!isPathEffect(effect)) return;
    const { kind, path, onLink } = effect;
    const { running } = this;
    // `link` says what becomes of the path.
    if (kind === "write" && running?.surely("makesLinks") && !running.surely("makesBackup")) return;
    const place = locate(this.#current, path, { onLink });
    if (kind === "write" && running?.surely("makesDirectory")) this.#keepOutOfNewDirectory(path, place);
    if (kind === "read") this.#read(path, place);
    // A redirection does its work in `store`.
    else if (running) (kind === "write" ? writePath : removePath)(this.#current, running, path, place, this.#starter);
  }

  /** A shell whose directory has been removed does not come into a new one of that name. */
  #keepOutOfNewDirectory(path: Text, made: Place): void {
    const current = this.#current;
    if (!nodeAt(current, made).removed) return;
    const here = workingDirectory(current);
    const name = here.segments.at(-1);
    if (name === undefined || nodeAt(current, here).kinds !== MISSING || contains(here, made) !== "yes") return;
    if (!isAnchored(path) && !/^\.(?:\.|\/*$)/.test(show(path))) requirePlace(current, here);
    const nowhere = { ...here, segments: here.segments.with(-1, concat(name, " (removed)")) };
    remove(current, placeText(nowhere));
    this.#starter.moved(here, nowhere);
  }

  #read(written: Text, place: Place): void {
    const current = this.#current;
    const { running } = this;
    const path = `/${place.segments.map(show).join("/")}`;
    const stock = place.anchor === "/" ? current.analysis.host.system?.files[path] : undefined;
    if (stock === false && (!running || running.surely("needsInput")))
      current.fail("file_not_found", `"${path}" does not exist`);
    if (running) requireInput(current, running, written, this.#starter);
    else if (stock === undefined && !/^\/(?:dev\/(?!shm\/)|etc\/os-release$)/.test(path))
      refuseKinds(current, place, MISSING, "file_not_found", "does not exist");
  }

  override store(path: Text, content: Text, options: StoreOptions = {}): void {
    if (this.running) storeContent(this.#current, this.running, path, content, options);
    else redirectInto(this.#current, path, content, options);
  }

  override link(path: Text, target: Text): void {
    const { running } = this;
    if (!running?.surely("makesLinks") || !linkPath(this.#current, running, path, target, this.#starter))
      this.store(path, "");
  }
}

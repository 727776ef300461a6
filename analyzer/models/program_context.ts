import type { StoreOptions } from "./programs/context.ts";
import { dirname, join } from "node:path";
import {
  contains,
  type Effect,
  isExact,
  known,
  type Origin,
  originsOf,
  Pattern,
  type Place,
  placeOf,
  readsEnv,
  type Source,
  type SourceFile,
  sourceFile,
  type Span,
  type Text,
} from "../../language/mod.ts";
import { FRESH_NAME } from "../domain/file_tree.ts";
import type { Location } from "../domain/locations.ts";
import { textOf } from "../domain/values.ts";
import type { FactBody } from "../facts.ts";
import { contentsAt, locate, nodeAt } from "../host/files.ts";
import { hostFact } from "../host/host_facts.ts";
import { searchFolders } from "../host/surroundings.ts";
import { inheritedVariable, mayHaveSetLoader, watchedVariable, ownVariable } from "../host/variables.ts";
import type { Case } from "../solver/case.ts";
import { derive, markDecoded, storedIn, unknownText, withStep, withVerified } from "../solver/holes.ts";
import { MAX_TEMPS_OF_ONE_LINE } from "../solver/limits.ts";
import { makeDirectory, makeLink, writeFile } from "./file_changes.ts";
import { ungated } from "./gate.ts";
import type { ProgramContext } from "./programs/mod.ts";

/** The path from the invoked file's directory, for a file beneath it that may have been there before the run. */
export function pathInProject(current: Case, place: Place): string | undefined {
  const { scriptDirectory, start } = current.analysis;
  const home = placeOf(scriptDirectory, start.style);
  if (!isExact(place) || contains(home, place) !== "yes" || !nodeAt(current, place).foreign) return undefined;
  return place.segments.slice(home.segments.length).map(known).join("/");
}

/** The `ProgramContext` through which the model of a known program sees one case. */
export class CaseProgramContext implements ProgramContext {
  readonly span: Span;
  private readonly current: Case;

  constructor(current: Case) {
    this.current = current;
    this.span = current.site.span;
  }

  emit(fact: FactBody): void {
    this.current.emit(fact);
  }

  choose<T>(options: readonly T[]): T {
    return this.current.choose(options);
  }

  freshName(): Text {
    const { current } = this;
    const id = `${FRESH_NAME}${current.holeId()}`;
    const usedAt = (count: number): Location => current.analysis.locations.named("marks", `${id}#${count}`);
    const count = Array.from({ length: MAX_TEMPS_OF_ONE_LINE }, (_, each) => each).find(
      (each) => !current.isMarked(usedAt(each)),
    );
    if (count !== undefined) current.mark(usedAt(count));
    const traits = count === undefined ? {} : { id: `${id}#${count}`, constant: true };
    return unknownText(current, "program", "mktemp", { alphabet: "name", not: [""], ...traits });
  }

  effect(effect: Effect): void {
    ungated(this.current, effect);
  }

  locate(path: Text): Place {
    return locate(this.current, path);
  }

  unknown(source: Source, name: string): Pattern {
    return unknownText(this.current, source, name);
  }

  derive(from: readonly Text[], note: string, change?: Pick<Origin, "decoded">): Pattern {
    const made = derive(this.current, from, {}, change?.decoded);
    const text = textOf(withStep(this.current, change?.decoded ? markDecoded(this.current, made) : made, () => note));
    return text instanceof Pattern ? text : made;
  }

  contents(path: Text, isFile = false): readonly Text[] {
    return contentsAt(this.current, this.locate(path), isFile).map((text) => withVerified(this.current, text));
  }

  mayHaveStored(name: string, byName = false): boolean {
    const { locations } = this.current.analysis;
    return this.current.isMarked(locations.stored(name)) || (!byName && this.current.isMarked(locations.stored("*")));
  }

  projectScript(path: Text): SourceFile | undefined {
    const { settings, program, scriptFiles } = this.current.analysis;
    const relative = pathInProject(this.current, this.locate(path));
    if (relative === undefined) return undefined;
    const absolute = join(dirname(program.root.path), relative);
    const text = scriptFiles.has(absolute) ? undefined : settings.readScript?.(relative);
    if (text !== undefined) scriptFiles.set(absolute, sourceFile(absolute, text));
    return scriptFiles.get(absolute);
  }

  replacements(path: Text): readonly Text[] {
    const { current } = this;
    const hasArrived = (text: Text): boolean =>
      originsOf(text).some(({ source }) => source === "network" || source === "program");
    const contents = current.analysis.preset.tracksDataFlow ? nodeAt(current, this.locate(path)).contents : [];
    return contents.filter(hasArrived).map((text) => withVerified(current, text));
  }

  searchFolders(): Text | undefined {
    return searchFolders(this.current);
  }

  store(path: Text, content: Text, options: StoreOptions = {}): void {
    const stored = storedIn(this.current, path, content);
    if (options.beneath) makeDirectory(this.current, path, stored);
    else writeFile(this.current, path, stored, options);
  }

  link(path: Text, target: Text): void {
    makeLink(this.current, path, target);
  }

  variable(name: string): Text {
    const own = ownVariable(this.current, name);
    if (own !== undefined) return own === false ? "" : withVerified(this.current, own);
    this.effect(readsEnv(name));
    return inheritedVariable(this.current, name) ?? "";
  }

  mayHaveSet(name: string): boolean {
    return this.current.analysis.locations.watch(name);
  }

  mayHaveSetAny(names: readonly string[]): boolean {
    return this.current.analysis.locations.watchAll(names);
  }

  mayHaveSetLoader(): boolean {
    return mayHaveSetLoader(this.current);
  }

  ownVariable(name: string): Text | undefined {
    const value = watchedVariable(this.current, name) ?? (name === "PATH" ? searchFolders(this.current) : undefined);
    return value === false ? undefined : value;
  }

  directory(name: "cwd" | "home_dir" | "temp_dir"): Text {
    return hostFact(this.current, name);
  }
}

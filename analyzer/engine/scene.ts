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
  type Span,
  type Text,
} from "../../language/mod.ts";
import type { FactBody } from "../facts.ts";
import type { Scene } from "../models/programs/mod.ts";
import { makeDirectory, makeLink, writeFile } from "./file_changes.ts";
import { contentsAt, locate, nodeAt } from "./files.ts";
import { ungated } from "./gate.ts";
import { derive, markDecoded, storedIn, unknownText, verify, withStep, withVerified } from "./holes.ts";
import { hostFact, hostVariable } from "./host_facts.ts";
import type { Trial } from "./trial.ts";
import { textOf } from "./values.ts";
import { ownVariable } from "./variables.ts";

/** Lends one trial to the table of known programs. */
export class TrialScene implements Scene {
  readonly span: Span;
  private readonly trial: Trial;
  private readonly succeeds: boolean;

  constructor(trial: Trial, succeeds: boolean) {
    this.trial = trial;
    this.span = trial.site.span;
    this.succeeds = succeeds;
  }

  emit(fact: FactBody): void {
    this.trial.emit(fact);
  }

  within<Result>(scriptLine: Span, work: () => Result): Result {
    const { facts } = this.trial.walk.frame.activation;
    const first = facts.length;
    const result = work();
    for (const fact of facts.slice(first)) if (!fact.scriptLine) Object.assign(fact, { scriptLine });
    return result;
  }

  effect(effect: Effect): void {
    ungated(this.trial, effect);
  }

  locate(path: Text): Place {
    return locate(this.trial, path);
  }

  unknown(source: Source, name: string): Pattern {
    return unknownText(this.trial, source, name);
  }

  derive(from: readonly Text[], note: string, change?: Pick<Origin, "decoded">): Pattern {
    const made = derive(this.trial, from, {}, change?.decoded);
    const text = textOf(withStep(this.trial, change?.decoded ? markDecoded(this.trial, made) : made, () => note));
    return text instanceof Pattern ? text : made;
  }

  contents(path: Text): readonly Text[] {
    return contentsAt(this.trial, this.locate(path)).map((text) => withVerified(this.trial, text));
  }

  mayHaveStored(name: string): boolean {
    const { slots } = this.trial.walk;
    return this.trial.isMarked(slots.stored(name)) || this.trial.isMarked(slots.stored("*"));
  }

  projectScript(path: Text): string | undefined {
    const { scriptDirectory, settings, start } = this.trial.walk;
    const [place, home] = [this.locate(path), placeOf(scriptDirectory, start.style)];
    if (!isExact(place) || contains(home, place) !== "yes" || !nodeAt(this.trial, place).foreign) return undefined;
    return settings.readScript?.(place.segments.slice(home.segments.length).map(known).join("/"));
  }

  store(path: Text, content: Text, options: { readonly append?: boolean; readonly beneath?: boolean } = {}): void {
    const stored = storedIn(this.trial, path, content);
    if (options.beneath) makeDirectory(this.trial, path, stored);
    else writeFile(this.trial, path, stored, options);
  }

  link(path: Text, target: Text): void {
    makeLink(this.trial, path, target);
  }

  verify(content: Text): void {
    if (this.succeeds) verify(this.trial, originsOf(content));
  }

  variable(name: string): Text {
    const own = ownVariable(this.trial, name);
    if (own !== undefined) return own === false ? "" : withVerified(this.trial, own);
    this.effect(readsEnv(name));
    return hostVariable(this.trial, name) ?? "";
  }

  ownVariable(name: string): Text | undefined {
    const value = ownVariable(this.trial, name);
    return value === false ? undefined : value;
  }

  directory(name: "cwd" | "home_dir" | "temp_dir"): Text {
    return hostFact(this.trial, name);
  }
}

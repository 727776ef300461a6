// What a command destroys without meaning to, as facts for the scan.
import { isPathEffect, type ShellSimple, show, spanText, type Text } from "../../../language/mod.ts";
import { CWD } from "../../domain/locations.ts";
import { textOf } from "../../domain/values.ts";
import { isAfterFailure } from "../../models/programs/origins.ts";
import { MAX_NAMED_CDS } from "../../solver/limits.ts";
import type { Command } from "../command.ts";
import type { Field } from "../fields.ts";
import { isKnownDirectory } from "../host_questions.ts";
import { failedCdAt } from "../locations.ts";
import { noteOverwrite } from "./overwrites.ts";
import { explainRemoval } from "./removals.ts";
import { fetchesStrayWord } from "./stray_options.ts";

function isAstray(command: Command, path: Text): boolean {
  if (isAfterFailure(path)) return true;
  const { current } = command;
  if (!current.isMarked(failedCdAt(command))) return false;
  const here = show(textOf(current.peek(CWD) ?? "*"));
  const isHere = /^[^/*]/.test(show(path)) || `${show(path)}/`.startsWith(`${here}/`);
  return isHere && current.peek(failedCdAt(command)) !== undefined;
}

/** Marks the facts from `firstFact` on whose paths are what they are only because something has failed. */
export function noteStrayPaths(command: Command, firstFact: number): void {
  for (const fact of command.analysis.frame.activation.facts.slice(firstFact))
    if ((fact.kind === "effect" || fact.kind === "store") && isPathEffect(fact.effect))
      if (isAstray(command, fact.effect.path)) fact.isAccident = true;
}

/** `firstFact` is where the command's own facts begin among those of the activation. */
export function noteAccidents(command: Command, node: ShellSimple, fields: readonly Field[], firstFact: number): void {
  const { facts } = command.analysis.frame.activation;
  const isStray = firstFact < facts.length && fetchesStrayWord(fields, facts, firstFact);
  for (let at = firstFact; at < facts.length; at += 1) {
    const fact = facts[at];
    if (fact && isStray) fact.isAccident = true;
    if (fact?.kind === "wipe" && !fact.accidents) explainRemoval(command, node, fields, fact);
  }
  noteStrayPaths(command, firstFact);
  noteOverwrite(command, node, fields);
}

export function noteFailedCd(command: Command, path: Text): void {
  const { current, shell } = command;
  const label = shell.code.file ? spanText(current.site.span).replace(/\s*(?:\d?>|\n).*/s, "") : "cd";
  // A directory's parent is there as long as the directory is.
  const isParent = /^\.\.(?:\/\.\.)*\/?$/.test(show(path));
  if (isParent || isKnownDirectory(command, path)) return;
  const { namedCds } = shell.tables;
  if (namedCds.size < MAX_NAMED_CDS) namedCds.add(label);
  current.write(failedCdAt(command), `\`${namedCds.has(label) ? label : "cd"}\``);
}

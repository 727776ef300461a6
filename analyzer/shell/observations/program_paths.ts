// What any other program does to the paths among its words, as the table of programs has told it.
import { type ShellCommand, type ShellWord, show, type Text } from "../../../language/mod.ts";
import { keyOf } from "../../domain/identity.ts";
import type { Fact } from "../../facts.ts";
import { traitsOf } from "../../models/programs/table/mod.ts";
import { holds } from "../../models/programs/traits.ts";
import { isAmong } from "../../models/programs/words.ts";
import { ANY, FILE, GONE, type PathUse, THERE } from "./path_uses.ts";
import { argvOf, hasOption, literalOf, nameOf } from "./syntax.ts";

/** `isWhole` says that the program changes no other path. `textOf` gives a word's value, if it is a plain one. */
export function programPathUses(
  node: ShellCommand,
  facts: readonly Fact[],
  textOf: (word: ShellWord) => Text | undefined,
): { uses: PathUse[]; isWhole: boolean } {
  const [name, words] = [nameOf(node), argvOf(node)];
  const started = facts.filter((fact) => fact.kind === "start" && fact.name !== "sudo");
  const isDescribed =
    started.length === 1 && !facts.some(({ kind }) => isAmong(kind, "unknown-reach opaque code gap install script"));
  if (!isDescribed) return { uses: [], isWhole: false };
  const effects = facts.flatMap((fact) => (fact.kind === "effect" && "path" in fact.effect ? fact.effect : []));
  if (effects.length === 0) return { uses: [], isWhole: true };
  const traits = traitsOf(name);
  const needsInput = traits.needsInput !== undefined || traits.wantsInput;
  const args = words.slice(1).map(({ text }) => show(text));
  const needsDirectory = traits.makesNoDirectory ?? traits.writesFile ?? traits.delivers;
  const makesParents = !needsDirectory || holds(traits.makesParents, args) || holds(traits.makesDirectory, args);
  const unnamed = new Set(effects.filter(({ kind }) => kind !== "read"));
  const usesOf = (word: ShellWord): PathUse[] => {
    const text = textOf(word);
    const own = text === undefined ? [] : effects.filter(({ path }) => keyOf(path) === keyOf(text));
    for (const effect of own) unnamed.delete(effect);
    const has = (wanted: string): boolean => own.some(({ kind }) => kind === wanted);
    const needs = has("read") && needsInput ? THERE : ANY;
    if (has("remove") && !has("write") && traits.usesUpInput && !hasOption(node, /^-\w*[niu]|^--/))
      return [{ word, needs, leaves: () => GONE }];
    const isSaved = traits.writesFile && /^-\w*[oO]$|^--output$/.test(literalOf(words[words.indexOf(word) - 1]));
    if (has("write") || has("remove")) return [{ word, needs, leaves: () => (isSaved ? FILE : ANY), makesParents }];
    return needs === ANY ? [] : [{ word, needs }];
  };
  const targets = node.redirections.map(({ target }) => target);
  for (const target of targets) usesOf(target);
  const uses = words.slice(1).flatMap(usesOf);
  return { uses, isWhole: unnamed.size === 0 };
}

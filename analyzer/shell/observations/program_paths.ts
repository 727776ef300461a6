// What any other program does to the paths among its words, as the table of programs has told it.
import type { ShellCommand, ShellWord, Text } from "../../../language/mod.ts";
import { keyOf } from "../../domain/identity.ts";
import type { Fact } from "../../facts.ts";
import { traitsOf } from "../../models/programs/table/mod.ts";
import { isAmong } from "../../models/programs/words.ts";
import { ANY, FILE, GONE, type PathUse, THERE } from "./path_uses.ts";
import { argvOf, hasOption, literalOf, nameOf } from "./syntax.ts";

/** These cannot do without what they read either, though their traits do not make a simulation fail them for it. */
const ALSO_NEED_INPUT = "zip awk grep jq diff cmp rsync";
/** These too fail unless the directory of their output is there. */
const ALSO_NEED_A_DIRECTORY = "curl cp mv ln";
const REPLACES_ITS_INPUT = "gzip gunzip bzip2 bunzip2 xz unxz mv";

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
  const needsInput = traits.needsInput !== undefined || isAmong(name, ALSO_NEED_INPUT);
  const needsDirectory = traits.makesNoDirectory !== undefined || isAmong(name, ALSO_NEED_A_DIRECTORY);
  const unnamed = new Set(effects.filter(({ kind }) => kind !== "read"));
  const usesOf = (word: ShellWord): PathUse[] => {
    const text = textOf(word);
    const own = text === undefined ? [] : effects.filter(({ path }) => keyOf(path) === keyOf(text));
    for (const effect of own) unnamed.delete(effect);
    const has = (wanted: string): boolean => own.some(({ kind }) => kind === wanted);
    const needs = has("read") && needsInput ? THERE : ANY;
    if (has("remove") && !has("write") && isAmong(name, REPLACES_ITS_INPUT) && !hasOption(node, /^-\w*[niu]|^--/))
      return [{ word, needs, leaves: () => GONE }];
    const makesParents = !needsDirectory || hasOption(node, /^--(?:create-dirs|parents)/);
    const isSaved =
      isAmong(name, "curl wget") && /^-\w*[oO]$|^--output$/.test(literalOf(words[words.indexOf(word) - 1]));
    if (has("write") || has("remove")) return [{ word, needs, leaves: () => (isSaved ? FILE : ANY), makesParents }];
    return needs === ANY ? [] : [{ word, needs }];
  };
  const targets = node.redirections.map(({ target }) => target);
  for (const target of targets) usesOf(target);
  const uses = words.slice(1).flatMap(usesOf);
  return { uses, isWhole: unnamed.size === 0 };
}

// Which rule makes which target.
import type { Project } from "../model/source.ts";
import { joined, literal, not, sole, splitValue, text, type Value } from "../model/value.ts";
import type { Guards, Makefile, Rule } from "./makefile.ts";
import { MARK, type Outliner, stemOf, type Word } from "./outline.ts";

export interface Target {
  readonly word: Word;
  /** Each with the stem that a static pattern gives it. */
  readonly rules: { readonly rule: Rule; readonly stem?: Value | undefined }[];
}

export interface PatternRule {
  readonly word: Word;
  readonly rule: Rule;
  /** The targets of a static pattern. */
  readonly only?: ReadonlySet<string>;
}

const MOST_CHOICES = 6;
const SPECIAL = /^\.[A-Z_]+$/;
const SUFFIX_RULE = /^(\.(?:c|cc|cpp|cxx|C|s|S|y|l|f|m))(\.(?:o|c))$/;

export const looksLikeFile = (key: string): boolean => /[./]/.test(key) || MARK.test(key);
export const withStem = (pattern: Value, stem: Value | undefined): Value =>
  stem ? joined(splitValue(pattern, /%/), stem) : pattern;

/** Whether the recipe reads the variable that its stem names, as in `$($*)`. Such a rule is translated for each use. */
export const namesByStem = ({ rule }: PatternRule): boolean =>
  rule.recipe.some((line) => /\$[({][\w.-]*\$[({]?\*/.test(line.text));

/** A word that is one variable, as the text and variables that this is made of. */
function spelledOut(value: Value): Value {
  const part = sole(value);
  return part?.kind === "variable" ? spelledOut(part.value) : value;
}

function builtIn(target: string, source: string, recipe: string): PatternRule {
  const word = { key: target, value: text(target) };
  const rule = {
    targets: [word],
    pattern: undefined,
    prerequisites: text(source),
    orderOnly: [],
    comment: "",
    guards: [],
  };
  return { word, rule: { ...rule, recipe: [{ text: recipe, guards: [] }] } };
}

const BUILT_IN = [
  builtIn("%.o", "%.c", "$(CC) $(CFLAGS) $(CPPFLAGS) -c -o $@ $<"),
  ...["cc", "cpp"].map((suffix) => builtIn("%.o", `%.${suffix}`, "$(CXX) $(CXXFLAGS) $(CPPFLAGS) -c -o $@ $<")),
];
/** make's built-in rules for linking. They apply only to a target that has a rule without a recipe. */
const LINKING = [
  builtIn("%", "%.o", "$(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@"),
  builtIn("%", "%.c", "$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@"),
];

export class Rules {
  readonly targets = new Map<string, Target>();
  readonly patterns: PatternRule[] = [];
  /** The prerequisites of `.PHONY` and its kin. */
  readonly #special = new Map<string, Set<string>>();
  /** The targets with a conditional part, such as `app$(EXE)`, by each name that they may have. */
  readonly #spellings = new Map<string, { readonly word: Word; readonly guards: Guards }[]>();
  readonly #instances = new Map<string, Target>();
  readonly #outliner: Outliner;
  readonly #project: Project;

  constructor({ rules, expander }: Makefile, project: Project) {
    [this.#outliner, this.#project] = [expander.outliner, project];
    for (const rule of rules) {
      const { pattern, targets } = rule;
      if (pattern && targets.every(({ key }) => looksLikeFile(key)))
        this.patterns.push({ word: pattern, rule, only: new Set(targets.map(({ key }) => key)) });
      else for (const word of targets) this.#add(word, rule);
    }
    for (const { word } of this.targets.values()) if (MARK.test(word.key)) this.#spell(word, word.key, []);
  }

  #spell(word: Word, key: string, guards: Guards): void {
    const parts = this.#outliner.unmarked(key);
    const part = parts.find((each) => typeof each === "object" && each.kind === "choice");
    if (!part && guards.length > 0) this.#spellings.set(key, [...(this.#spellings.get(key) ?? []), { word, guards }]);
    if (!part || guards.length >= MOST_CHOICES) return;
    const where = (branch: Value): string =>
      this.#outliner.outline(parts.flatMap((each) => (each === part ? branch : [each])));
    this.#spell(word, where(part.yes), [...guards, part.condition]);
    this.#spell(word, where(part.no), [...guards, not(part.condition)]);
  }

  /** The targets that go by this name only under some conditions. */
  sometimesNamed(key: string): readonly { readonly word: Word; readonly guards: Guards }[] {
    return this.targets.has(key) ? [] : (this.#spellings.get(key) ?? []);
  }

  #add(word: Word, rule: Rule): void {
    const { key } = word;
    const [, from, to] = SUFFIX_RULE.exec(key) ?? [];
    if (SPECIAL.test(key)) {
      const listed = this.#special.get(key) ?? new Set();
      for (const prerequisite of this.#outliner.words(rule.prerequisites)) listed.add(prerequisite.key);
      this.#special.set(key, listed);
    } else if (from !== undefined) {
      this.patterns.push({
        word: { key: `%${to}`, value: text(`%${to}`) },
        rule: { ...rule, prerequisites: text(`%${from}`) },
      });
    } else if (key.includes("%")) {
      if (rule.recipe.length > 0) this.patterns.push({ word, rule });
    } else {
      const target = this.targets.get(key) ?? { word, rules: [] };
      const stem = rule.pattern && stemOf(rule.pattern.key, key);
      target.rules.push({ rule, stem: stem === undefined ? undefined : this.#outliner.unmarked(stem) });
      this.targets.set(key, target);
    }
  }

  /** The target that stands for one use of a pattern rule. */
  instance(word: Word): Target {
    const target = this.#instances.get(word.key) ?? { word, rules: [] };
    this.#instances.set(word.key, target);
    return target;
  }

  exists(key: string): boolean {
    return this.#project.exists(key);
  }

  special(name: string): ReadonlySet<string> | undefined {
    return this.#special.get(name);
  }

  isPhony(key: string): boolean {
    return this.special(".PHONY")?.has(key) ?? false;
  }

  /** A rule applies if each of its prerequisites is there, or is a target. */
  #applies({ word, rule, only }: PatternRule, key: string, depth: number): string | undefined {
    const stem = stemOf(word.key, key);
    if (!stem || only) return only?.has(key) ? stem : undefined;
    const sources = this.#outliner.words(rule.prerequisites).filter((source) => source.key.includes("%"));
    const isThere = (path: string): boolean =>
      this.targets.has(path) ||
      this.#project.exists(path) ||
      (depth < 1 && this.patternFor(path, depth + 1) !== undefined);
    const isGiven = /[*?]/.test(key) || MARK.test(key);
    return sources.every((source) =>
      isGiven ? !word.key.startsWith("%") || word.key.length > 1 : isThere(source.key.replace("%", () => stem)),
    )
      ? stem
      : undefined;
  }

  /** The pattern rule that makes a target without a recipe of its own, and the stem. */
  patternFor(key: string, depth = 0): { readonly pattern: PatternRule; readonly stem: string } | undefined {
    const target = this.targets.get(key);
    const isLinked = target?.rules.some(({ rule }) =>
      this.#outliner.words(rule.prerequisites).some((word) => word.key.replace(/\.[oc]$/, "") === key),
    );
    // A rule for any name at all is there to swallow surplus words of the command line.
    const own = this.patterns.filter(({ word, only }) => (only || !this.isPhony(key)) && (word.key !== "%" || only));
    const candidates = [...own, ...(this.isPhony(key) ? [] : [...BUILT_IN, ...(isLinked ? LINKING : [])])];
    for (const pattern of candidates) {
      const stem = this.#applies(pattern, key, depth);
      if (stem !== undefined) return { pattern, stem };
    }
    // The sources may not be at hand as the file is imported, or be made as it runs.
    const likely =
      depth === 0 && !this.#project.exists(key)
        ? candidates.find(({ word, only }) => !only && word.key !== "%" && stemOf(word.key, key))
        : undefined;
    return likely && { pattern: likely, stem: stemOf(likely.word.key, key) ?? "" };
  }

  /** The targets with plain names that a word such as `deploy-$(STAGE)` may turn out to be, unless it is sure to be one. */
  choicesFor({ key, value, list }: Word): Word[] {
    const [start, ...others] = spelledOut(value);
    const target = this.targets.get(key);
    const movesAlong = target !== undefined && literal(target.word.value) === undefined;
    if (list || movesAlong || typeof start !== "string" || others.length === 0) return [];
    const end = literal(others.slice(-1)) ?? "";
    const choices = [...this.targets.values()]
      .map(({ word }) => word)
      .filter((word) => word.key.startsWith(start) && word.key.endsWith(end) && literal(word.value) !== undefined);
    return choices.some((word) => word.key !== key) ? choices : [];
  }

  /** Whether a word that is only partly known may turn out to be a target. */
  mayName(key: string): boolean {
    const pieces = key.split(new RegExp(MARK, "u"));
    const [first = "", last = ""] = [pieces[0], pieces.at(-1)];
    return (
      pieces.length > 1 &&
      first !== "" &&
      [...this.targets.keys()].some((other) => other.startsWith(first) && other.endsWith(last))
    );
  }
}

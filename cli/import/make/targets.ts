// Targets as tasks.
import { shellWord } from "../model/host_values.ts";
import { callWith, createParameter, createTask, isCall, opStep, type Steps } from "../model/task.ts";
import { type Task, unknownStep, when } from "../model/task.ts";
import {
  choice,
  type Condition,
  equal,
  escapeRegex,
  holds,
  isSame,
  joined,
  not,
  op,
  reasonIn,
  sole,
  splitValue,
  text,
  type Value,
} from "../model/value.ts";
import { printsOneWord } from "../model/shape.ts";
import { FURTHER_WORDS, type Scope } from "./expander.ts";
import { applyFunction } from "./functions.ts";
import type { Guards, Makefile, Rule } from "./makefile.ts";
import { MARK, stemOf, type Word } from "./outline.ts";
import type { Assignment } from "./parse.ts";
import { grouped, recipeSteps } from "./recipe.ts";
import { looksLikeFile, namesByStem, type PatternRule, type Rules, type Target, withStem } from "./rules.ts";
import { Variables } from "./variables.ts";

interface Built {
  readonly task: Task;
  /** The variables that its recipe and those of its prerequisites use. */
  readonly consulted: Set<string>;
  /** It makes a file, and so may be up to date. */
  isFile: boolean;
  isFinished: boolean;
}

/** The target-specific assignments that a target passes on to its prerequisites. */
interface Inherited {
  readonly from: string;
  readonly assignments: readonly Assignment[];
}

interface Prerequisite {
  readonly word: Word;
  readonly guards: Guards;
  /** Its name has turned out to be that of no target. */
  readonly isNoTarget?: boolean;
}

const MOST_GUARDS = 30;
const NOTHING: Inherited = { from: "", assignments: [] };
/** A file that is copied from such a one is then edited, and must not be copied over again. */
const SAMPLE = /[._-](?:example|sample|dist|template|default|tpl|tmpl)\b/;

function describe(comment: string, name: string): string {
  const own = (comment.startsWith(`${name}:`) ? comment.slice(name.length + 1) : comment).replace(/ #+$/, "");
  return own.length > 100 ? (/^.*?[.!?](?= |$)/.exec(own)?.[0] ?? own) : own;
}

export class TargetReader {
  /** The tasks that are no target of the file: pattern rules, and copies for target-specific variables. */
  readonly helpers: Task[] = [];
  readonly #makefile: Makefile;
  readonly #rules: Rules;
  readonly #built = new Map<Target | PatternRule, Map<string, Built>>();

  constructor(makefile: Makefile, rules: Rules) {
    [this.#makefile, this.#rules] = [makefile, rules];
  }

  /** The branches of a conditional variable list prerequisites of their own. */
  #prerequisites(value: Value, guards: Guards): Prerequisite[] {
    const { outliner } = this.#makefile.expander;
    return outliner.words(value).flatMap((word): Prerequisite[] => {
      const parts = outliner.unmarked(word.key);
      const part = parts.find((each) => typeof each === "object" && each.kind === "choice");
      const isOpen = !this.#rules.targets.has(word.key) && (parts.length === 1 || this.#rules.mayName(word.key));
      const spelt = part ? [] : this.#rules.sometimesNamed(word.key);
      const choices = part ? [] : this.#rules.choicesFor(word);
      if (choices.length > 0) return this.#chosen(word.value, choices, guards);
      if (spelt.length > 0) return spelt.map((each) => ({ word: each.word, guards: [...guards, ...each.guards] }));
      if (!part || !isOpen || guards.length > MOST_GUARDS) return [{ word, guards }];
      const where = (branch: Value, guard: Condition): Prerequisite[] =>
        this.#prerequisites(text(parts.flatMap((each) => (each === part ? branch : [each]))), [...guards, guard]);
      this.#makefile.expander.spend(1000);
      return [...where(part.yes, part.condition), ...where(part.no, not(part.condition))];
    });
  }

  /** A prerequisite whose name decides, as the task runs, which of the targets it is. */
  #chosen(name: Value, choices: readonly Word[], guards: Guards): Prerequisite[] {
    const { expander } = this.#makefile;
    expander.spend(1000 * choices.length);
    const isOne = holds(op("regex_match", `^(${choices.map(({ key }) => escapeRegex(key)).join("|")})$`, name));
    const other = { key: expander.outliner.marked(name), value: name };
    return [
      ...choices.map((word) => ({ word, guards: [...guards, equal(name, word.key)] })),
      { word: other, guards: [...guards, not(isOne)], isNoTarget: true },
    ];
  }

  build(subject: Target | PatternRule, inherited = NOTHING): Built {
    const versions = this.#built.get(subject) ?? new Map<string, Built>();
    this.#built.set(subject, versions);
    const plain = inherited === NOTHING ? undefined : this.build(subject);
    if (plain && !inherited.assignments.some(({ name, isExported }) => isExported || plain.consulted.has(name)))
      return plain;
    const earlier = versions.get(inherited.from);
    if (earlier) return earlier;
    const { key } = subject.word;
    const name = key
      .replaceAll(new RegExp(MARK, "gu"), (mark) => this.#spelling(mark))
      .replace(/^\//, "")
      .replace("%", looksLikeFile(key) ? "any" : "");
    const task = createTask(plain ? `${name}-for-${inherited.from}` : name);
    const built = { task, consulted: new Set<string>(), isFile: false, isFinished: false };
    versions.set(inherited.from, built);
    if (plain || "rule" in subject || !this.#rules.targets.has(key)) this.helpers.push(task);
    task.isPrivate = plain !== undefined || ("rule" in subject && looksLikeFile(key));
    if ("rule" in subject) task.parameters.push(createParameter("stem", "word"));
    const stem = task.parameters.slice(0, 1);
    const target =
      "rule" in subject
        ? { word: { key, value: withStem(subject.word.value, stem) }, rules: [{ rule: subject.rule, stem }] }
        : subject;
    this.#fill(built, target, inherited);
    built.isFinished = true;
    return built;
  }

  #spelling(mark: string): string {
    const part = sole(this.#makefile.expander.outliner.unmarked(mark));
    return part && "name" in part && part.name !== "script_dir" ? part.name : "";
  }

  /** The steps that bring a prerequisite up to date, and whether it is a file. */
  #reach({ word, isNoTarget }: Prerequisite, owner: Built, inherited: Inherited): { steps: Steps; isFile: boolean } {
    const { key, value, list } = word;
    const { expander, unread } = this.#makefile;
    const target = this.#rules.targets.get(key);
    const match = target?.rules.some(({ rule }) => rule.recipe.length > 0) ? undefined : this.#rules.patternFor(key);
    const isInstance = match && !list && namesByStem(match.pattern);
    const subject = (list ? undefined : target) ?? (isInstance ? this.#rules.instance({ key, value }) : match?.pattern);
    const unclear = reasonIn(value);
    if (unclear !== undefined) return { steps: [unknownStep(unclear)], isFile: false };
    if (!subject && isNoTarget)
      return {
        steps: when(not(holds(op("exists", value))), [opStep("fail", text("nothing makes ", value))]),
        isFile: true,
      };
    if (!subject) {
      const isMissing = unread.length > 0 && !looksLikeFile(key) && !list;
      const reason = isMissing
        ? `${key} may be defined by ${unread[0]}, which could not be read`
        : key.includes("$")
          ? "a prerequisite is expanded twice"
          : this.#rules.mayName(key)
            ? "which target it needs is known only as it runs"
            : undefined;
      return { steps: reason === undefined ? [] : [unknownStep(reason)], isFile: !this.#rules.isPhony(key) };
    }
    const { task, consulted, isFile, isFinished } = this.build(subject, inherited);
    for (const name of consulted) owner.consulted.add(name);
    const [stem] = task.parameters;
    if (stem?.takes === "rest")
      return { steps: [unknownStep(`it needs ${key}, which takes the words of the command line`)], isFile };
    // Make drops a dependency that closes a circle.
    if (!isFinished) return { steps: [], isFile };
    if (!stem || !match) return { steps: [{ ...callWith(task), isOnce: !isFile }], isFile };
    if (!list) {
      // The stem keeps the variables that it is written with.
      const written = stemOf(match.pattern.word.key, expander.outliner.marked(value)) ?? match.stem;
      return { steps: [{ ...callWith(task, [[stem, expander.outliner.unmarked(written)]]), isOnce: !isFile }], isFile };
    }
    const [prefix = [], suffix = []] = splitValue(match.pattern.word.value, /%/).map((side) =>
      side.map((part) => (typeof part === "string" ? escapeRegex(part) : part)),
    );
    const item = createParameter("stem", "item");
    const stems = op("regex_find_all", text("(?:^|\\s)", prefix, "(\\S+)", suffix, "\\b"), list, "1");
    return { steps: [{ kind: "each", item, list: stems, body: [callWith(task, [[stem, [item]]])] }], isFile };
  }

  #assignments({ key }: Word, inherited: Inherited, task: Task): Inherited {
    const own = this.#makefile.targetAssignments.filter(({ targets }) =>
      targets.some((word) => stemOf(word.key, key) !== undefined),
    );
    if (own.some(({ guards }) => guards.length > 0))
      task.steps.push(unknownStep("a conditional decides one of its target-specific variables"));
    return own.length === 0
      ? inherited
      : { from: task.name, assignments: [...inherited.assignments, ...own.map(({ assignment }) => assignment)] };
  }

  #scope(
    { word }: Target,
    stem: Value | undefined,
    sources: readonly Word[],
    { assignments }: Inherited,
    task: Task,
  ): Scope {
    const { expander, variables, exported, exportsAll } = this.#makefile;
    const texts = sources
      .map(({ value, list }) => list ?? value)
      .filter((value, at, all) => at === 0 || !isSame(value, all[at - 1] ?? []));
    const [first] = sources;
    const automatic = Object.entries({
      "@": word.value,
      "<": first?.list ? applyFunction("firstword", [first.list], expander.outliner) : (first?.value ?? []),
      "^": joined(texts, " "),
      "+": joined(texts, " "),
      "?": joined(texts, " "),
      "*": stem ?? applyFunction("basename", [word.value], expander.outliner),
    });
    const scope = expander.bind(
      { variables: new Variables(variables, true), effects: [], evaluate: () => false },
      automatic,
    );
    for (const [name] of automatic) {
      scope.variables.own.set(`${name}D`, { kind: "recursive", text: `$(patsubst %/,%,$(dir $${name}))` });
      scope.variables.own.set(`${name}F`, { kind: "recursive", text: `$(notdir $${name})` });
    }
    const names = assignments.map((assignment) => expander.assign(assignment, scope) ?? "");
    const given = names.filter((name, at) => assignments[at]?.isExported || exportsAll || exported.has(name));
    task.environment = [...new Set(given)]
      .filter((name) => /^[A-Za-z_]\w*$/.test(name))
      .map((name) => [name, expander.lookUp(name, scope)]);
    return scope;
  }

  /** The prerequisites as `$^` lists them. Those of a rule in a conditional are there only if that holds. */
  #written(rules: Target["rules"]): Word[] {
    const words = rules.flatMap(({ rule, stem }, at) =>
      this.#makefile.expander.outliner.words(withStem(rule.prerequisites, stem)).map((word) => {
        const guards = at === 0 ? [] : rule.guards;
        const value = guards.reduceRight((inner, guard) => choice(guard, inner, ""), word.list ?? word.value);
        return guards.length > 0 ? { key: `${at} ${word.key}`, value } : word;
      }),
    );
    return [...new Map(words.map((word) => [word.key, word])).values()];
  }

  #makesFile({ key }: Word, recipe: Rule["recipe"], hasSources: boolean): boolean {
    if (this.#rules.isPhony(key) || recipe.length === 0) return false;
    const lines = recipe.map((line) => line.text).join("\n");
    const output = new RegExp(`(?:-o|>|touch|mkdir(?: -p)?|venv) *"?(?:\\$@|${escapeRegex(key)})(?![\\w./-])`);
    return (
      looksLikeFile(key) ||
      this.#rules.exists(key) ||
      output.test(lines) ||
      (!hasSources && /\b(?:clone|cp|ln|mv|install|virtualenv) .*\$@/.test(lines)) ||
      (hasSources && (/\$@|-o /.test(lines) || /^(?:node_modules|vendor)$/.test(key)))
    );
  }

  /** Sets what lets a file target be skipped, and gives the steps that remain. */
  #whenStale(task: Task, target: Value, sources: readonly Word[], steps: Steps): Steps {
    const [first, another] = sources;
    if (!first) return when(not(holds(op("exists", target))), steps);
    if (!another && SAMPLE.test(first.key))
      return when(
        not(
          holds(
            op(
              "try_shell",
              text("[ -e ", shellWord(target), " ] && [ ! ", shellWord(first.value), " -nt ", shellWord(target), " ]"),
            ),
          ),
        ),
        steps,
      );
    // What a program lists cannot be watched, so the recipe then always runs.
    const isListed = ({ key }: Word): boolean =>
      this.#makefile.expander.outliner
        .unmarked(key)
        .some((part) => typeof part === "object" && part.kind === "output" && !printsOneWord(part.script));
    if (!sources.some(isListed)) [task.sources, task.generates] = [sources.map(({ value }) => value), [target]];
    return steps;
  }

  #fill(built: Built, target: Target, inherited: Inherited): void {
    const { task } = built;
    const { expander } = this.#makefile;
    const { key } = target.word;
    const match = target.rules.some(({ rule }) => rule.recipe.length > 0) ? undefined : this.#rules.patternFor(key);
    const implicit = match ? [{ rule: match.pattern.rule, stem: expander.outliner.unmarked(match.stem) }] : [];
    const hasRecipe = ({ rule }: Target["rules"][number]): boolean => rule.recipe.length > 0;
    const all = [...implicit, ...target.rules];
    // The prerequisites of the rule with the recipe come first.
    const rules = [...all.filter(hasRecipe), ...all.filter((each) => !hasRecipe(each))];
    const listed = (pick: (rule: Rule) => Value): Prerequisite[] => {
      const each = rules.flatMap(({ rule, stem }) => this.#prerequisites(withStem(pick(rule), stem), rule.guards));
      const seen = new Set<string>();
      return each.filter(({ word, guards }) => guards.length > 0 || (!seen.has(word.key) && seen.add(word.key)));
    };
    const [normal, orderOnly] = [listed((rule) => rule.prerequisites), listed((rule) => rule.orderOnly)];
    const passed = this.#assignments(target.word, inherited, task);
    const looped = new Set<Value>();
    const reached = [...normal, ...orderOnly].map((prerequisite) => {
      const { word, guards } = prerequisite;
      const { steps, isFile } = this.#reach(prerequisite, built, passed);
      const isRepeat = word.list !== undefined && steps.length > 0 && looped.has(word.list);
      if (word.list && steps.length > 0) looped.add(word.list);
      return { guards, isFile, steps: isRepeat ? [] : steps };
    });
    // A later recipe replaces an earlier one, except after `::`.
    const withRecipe = rules.filter(hasRecipe);
    const last = withRecipe.findLastIndex(({ rule }) => rule.guards.length === 0 && !rule.addsRecipe);
    const recipe = withRecipe.slice(Math.max(0, last)).flatMap(({ rule }) => rule.recipe);
    const sources = [...new Map(normal.map(({ word }) => [word.key, word])).values()];
    const words = createParameter("args", "rest");
    const [steps, consulted] = expander.watch(() => {
      const scope = this.#scope(target, rules[0]?.stem, this.#written(rules), passed, task);
      scope.variables.own.set(FURTHER_WORDS, { kind: "simple", value: [words] });
      return recipeSteps(recipe, expander, scope, {
        isOneScript: this.#rules.special(".ONESHELL") !== undefined,
        stopsAtFailure: this.#rules.special(".POSIX") !== undefined,
        ignoresFailure:
          this.#rules.special(".IGNORE")?.size === 0 || (this.#rules.special(".IGNORE")?.has(key) ?? false),
      });
    });
    if (consulted.has(FURTHER_WORDS)) task.parameters.push(words);
    for (const name of consulted.keys()) built.consulted.add(name);
    const areFiles = reached.slice(0, normal.length).every(({ isFile }) => isFile);
    const makesFile = this.#makesFile(target.word, recipe, sources.length > 0 && areFiles);
    built.isFile = makesFile || (recipe.length === 0 && looksLikeFile(key) && !this.#rules.isPhony(key));
    const own = makesFile && areFiles ? this.#whenStale(task, target.word.value, sources, steps) : steps;
    task.description = describe(
      target.rules.map(({ rule }) => rule.comment).find((comment) => comment !== "") ?? "",
      key,
    );
    if (recipe.length === 0) task.environment = [];
    task.steps.push(...this.#withPrerequisites(task, grouped(reached)), ...own);
  }

  /** Sets the task's `needs`, and gives the steps that must come first in its body instead. */
  #withPrerequisites(task: Task, before: Steps): Steps {
    const calls = before.filter(isCall);
    if (calls.length === before.length) task.needs = calls;
    else if (
      task.sources.length > 0 &&
      task.parameters.length === 0 &&
      !before.some(({ kind }) => kind === "unknown")
    ) {
      // The body of a task that is up to date does not run.
      const steps = before.filter(({ kind }) => kind !== "call");
      const helper = { ...createTask(`${task.name}-prerequisites`), isPrivate: true, steps };
      this.helpers.push(helper);
      task.needs = calls.toSpliced(
        before.findIndex(({ kind }) => kind !== "call"),
        0,
        callWith(helper),
      );
    } else {
      task.needs = calls.slice(
        0,
        before.findIndex(({ kind }) => kind !== "call"),
      );
      [task.sources, task.generates] = [[], []];
      return before.slice(task.needs.length);
    }
    return [];
  }
}

// One script and what its evaluation has shown, for the rules.
import {
  known,
  memoisedWeakly,
  type Script,
  type ShellCommand,
  type ShellPart,
  type ShellRange,
  type ShellWord,
  type Span,
  type Text,
} from "../../../language/mod.ts";
import type { ScriptObservations } from "../../shell/observations/record.ts";
import {
  ancestorsOf,
  callsOf,
  definitionsOf,
  nameOf,
  type Position,
  positionsOf,
  quote,
  readersOf,
  settersOf,
  withInner,
} from "../../shell/observations/syntax.ts";
import { type Code, spanOf } from "../../shell/shell.ts";
import type { Evidence } from "../evidence.ts";
import type { Problem } from "../problem.ts";

export class ScriptEvidence {
  readonly code: Code;
  readonly script: Script;
  readonly observed: ScriptObservations;
  /** The analysis has not given up anywhere, so what it never met never happens. */
  readonly isComplete: boolean;
  readonly positions: ReadonlyMap<ShellCommand, Position>;
  readonly setters: ReadonlyMap<string, readonly ShellCommand[]>;
  readonly reached: readonly ShellCommand[];
  /** With the bodies of functions that nothing calls, for the rules that need no values. */
  readonly commands: readonly ShellCommand[];
  readonly functions: Map<string, ShellCommand & { readonly kind: "function" }> = new Map();
  readonly namesRead: ReadonlySet<string>;

  constructor(code: Code, observed: ScriptObservations, isComplete: boolean) {
    this.code = code;
    this.script = code.script;
    this.observed = observed;
    this.isComplete = isComplete;
    this.positions = positionsOf(code.script);
    this.setters = settersOf(code.script);
    const all = [...this.positions.keys()];
    this.reached = all.filter((node) => observed.reached.has(node));
    const isInFunction = (node: ShellCommand): boolean =>
      ancestorsOf(code.script, node).some(({ kind }) => kind === "function");
    this.commands = all.filter((node) => observed.reached.has(node) || isInFunction(node));
    this.namesRead = new Set(readersOf(code.script).keys());
    for (const node of all) if (node.kind === "function") this.functions.set(node.name, node);
  }

  spanOf(range: ShellRange): Span {
    return spanOf(this.code, range);
  }

  quote(range: ShellRange): string {
    return quote(this.script, range);
  }

  problem(range: ShellRange, message: string, help?: string): Problem {
    return { message, span: this.spanOf(range), help };
  }

  /** Every value that the part has had, if it is a plain variable and they were few. Unset counts as empty. */
  valuesOf(part: ShellPart | undefined): Text[] {
    const read =
      part?.kind === "variable" && !part.operator && !part.prefix ? this.observed.reads.get(part) : undefined;
    return read && !read.hasMoreValues ? [...read.values.values()].map((value) => value ?? "") : [];
  }

  /** Whether the word is one variable whose every value is known and fits. */
  alwaysHolds(word: ShellWord, pattern: RegExp): boolean {
    const values = this.valuesOf(lonePart(word));
    return values.length > 0 && values.every((value) => known(value) !== undefined && pattern.test(known(value) ?? ""));
  }

  definitionsOf(name: string): readonly ShellCommand[] {
    return definitionsOf(this.script, name);
  }

  /** Whether it runs code that the tree does not show, which may set any variable or define any function. */
  runsUnseenCode(): boolean {
    return callsOf(this.script, ".", "source", "eval").some((node) => this.observed.reached.has(node));
  }

  /** These commands, all that they hold, and the bodies of the functions that they call. */
  withCallees(nodes: readonly ShellCommand[]): ShellCommand[] {
    const all = new Set(nodes.flatMap(withInner));
    for (const node of all) {
      const callees = this.definitionsOf(nameOf(node)).filter((callee) => !all.has(callee));
      for (const inner of callees.flatMap(withInner)) all.add(inner);
    }
    return [...all];
  }
}

/** The word's only part, quotes aside. */
export function lonePart({ parts }: Pick<ShellWord, "parts">): ShellPart | undefined {
  const [first, another] = parts.filter((part) => part.kind !== "literal" || part.text !== "");
  return another ? undefined : first;
}

/** Script files and `shell` ops. Text that a script builds and runs has no lines to point at. */
const scriptsOf = memoisedWeakly(({ analysis: { observations }, gaps }: Evidence): readonly ScriptEvidence[] => {
  if (!observations) return [];
  return [...observations.dialects.keys()]
    .filter(({ file, startedAt, script }) => (file ?? !startedAt.script) && script.errors.length === 0)
    .map((code) => new ScriptEvidence(code, observations, gaps.length === 0));
});

/** Makes a rule's `check` from what it says of one script. */
export function inScripts(judge: (script: ScriptEvidence) => Iterable<Problem>): (evidence: Evidence) => Problem[] {
  return (evidence) => scriptsOf(evidence).flatMap((script) => [...judge(script)]);
}

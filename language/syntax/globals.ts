// Lowers top-level bindings, and ties the names in their values to other bindings.
import type { Call, Global, Template, Word } from "../ir.ts";
import { findOp } from "../ops/mod.ts";
import { expandedValue } from "./bare_text.ts";
import { lowerCall } from "./calls.ts";
import type { ImportGraph } from "./import_graph.ts";
import { postorder } from "./graph.ts";
import { declared, type Unit } from "./imports.ts";
import { type Line, lineSpan } from "./lines.ts";
import { chainOperator, isPhrase, opCall } from "./phrases.ts";
import { leadsStreams } from "./redirections.ts";
import { complain, definedTwice, mention, type Report } from "./report.ts";
import type { Draft, Scope } from "./scope.ts";
import { missingValue } from "./statements.ts";
import { isWord, namesWithin } from "./walk.ts";
import { writtenName } from "./words.ts";

type Binding = Draft<Global> & { readonly uses: Map<string, Global> };

export interface Globals {
  /** In the order of their files and lines. */
  readonly all: readonly Global[];
  /** The bindings that a file's bodies see. */
  seenFrom(unit: Unit): ReadonlyMap<string, Global>;
}

/** For each name, the last binding of each file that has one, importers first. */
type Candidates = ReadonlyMap<string, readonly Binding[]>;

/** `binsOf` gives the programs that a file's lines know by name. */
export function lowerGlobals(graph: ImportGraph, report: Report, binsOf: (unit: Unit) => Scope["bins"]): Globals {
  const files = graph.units.map((unit) => {
    // No command has started yet when a value is worked out, so a value calls none.
    const scope: Scope = { report, bins: binsOf(unit), bundled: new Map(), callee: () => undefined };
    return { unit, bindings: declared(unit, "=").flatMap((line) => lowerGlobal(line, scope) ?? []) };
  });
  const candidates = new Map<string, Binding[]>();
  for (const { bindings } of files) {
    for (const [name, binding] of new Map(bindings.map((each) => [each.name.text, each]))) {
      const others = candidates.get(name);
      if (others) others.push(binding);
      else candidates.set(name, [binding]);
    }
  }
  const contested = [...candidates].filter(([, each]) => each.length > 1);
  const preferred = graph.perNamespace((unit): Candidates => {
    if (contested.length === 0) return candidates;
    const rank = graph.precedenceFrom(unit);
    const byRank = (one: Binding, other: Binding): number => rank(one.span.file) - rank(other.span.file);
    return new Map([...candidates, ...contested.map(([name, each]) => [name, each.toSorted(byRank)] as const)]);
  });
  for (const { unit, bindings } of files) if (bindings.length > 0) linkFile(bindings, preferred(unit), report);
  const all = files.flatMap(({ bindings }) => bindings);
  for (const binding of usedFirst(all)) if (hasToWait(binding)) binding.computation = computationOf(binding);
  const views = new Map<Candidates, ReadonlyMap<string, Global>>();
  return {
    all,
    seenFrom(unit) {
      const order = preferred(unit);
      const view = views.get(order) ?? new Map([...order].flatMap(([name, [first]]) => (first ? [[name, first]] : [])));
      views.set(order, view);
      return view;
    },
  };
}

function lowerGlobal(line: Line, scope: Scope): Binding | undefined {
  const { tokens, operator } = line.shape;
  const target = tokens[operator - 1];
  const value = lowerValue(line, scope);
  if (!target || !value) return undefined;
  const isDefault = tokens[operator]?.bare === "?=";
  return { name: writtenName(line, target), span: lineSpan(line), value, isDefault, uses: new Map() };
}

function lowerValue(line: Line, scope: Scope): Word | Call | undefined {
  const phrase = line.shape.tokens.slice(line.shape.operator + 1);
  if (!isPhrase(phrase)) return missingValue(line, scope);
  const [first] = phrase;
  if (phrase.length === 1) return expandedValue(line, first);
  const op = findOp(first.bare ?? "");
  const startsPrograms = phrase.some((token) => chainOperator(token)) || leadsStreams(phrase);
  return op?.evaluate && !startsPrograms ? opCall(line, phrase, op) : lowerCall(line, phrase, true, scope);
}

function linkFile(bindings: readonly Binding[], candidates: Candidates, report: Report): void {
  const earlier = new Map<string, Binding>();
  for (const binding of bindings) {
    const { name, span, value } = binding;
    for (const used of namesWithin(value)) {
      const [winner, second] = candidates.get(used) ?? [];
      const overridden = winner?.span.file !== span.file && used !== name.text;
      const target = overridden
        ? winner
        : (earlier.get(used) ?? (winner?.span.file === span.file ? second : undefined));
      if (target) binding.uses.set(used, target);
    }
    const first = earlier.get(name.text);
    if (first) complain(report, definedTwice(mention(name.text), span, first.span));
    earlier.set(name.text, binding);
  }
}

/** Bindings of different files can lead back to each other. The name that would close the circle stays unbound. */
function usedFirst(bindings: readonly Binding[]): Binding[] {
  const drafts = new Map<Global, Binding>(bindings.map((binding) => [binding, binding]));
  return postorder(
    bindings,
    (binding) => binding.uses,
    ([, used]) => drafts.get(used),
    ([name], binding) => binding.uses.delete(name),
  );
}

function hasToWait({ value, uses }: Global): boolean {
  const hasEffects = !isWord(value) && !(value.kind === "op" && value.op.evaluate);
  return hasEffects || [...uses.values()].some(({ computation }) => computation);
}

function computationOf({ name, span, value }: Global): Template {
  const expression = isWord(value) ? ({ kind: "word", span: value.span, word: value } as const) : value;
  const body = [{ kind: "assign", span, name, value: expression } as const];
  return { kind: "template", name: name.text, span, extent: span, description: "", args: [], body };
}

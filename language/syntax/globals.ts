// Lowers top-level bindings, and ties the names in their values to other bindings.
import type { Global, OpCall, Word } from "../ir.ts";
import { findOp, OPS } from "../ops/mod.ts";
import { postorder } from "./graph.ts";
import { declared, type Unit } from "./imports.ts";
import { type Line, lineSpan, spanOf } from "./lines.ts";
import { isPhrase, opCall } from "./phrases.ts";
import { complain, definedTwice, didYouMean, mention, type Report, syntaxError } from "./report.ts";
import { missingValue } from "./statements.ts";
import { namesIn } from "./walk.ts";
import { valueWord, writtenName, writtenText } from "./words.ts";

type Binding = Global & { readonly uses: Map<string, Global> };

/** The bindings that bodies see. `units` has importers first, and theirs win. */
export function lowerGlobals(units: readonly Unit[], report: Report): Map<string, Global> {
  const files = units.map((unit) => declared(unit, "=").flatMap((line) => lowerGlobal(line, report) ?? []));
  /** For each name, the last binding of each file that has one. */
  const candidates = new Map<string, Binding[]>();
  for (const bindings of files) {
    for (const [name, binding] of new Map(bindings.map((each) => [each.name.text, each]))) {
      const others = candidates.get(name);
      if (others) others.push(binding);
      else candidates.set(name, [binding]);
    }
  }
  for (const bindings of files) linkFile(bindings, candidates, report);
  if (units.length > 1) cutCycles(files.flat());
  return new Map([...candidates].flatMap(([name, [winner]]) => (winner ? [[name, winner]] : [])));
}

function lowerGlobal(line: Line, report: Report): Binding | undefined {
  const target = line.shape.tokens[line.shape.operator - 1];
  const value = lowerValue(line, report);
  return target && value && { name: writtenName(line, target), span: lineSpan(line), value, uses: new Map() };
}

function lowerValue(line: Line, report: Report): Word | OpCall | undefined {
  const phrase = line.shape.tokens.slice(line.shape.operator + 1);
  if (!isPhrase(phrase)) return missingValue(line, { report });
  const [first] = phrase;
  if (phrase.length === 1) return valueWord(line, first);
  const op = findOp(first.bare ?? "");
  if (op?.kind === "pure" || op?.kind === "host") return opCall(line, phrase, op);
  const message = `only an op without effects can give a top-level value, and ${mention(writtenText(first))} is none`;
  const near = op
    ? undefined
    : didYouMean(
        first.bare,
        OPS.map(({ name }) => name),
      );
  return syntaxError(
    report,
    spanOf(line, first),
    message,
    near ?? "quote text with blanks, or assign inside a command",
  );
}

function linkFile(bindings: readonly Binding[], candidates: ReadonlyMap<string, Binding[]>, report: Report): void {
  const earlier = new Map<string, Binding>();
  for (const binding of bindings) {
    const { name, span, value } = binding;
    for (const used of value.kind === "op" ? value.args.flatMap(namesIn) : namesIn(value)) {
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
function cutCycles(bindings: readonly Binding[]): void {
  const drafts = new Map<Global, Binding>(bindings.map((binding) => [binding, binding]));
  postorder(
    bindings,
    (binding) => binding.uses,
    ([, used]) => drafts.get(used),
    ([name], binding) => binding.uses.delete(name),
  );
}

// One call of an op, understood through its entry in the catalogue alone.
import {
  type Abstract,
  arityProblem,
  type Effect,
  failedCheck,
  isPattern,
  known,
  listedPaths,
  type Op,
  type OpCall,
  ops,
  originsOf,
  parameterAt,
  Pattern,
  show,
  UnknownList,
  type Value,
  withScriptEffects,
} from "../../language/mod.ts";
import { concrete, textOf } from "../domain/values.ts";
import { isKnownWindows, platformText, UNUSUAL } from "../host/host_facts.ts";
import { ownVariable } from "../host/variables.ts";
import { isLeftToEnvFile, passEnvFiles } from "../models/env_files.ts";
import { gate, isScript } from "../models/gate.ts";
import { OpContext } from "../models/op_context.ts";
import { checkExportedBindings } from "../models/program_runs.ts";
import type { Case } from "../solver/case.ts";
import { derive, markDecoded, mayOutgrowMemory, unknownResult, unknownsIn } from "../solver/holes.ts";
import { equals } from "../solver/refinement.ts";
import { afterTextOp } from "./checksum_edits.ts";
import { guardPaths } from "./path_guards.ts";
import { matchedPaths } from "./patterns.ts";
import { MAX_TEXT_LENGTH } from "../solver/limits.ts";
import { bindingOf, type NameScope, wordValue } from "./words.ts";

export function opArguments(current: Case, { op, args }: OpCall, scope: NameScope = bindingOf): Abstract[] {
  const values = args.map((word, index) => wordValue(current, word, scope, parameterAt(op, index)?.type === "script"));
  const problem = arityProblem(op, args.length);
  return problem === undefined ? values : current.fail("bad_value", problem, { fault: "arity" });
}

const NO_EFFECTS: readonly Effect[] = [];

export function opEffects(current: Case, op: Op, values: readonly Abstract[]): readonly Effect[] {
  try {
    return op.kind === "pure" ? NO_EFFECTS : op.effects(values.map(textOf), new OpContext(current));
  } catch (error) {
    return current.failWith(error);
  }
}

function checkRule(current: Case, { op, args }: OpCall, index: number, value: Abstract): void {
  const parameter = parameterAt(op, index);
  const rule = parameter?.rule;
  if (!rule) return;
  const whole = concrete(value);
  const span = current.atStart ? current.site.span : args[index]?.span;
  const text = textOf(value);
  try {
    if (whole !== undefined) return rule.check(whole, op.name);
  } catch (error) {
    current.failWith(error, { fault: rule.code, span });
  }
  if (!(text instanceof Pattern) || rule.admits(text)) return;
  const why = parameter.type === "target" ? ": it may be empty" : "";
  current.mayFail("bad_value", `${op.name} may be unable to use "${show(text)}" as its ${parameter.name}${why}`, {
    span,
    unknowns: unknownsIn(current, value),
  });
}

/** Whether the effect concerns the host. Reading a variable that the file itself has set does not. */
export function isHostsConcern(current: Case, effect: Effect): boolean {
  const name = effect.kind === "env" ? known(effect.name) : undefined;
  return name === undefined || (ownVariable(current, name) === undefined && !isLeftToEnvFile(current, name));
}

const isStart = ({ kind }: Effect): boolean => kind === "spawn";

function passGate(current: Case, effects: readonly Effect[]): void {
  const own = effects.filter((effect) => isHostsConcern(current, effect));
  const hasScript = effects.some(isScript);
  const startsProgram = hasScript || effects.some(isStart);
  if (startsProgram) passEnvFiles(current);
  gate(
    current,
    hasScript ? withScriptEffects(own, isKnownWindows(current), current.analysis.frontEnd.scriptEffects) : own,
  );
  if (startsProgram) checkExportedBindings(current);
}

const areKnown = (values: (Value | undefined)[]): values is Value[] => !values.includes(undefined);
const isText = (value: Abstract): value is Pattern => value instanceof Pattern;

/** Runs the op's real implementation, if all its arguments are known and the result will not be huge. */
function fold(current: Case, op: Op, values: readonly Abstract[], context: OpContext): Abstract | undefined {
  const { evaluate, resultSize } = op;
  if (!evaluate) return undefined;
  const args = values.map(concrete);
  if (!areKnown(args)) return undefined;
  if (resultSize && resultSize(args) > MAX_TEXT_LENGTH) {
    mayOutgrowMemory(current);
    return undefined;
  }
  const result = evaluate(args, context);
  if (result === UNUSUAL.os || result === UNUSUAL.arch)
    return platformText(current, result === UNUSUAL.os ? "os" : "arch");
  if (typeof result === "string" && result.length > MAX_TEXT_LENGTH) {
    mayOutgrowMemory(current);
    return derive(current, values);
  }
  if (!values.some(isText)) return result;
  const marks = values.filter(isText).flatMap(originsOf);
  if (marks.length === 0 || op.result === "bool" || op.result === "int") return result;
  // `shell_quote` is never folded: its model's hole tells the quoted data from the code around it, which marks on known
  // text cannot.
  if (op === ops.shellQuote) return undefined;
  return typeof result === "string" ? new Pattern([result], marks) : unknownResult(current, op.result, values);
}

function withoutModel(current: Case, op: Op, values: readonly Abstract[], context: OpContext): Abstract {
  const unknowns = unknownsIn(current, ...values);
  for (const kind of op.raises) current.mayFail(kind, `${op.name} may fail`, { unknowns });
  if (op.result === "bool") return current.either(unknowns);
  return op.decodes ? context.derive(values) : unknownResult(current, op.result, values);
}

function resultOf(current: Case, op: Op, values: readonly Abstract[], context: OpContext): Abstract {
  try {
    const folded = fold(current, op, values, context);
    return folded ?? (op.model ? op.model(values, context) : withoutModel(current, op, values, context));
  } catch (error) {
    return current.failWith(error);
  }
}

function applyOnce(current: Case, call: OpCall, values: readonly Abstract[]): Abstract {
  const { op } = call;
  for (let at = 0; at < values.length; at += 1) checkRule(current, call, at, values[at] as Abstract);
  const effects = opEffects(current, op, values);
  if (effects.length > 0) passGate(current, effects);
  guardPaths(current, call, values, effects);
  const context = new OpContext(current, { op, values });
  const result = resultOf(current, op, values, context);
  if (call.mustHold && !equals(current, textOf(result), "true"))
    current.fail("assert_failed", failedCheck(op.name, values.map(textOf).map(show)).message);
  if (!current.analysis.preset.tracksDataFlow) return result;
  const edited = afterTextOp(op, values, result, context);
  return op.decodes ? markDecoded(current, edited) : edited;
}

export function applyOp(current: Case, call: OpCall, scope?: NameScope): Abstract {
  const values = opArguments(current, call, scope);
  if (call.op.takesPatterns && call.args.some(isPattern)) {
    const matches = matchedPaths(current, call);
    return call.op === ops.rm && current.either() ? "" : applyOnce(current, call, matches);
  }
  if (!call.op.takesEach) return applyOnce(current, call, values);
  const [first, ...rest] = values;
  const paths =
    first instanceof UnknownList ? (first.items ?? (current.either() ? [first.item] : [])) : listedPaths(first);
  if (!paths) return applyOnce(current, call, values);
  for (const path of paths) applyOnce(current, call, [path, ...rest]);
  return "";
}

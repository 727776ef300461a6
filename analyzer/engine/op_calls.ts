// One call of an op, understood through its entry in the catalogue alone.
import {
  type Abstract,
  arityProblem,
  type Effect,
  known,
  type Op,
  type OpCall,
  ops,
  originsOf,
  parameterAt,
  Pattern,
  show,
  type Value,
  withScriptEffects,
} from "../../language/mod.ts";
import { gate } from "./gate.ts";
import { derive, markDecoded, unknownResult, unknownsIn } from "./holes.ts";
import { isKnownWindows, platformText, UNUSUAL } from "./host_facts.ts";
import { checkExportedBindings } from "./programs.ts";
import type { Trial } from "./trial.ts";
import { concrete, MAX_TEXT_LENGTH, textOf } from "./values.ts";
import { ownVariable } from "./variables.ts";
import { bindingOf, type Scope, wordValue } from "./words.ts";
import { AbstractWorld } from "./world.ts";

export function opArguments(trial: Trial, { op, args }: OpCall, scope: Scope = bindingOf): Abstract[] {
  const values = args.map((word, index) => wordValue(trial, word, scope, parameterAt(op, index)?.type === "script"));
  const problem = arityProblem(op, args.length);
  return problem === undefined ? values : trial.fail("bad_value", problem, { fault: "arity" });
}

export function opEffects(trial: Trial, op: Op, values: readonly Abstract[]): readonly Effect[] {
  return op.kind === "pure" ? [] : trial.guard(() => op.effects(values.map(textOf), new AbstractWorld(trial)));
}

function checkParameters(trial: Trial, { op, args }: OpCall, values: readonly Abstract[]): void {
  values.forEach((value, index) => {
    const parameter = parameterAt(op, index);
    const rule = parameter?.rule;
    if (!rule) return;
    const whole = concrete(value);
    const span = trial.atStart ? trial.site.span : args[index]?.span;
    const text = textOf(value);
    if (whole !== undefined) trial.guard(() => rule.check(whole, op.name), { fault: rule.code, span });
    else if (text instanceof Pattern && !rule.admits(text)) {
      const why = parameter.type === "target" ? ": it may be empty" : "";
      trial.mayFail("bad_value", `${op.name} may be unable to use "${show(text)}" as its ${parameter.name}${why}`, {
        span,
        unknowns: unknownsIn(trial, value),
      });
    }
  });
}

/** A variable that the file has set is its own to read. */
export function isHostsConcern(trial: Trial, effect: Effect): boolean {
  const name = effect.kind === "env" ? known(effect.name) : undefined;
  return name === undefined || ownVariable(trial, name) === undefined;
}

function passGate(trial: Trial, effects: readonly Effect[]): void {
  const own = effects.filter((effect) => isHostsConcern(trial, effect));
  const hasScript = own.some(({ kind }) => kind === "shell");
  gate(trial, hasScript ? withScriptEffects(own, isKnownWindows(trial)) : own);
  if (hasScript || own.some(({ kind }) => kind === "spawn")) checkExportedBindings(trial);
}

/** Runs the op's real implementation, if all its arguments are known and the result will not be huge. */
function fold(trial: Trial, op: Op, values: readonly Abstract[]): Abstract | undefined {
  const { evaluate, resultSize } = op;
  const args = values.map(concrete).filter((value): value is Value => value !== undefined);
  if (!evaluate || args.length < values.length) return undefined;
  if (resultSize && trial.guard(() => resultSize(args)) > MAX_TEXT_LENGTH) return undefined;
  const result = trial.guard(() => evaluate(args, new AbstractWorld(trial)));
  if (result === UNUSUAL.os || result === UNUSUAL.arch)
    return platformText(trial, result === UNUSUAL.os ? "os" : "arch");
  if (typeof result === "string" && result.length > MAX_TEXT_LENGTH) return derive(trial, values);
  const marks = values.flatMap((value) => (value instanceof Pattern ? originsOf(value) : []));
  if (marks.length === 0 || op.result === "bool" || op.result === "int") return result;
  // Marks speak for a whole text. Quoted data has to be told from the code around it, as the model's hole is.
  if (op === ops.shellQuote) return undefined;
  return typeof result === "string" ? new Pattern([result], marks) : unknownResult(trial, op.result, values);
}

function withoutModel(trial: Trial, op: Op, values: readonly Abstract[], world: AbstractWorld): Abstract {
  const unknowns = unknownsIn(trial, ...values);
  for (const kind of op.raises) trial.mayFail(kind, `${op.name} may fail`, { unknowns });
  if (op.result === "bool") return trial.either(unknowns);
  return op.decodes ? world.derive(values) : unknownResult(trial, op.result, values);
}

export function applyOp(trial: Trial, call: OpCall, scope?: Scope): Abstract {
  const { op } = call;
  const values = opArguments(trial, call, scope);
  checkParameters(trial, call, values);
  const effects = opEffects(trial, op, values);
  if (effects.length > 0) passGate(trial, effects);
  const world = new AbstractWorld(trial, { op, values });
  const { model } = op;
  const result =
    fold(trial, op, values) ??
    (model ? trial.guard(() => model(values, world)) : withoutModel(trial, op, values, world));
  return op.decodes && trial.walk.settings.followPrograms ? markDecoded(trial, result) : result;
}

// What an op makes of a checksum line that it is given.
import {
  type Abstract,
  type Host,
  itemsOf,
  known,
  type Op,
  ops,
  type Parameter,
  Pattern,
  PerchError,
  show,
  type Text,
  toText,
  UnknownList,
  type Value,
} from "../../language/mod.ts";
import { type EditLog, literalRun } from "../domain/edit_log.ts";
import { afterEdit } from "../domain/checksum_edits.ts";
import { holdsDigest, itemSamples, listSample, sampleOf, withSample } from "../domain/checksum_samples.ts";
import { concrete, textOf } from "../domain/values.ts";
import { runsOfPerlRegex } from "../models/programs/filters/mod.ts";

/** A verb of `format`, or a group in a replacement. */
const PLACEHOLDER = /%[-.\d]*s|\$\d+|\$\{\w+\}/g;

function triedOnSamples({ evaluate }: Op, samples: readonly Value[], host: Host): Abstract | undefined {
  try {
    return evaluate?.(samples, host);
  } catch (error) {
    if (error instanceof PerchError) return undefined;
    throw error;
  }
}

/** Logs what an operand has the op look for or write. Gives false if that cannot be told. */
function logOperand(log: EditLog, sample: string, { name, type }: Parameter, operand: Text): boolean {
  const text = known(operand);
  // `format` only prints its values.
  if (text === undefined) return name === "values";
  if (type === "regex") {
    const runs = runsOfPerlRegex(text);
    if (runs) log.seeks(sample, runs);
    return runs !== undefined;
  }
  if (name === "old" || name === "sep") {
    // The text after a comma may be the replacement.
    const [sought = "", ...rest] = text.split(",");
    log.seeks(sample, [literalRun(sought), literalRun(text)]);
    log.writes(rest.join(""));
  } else if (type !== "int" && name !== "group") log.writes(text.replaceAll(PLACEHOLDER, ""));
  return true;
}

/** The sample of what the op takes from a list that holds a checksum. Only `json_get` is followed. */
function sampleFromList(op: Op, [list, path = ""]: readonly Abstract[], host: Host): string {
  const where = concrete(path);
  if (op !== ops.jsonGet || !(list instanceof UnknownList) || where === undefined) return "";
  const item = triedOnSamples(op, [itemSamples(list.item), where], host);
  return typeof item === "string" ? item : "";
}

/** A checksum in the result still verifies its file only if the op, tried on a sample, keeps the hash. */
export function afterTextOp(op: Op, values: readonly Abstract[], result: Abstract, host: Host): Abstract {
  const text = result instanceof UnknownList ? result.item : result;
  if (!op.evaluate || !(text instanceof Pattern) || !holdsDigest(text)) return result;
  const texts = values.map(textOf);
  const place = texts.findIndex(holdsDigest);
  // An op such as `sha256` has made the hash itself.
  if (place < 0 && !values.some((value) => value instanceof UnknownList && holdsDigest(value.item))) return result;
  const tryOp = (sample: string, log: EditLog): string | undefined => {
    const isLogged = texts.every((operand, at) => {
      const parameter = op.params[at] ?? op.params.at(-1);
      return at === place || (parameter && !holdsDigest(operand) && logOperand(log, sample, parameter, operand));
    });
    if (op === ops.sortLines || op === ops.uniqLines) log.reads(sample);
    const samples = texts.map((operand, at) => (at === place ? sample : sampleOf(operand)));
    const tried = isLogged ? triedOnSamples(op, samples, host) : undefined;
    if (tried === undefined) return undefined;
    return result instanceof UnknownList ? listSample(itemsOf(concrete(tried) ?? "").map(toText)) : show(textOf(tried));
  };
  const checksum = texts[place];
  const edited =
    checksum === undefined ? withSample(text, sampleFromList(op, values, host)) : afterEdit(checksum, text, tryOp);
  return result instanceof UnknownList ? new UnknownList(edited) : edited;
}

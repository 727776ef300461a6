// What an op makes of a checksum line that it is given.
import {
  type Abstract,
  type Host,
  itemsOf,
  type Op,
  Pattern,
  PerchError,
  show,
  toText,
  UnknownList,
} from "../../language/mod.ts";
import { afterEdit, holdsDigest } from "../domain/hash_checks.ts";
import { concrete, textOf } from "../domain/values.ts";

function triedOnSamples({ evaluate }: Op, samples: readonly string[], host: Host): Abstract | undefined {
  try {
    return evaluate?.(samples, host);
  } catch (error) {
    if (error instanceof PerchError) return undefined;
    throw error;
  }
}

/** A checksum in the result still verifies its file only if the op, tried on a sample, keeps the hash. */
export function afterTextOp(op: Op, values: readonly Abstract[], result: Abstract, host: Host): Abstract {
  const text = result instanceof UnknownList ? result.item : result;
  if (!op.evaluate || !(text instanceof Pattern) || !holdsDigest(text)) return result;
  const texts = values.map(textOf);
  const checksum = texts.find(holdsDigest);
  if (checksum === undefined) return result;
  const edited = afterEdit(checksum, text, (_, sampleFor) => {
    const tried = triedOnSamples(op, texts.map(sampleFor), host);
    if (tried === undefined) return undefined;
    if (!(result instanceof UnknownList)) return show(textOf(tried));
    // Which item of a list is taken later is not followed.
    const [only, another] = itemsOf(concrete(tried) ?? "");
    return another === undefined ? toText(only ?? "") : undefined;
  });
  return result instanceof UnknownList ? new UnknownList(edited) : edited;
}

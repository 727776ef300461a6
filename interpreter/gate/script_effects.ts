// The interpreter's one use of the analyzer. The build puts that in a chunk of its own, loaded at the first call.
import * as gate from "../../analyzer/gate/mod.ts";
import { concatAll, type Effect, isPathEffect, piecesOf, show, type Text } from "../../language/mod.ts";

/** Each chunk has its own copy of the class for partly unknown text, so a value from another chunk is rebuilt. */
const ownText = (text: Text): Text => concatAll(piecesOf(text));

function ownEffect(effect: Effect): Effect {
  if (isPathEffect(effect)) return { ...effect, path: ownText(effect.path) };
  if (effect.kind === "spawn") return { ...effect, program: ownText(effect.program) };
  if (effect.kind !== "connect") return "name" in effect ? { ...effect, name: ownText(effect.name) } : effect;
  return { ...effect, host: effect.host && ownText(effect.host), port: effect.port && ownText(effect.port) };
}

/** All that a filled-in script may do. */
export function scriptEffects(script: Text, options: { readonly windows: boolean }): readonly Effect[] {
  return gate.scriptEffects(show(script), options).map(ownEffect);
}

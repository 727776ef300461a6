// The gate of the `shell` ops: everything that a script may do, found without running it. It errs one way only. No
// output is trusted, dead code counts, and a gap becomes a `computed` effect, which a restricted policy refuses.
// `commands.ts` has its transfer function; states, lists, fixed points, summaries and gaps are the engine's.
import { cmdEffects, type Effect, readScript, type Script, type Text } from "../../language/mod.ts";
import type { FrontEnd } from "../host/front_end.ts";
import { followProgram, followScript, followScriptFile, simulate } from "../shell/mod.ts";
import { bashEffects } from "./evaluate.ts";

const effectsByScript = new WeakMap<Script, readonly Effect[]>();

/**
 * The programs, paths, hosts and variables that a script may touch. Paths are relative to where it starts.
 *
 * @example scriptEffects("cd out && date > log", { windows: false }) // a write to `out/log`, and the program `date`
 */
export function scriptEffects(text: Text, options: { readonly windows: boolean }): readonly Effect[] {
  if (options.windows) return cmdEffects(text);
  const script = readScript(text);
  const earlier = effectsByScript.get(script);
  if (earlier) return earlier;
  const frontEnd: FrontEnd = {
    followProgram,
    followScript,
    followScriptFile,
    scriptEffects,
    simulate,
    bindingOf: () => undefined,
  };
  const effects = bashEffects(text, frontEnd);
  effectsByScript.set(script, effects);
  return effects;
}

import { PerchError, type Restriction } from "../../language/mod.ts";
import { locatedManifest } from "../gate/mod.ts";
import type { Scope } from "../scope.ts";
import { wordText } from "./words.ts";

/** The manifest with its placeholders filled and its roots fixed, as the command of this scope starts. */
export function fillManifest(scope: Scope): Restriction | undefined {
  const { run, state } = scope;
  const { manifest } = run.program;
  if (!manifest) return undefined;
  const held = { ...scope, held: true };
  return locatedManifest(run, manifest, state.cwd, (word) => {
    try {
      return wordText(word, held);
    } catch (error) {
      if (error instanceof PerchError) return undefined;
      throw error;
    }
  });
}

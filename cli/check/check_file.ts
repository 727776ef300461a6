import { dirname, relative, sep } from "node:path";
import { type Checked, checkWithGaps } from "../../analyzer/mod.ts";
import type { PolicyFlags } from "../../language/mod.ts";
import { type FoundFile, loadFile, projectHints } from "../frame/mod.ts";
import { createScriptReader } from "../scan/script_reader.ts";

const refusals = ({ diagnostics }: Checked): number =>
  diagnostics.filter(({ code }) => code.endsWith("_not_declared")).length;

/**
 * All diagnostics of a file and its imports, load errors included. A file in another directory may be meant to run
 * from there or from here, so it is judged by whichever suits it better.
 */
export function checkFile(found: FoundFile, policy: PolicyFlags = {}): Checked {
  const loaded = loadFile(found, policy);
  const readScript = found.path === "-" ? undefined : createScriptReader(dirname(loaded.program.root.path), new Map());
  const fromItsOwn = checkWithGaps(loaded, { readScript, hints: projectHints(found, dirname(found.path)) });
  const scriptDirectory = found.path === "-" ? "" : relative(found.cwd, dirname(found.path)).replaceAll(sep, "/");
  if (scriptDirectory === "" || refusals(fromItsOwn) === 0) return fromItsOwn;
  const fromHere = checkWithGaps(loaded, { readScript, scriptDirectory, hints: projectHints(found) });
  return refusals(fromHere) < refusals(fromItsOwn) ? fromHere : fromItsOwn;
}

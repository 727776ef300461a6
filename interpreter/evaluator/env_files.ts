// Reads env files through the gate.
import { readFileSync, statSync } from "node:fs";
import { decodeBytes, type EnvFile, LIMITS, parseEnvFile, PerchError, reads } from "../../language/mod.ts";
import { located } from "../errors.ts";
import { permit } from "../gate/mod.ts";
import { realPath } from "../real_path.ts";
import type { Scope } from "../scope.ts";
import { variableKey } from "../variables.ts";
import { wordText } from "./words.ts";

function textAt(path: string, optional: boolean, scope: Scope): string {
  permit(scope, [reads(path)]);
  const real = realPath(scope.state.cwd, path);
  const stats = statSync(real, { throwIfNoEntry: false });
  // A Python virtual environment is often called `.env`.
  if (optional && (!stats || stats.isDirectory())) return "";
  if (!stats)
    throw new PerchError("file_not_found", `the env file "${path}" does not exist`, {
      help: "create it, or add `optional` to this line",
    });
  if (!stats.isFile()) throw new PerchError("bad_value", `the env file "${path}" is not a regular file`);
  if (stats.size > LIMITS.sourceBytes)
    throw new PerchError("bad_value", `the env file "${path}" passes the limit of ${LIMITS.sourceBytes / 2 ** 20} MiB`);
  return decodeBytes(readFileSync(real));
}

/** The variables of one file, whose path starts at the scope's directory. */
export function readEnvFile({ span, path: word, optional }: EnvFile, scope: Scope): ReadonlyMap<string, string> {
  const { run } = scope;
  try {
    const path = wordText(word, scope);
    const variables = [...parseEnvFile(textAt(path, optional, scope), path)];
    for (const [name, value] of variables) run.secrets.learn(name, value);
    return new Map(variables.map(([name, value]) => [variableKey(run, name), value]));
  } catch (error) {
    throw located(error, span, "env_file");
  }
}

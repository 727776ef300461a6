// What must be as it was for a `cache` entry to hold: the body, what it read, and the files that its ops wrote.
import { createHash } from "node:crypto";
import { readlinkSync } from "node:fs";
import {
  type Block,
  type Cache,
  childBlocks,
  type Command,
  PerchError,
  spanText,
  statementsOf,
  type Template,
  toJson,
  walkParts,
} from "../../language/mod.ts";
import { EXPORTED_NAMES, exportedNames } from "../footprint.ts";
import { hashFile, statOf } from "../ops/disk/mod.ts";
import type { Footprint, Scope } from "../scope.ts";
import { variableOf } from "../variables.ts";
import { tryValuesNamed } from "./computed_values.ts";
import { globalValue } from "./globals.ts";

export interface Conditions {
  /** The bindings and variables that the body read. */
  readonly inputs: readonly string[];
  /**
   * A digest of the body, the working directory and those inputs. The values are not stored, since they may be secret.
   */
  readonly digest: string;
  /** Each path that was written, with what the body left there. */
  readonly files: readonly (readonly [path: string, state: string])[];
}

/** The body's text and nesting, with those of all that it calls. Comments and layout are left out. */
function outlineOf({ body }: Cache): unknown {
  const callees = new Set<Command | Template>();
  const outline = (block: Block): unknown =>
    block.map((statement) => {
      const texts: string[] = [];
      walkParts(statement, (part) => {
        texts.push(spanText(part.span));
        if (part.kind === "command") callees.add(part.command);
        else if (part.kind === "template") callees.add(part.template);
      });
      return [texts, statement.kind === "try" && statement.rescue?.name, childBlocks(statement).map(outline)];
    });
  const all = [outline(body)];
  for (const callee of callees) all.push(spanText(callee.extent), outline(statementsOf(callee)));
  return all;
}

export function inputValue(name: string, scope: Scope): unknown {
  if (name === EXPORTED_NAMES) return exportedNames(scope).sort();
  const { run, state } = scope;
  const global = state.globals.get(name);
  const value = state.bindings.get(name) ?? (global && globalValue(run, global));
  // A callee in another file may see another binding of the name.
  const others = run.program.allGlobals.filter(
    (each) => each !== global && each.name.text === name && each.span.file !== global?.span.file,
  );
  const theirs = others
    .map((each) => globalValue(run, each))
    .map((each) => (each instanceof PerchError ? null : toJson(each)));
  return [
    value === undefined || value instanceof PerchError ? null : toJson(value),
    variableOf(run, state, name),
    ...theirs,
  ];
}

function digestOf(block: Cache, inputs: readonly string[], start: Scope): string {
  const { state, headers } = start;
  const values = inputs.map((name) => inputValue(name, start));
  return createHash("sha256")
    .update(
      JSON.stringify([
        outlineOf(block),
        state.cwd,
        [...state.variables, ...state.around.variables],
        [...headers],
        values,
      ]),
    )
    .digest("hex");
}

async function stateOf(path: string, { signal }: Scope): Promise<string> {
  try {
    const stats = statOf(path, { onLink: true });
    if (!stats) return "absent";
    if (stats.isSymbolicLink()) return `link ${readlinkSync(path)}`;
    return `${stats.mode.toString(8)} ${stats.isFile() ? await hashFile(path, "sha256", signal.standard) : ""}`;
  } catch {
    signal.throwIfAborted();
    return "unreadable";
  }
}

/** `start` is the scope as it was before the body, which has just ended. */
export async function conditionsOf(block: Cache, { read, written }: Footprint, start: Scope): Promise<Conditions> {
  const files: [string, string][] = [];
  for (const path of written) files.push([path, await stateOf(path, start)]);
  return { inputs: [...read], digest: digestOf(block, [...read], start), files };
}

export async function stillHold({ inputs, digest, files }: Conditions, block: Cache, scope: Scope): Promise<boolean> {
  await tryValuesNamed(inputs, scope);
  if (digest !== digestOf(block, inputs, scope)) return false;
  for (const [path, state] of files) if (state !== (await stateOf(path, scope))) return false;
  return true;
}

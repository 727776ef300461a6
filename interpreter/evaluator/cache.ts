// `cache` blocks. An entry is one file that is replaced atomically, so runs that share it need no lock.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  blockDuration,
  type Cache,
  CACHE_TTL_SECONDS,
  isObject,
  isSecretName,
  type Item,
  placeText,
  show,
  TEMP,
  toText,
} from "../../language/mod.ts";
import { errorCode } from "../errors.ts";
import { passOutward } from "../footprint.ts";
import { permits } from "../gate/mod.ts";
import { writeAtomic } from "../ops/disk/mod.ts";
import { bind, type Flow, type Footprint, type Scope } from "../scope.ts";
import { decode, encode } from "../stored_values.ts";
import { type Conditions, conditionsOf, stillHold } from "./cache_conditions.ts";
import { fork } from "./fork.ts";
import { runBlock } from "./nested.ts";
import { wordText } from "./words.ts";

const FORMAT = 1;

interface Entry {
  readonly bindings: ReadonlyMap<string, Item>;
  /** Absent in an entry of perch 0.1, which holds until it expires. */
  readonly conditions: Conditions | undefined;
}

/** The entry, if it holds. One that is missing, damaged or of another format is a miss. */
async function load(file: string, ttlSeconds: number, block: Cache, scope: Scope): Promise<Entry | undefined> {
  try {
    const entry = JSON.parse(readFileSync(file, "utf8")) as Record<string, unknown> & Pick<Entry, "conditions">;
    const age = Date.now() - Number(entry.stored);
    const bindings =
      entry.format === FORMAT && age >= 0 && age < ttlSeconds * 1000 ? decode(entry.bindings) : undefined;
    const { conditions } = entry;
    if (!isObject(bindings) || (conditions !== undefined && !(await stillHold(conditions, block, scope))))
      return undefined;
    return { bindings, conditions };
  } catch {
    scope.signal.throwIfAborted();
    return undefined;
  }
}

async function store(file: string, { bindings, conditions }: Entry, { stderr }: Scope): Promise<void> {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeAtomic(file, JSON.stringify({ format: FORMAT, stored: Date.now(), bindings: encode(bindings), conditions }), {
      mode: 0o600,
    });
  } catch (error) {
    // The work itself is done, and only the next run is slower.
    await stderr.write(
      `warning: cannot store a cache entry in ${dirname(file)} (${errorCode(error) ?? "write failed"})\n`,
    );
  }
}

function entryFile({ span }: Cache, key: string, { run, host }: Scope): string {
  const { root } = run.program;
  const owner = [root.path === "-" ? root.text : root.path, span.file.path];
  const name = createHash("sha256")
    .update(JSON.stringify([...owner, key]))
    .digest("hex");
  return join(run.cacheDirectory ?? join(host.fact("cache_dir"), "perch", "blocks"), `${name}.json`);
}

function holdsSecret({ bindings, conditions }: Entry, { run }: Scope): boolean {
  const texts = [...[...bindings.values()].map((value) => toText(value ?? "")), ...(conditions?.files.flat() ?? [])];
  return [...bindings.keys()].some(isSecretName) || texts.some((text) => run.secrets.find(text).length > 0);
}

/** An entry restores bindings alone, so it cannot stand for a body that leaves a `cd` or an `export` behind. */
function leavesOnlyBindings({ state: before }: Scope, { state: after }: Scope): boolean {
  return before.cwd === after.cwd && isDeepStrictEqual(before.variables, after.variables);
}

function restore({ bindings, conditions }: Entry, scope: Scope): undefined {
  passOutward(conditions?.inputs ?? [], conditions?.files.map(([path]) => path) ?? [], scope);
  for (const [name, value] of bindings) bind(scope, name, value ?? "");
}

export async function runCache(statement: Cache, scope: Scope): Promise<Flow> {
  const file = entryFile(statement, wordText(statement.key, scope), scope);
  const ttl = statement.ttl ? blockDuration("cache", wordText(statement.ttl, scope)) : CACHE_TTL_SECONDS;
  const found = await load(file, ttl, statement, scope);
  if (found) return restore(found, scope);

  const { run, state } = scope;
  const start = fork(scope);
  const assigned = new Set<string>();
  const footprint: Footprint = { read: new Set(), written: new Set() };
  const earlierTemporaries = run.temporaries.length;
  const mayHaveSkippedOps = run.ask !== undefined;
  try {
    const flow = await runBlock(statement.body, { ...scope, assigned, footprint });
    if (flow !== undefined || mayHaveSkippedOps || !leavesOnlyBindings(start, scope) || !permits(scope, [TEMP]))
      return flow;
    for (const made of run.temporaries.slice(earlierTemporaries)) footprint.written.add(show(placeText(made)));
    const bindings = new Map([...state.bindings].filter(([name]) => assigned.has(name)));
    const entry = { bindings, conditions: await conditionsOf(statement, footprint, start) };
    if (!holdsSecret(entry, scope)) await store(file, entry, scope);
    return undefined;
  } finally {
    passOutward(footprint.read, footprint.written, scope);
    for (const name of assigned) scope.assigned?.add(name);
  }
}

// `cache` blocks. An entry is one file that is replaced atomically, so runs that share it need no lock.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  blockDuration,
  type Cache,
  CACHE_TTL_SECONDS,
  Forwarded,
  isList,
  isObject,
  type Item,
  Numeral,
  TEMP,
} from "../../language/mod.ts";
import { errorCode } from "../errors.ts";
import { permits } from "../gate/mod.ts";
import { writeAtomic } from "../ops/mod.ts";
import { bind, type Flow, type Scope } from "../scope.ts";
import { runBlock } from "./statements.ts";
import { wordText } from "./words.ts";

const FORMAT = 1;

/** JSON that keeps what plain JSON would lose: a numeral's spelling, forwarded words and the order of keys. */
function encode(item: Item): unknown {
  if (item instanceof Numeral) return { numeral: item.spelling };
  if (item instanceof Forwarded) return { forwarded: item.words };
  if (isObject(item)) return { object: [...item].map(([key, inner]) => [key, encode(inner)]) };
  return isList(item) ? item.map(encode) : item;
}

function decode(stored: unknown): Item {
  if (stored === null || typeof stored === "string" || typeof stored === "number" || typeof stored === "boolean")
    return stored;
  if (Array.isArray(stored)) return stored.map(decode);
  const { numeral, forwarded, object } = stored as Record<string, unknown>;
  if (typeof numeral === "string") return new Numeral(numeral);
  if (Array.isArray(forwarded)) return new Forwarded(forwarded.map(String));
  return new Map((object as [string, unknown][]).map(([key, inner]) => [key, decode(inner)]));
}

/** The bindings of a fresh entry. One that is missing, damaged or of another format is a miss. */
function load(file: string, ttlSeconds: number): ReadonlyMap<string, Item> | undefined {
  try {
    const { format, stored, bindings } = JSON.parse(readFileSync(file, "utf8")) as Record<string, unknown>;
    const age = Date.now() - Number(stored);
    const values = format === FORMAT && age >= 0 && age < ttlSeconds * 1000 ? decode(bindings) : undefined;
    return isObject(values) ? values : undefined;
  } catch {
    return undefined;
  }
}

async function store(file: string, bindings: ReadonlyMap<string, Item>, { stderr }: Scope): Promise<void> {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeAtomic(file, JSON.stringify({ format: FORMAT, stored: Date.now(), bindings: encode(bindings) }), {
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

export async function runCache(statement: Cache, scope: Scope): Promise<Flow> {
  const file = entryFile(statement, wordText(statement.key, scope), scope);
  const ttl = statement.ttl ? blockDuration("cache", wordText(statement.ttl, scope)) : CACHE_TTL_SECONDS;
  const restored = load(file, ttl);
  for (const [name, value] of restored ?? []) bind(scope, name, value ?? "");
  if (restored) return undefined;

  const assigned = new Set<string>();
  const mayHaveSkippedOps = scope.run.ask !== undefined;
  try {
    const flow = await runBlock(statement.body, { ...scope, assigned });
    if (flow !== undefined || mayHaveSkippedOps || !permits(scope, [TEMP])) return flow;
    await store(file, new Map([...scope.state.bindings].filter(([name]) => assigned.has(name))), scope);
    return undefined;
  } finally {
    for (const name of assigned) scope.assigned?.add(name);
  }
}

// The statements that hold other statements.
import {
  type Block,
  blockCount,
  blockDuration,
  type Call,
  ERROR_FIELDS,
  type ForEach,
  type If,
  itemBatches,
  type Match,
  matchesOs,
  type Parallel,
  parseEnvSettings,
  PerchError,
  type Platform,
  type Retry,
  RETRY_ATTEMPTS,
  RETRY_DELAY_SECONDS,
  retryWait,
  sandboxRestriction,
  show,
  type Statement,
  type Try,
  type WasmRun,
  type WithCwd,
  type WithEnv,
  type WithHeader,
  type Value,
} from "../../language/mod.ts";
import { Exit } from "../errors.ts";
import { delay, withGrace, withTimeLimit } from "../interrupts.ts";
import { realDirectory } from "../real_path.ts";
import {
  andThen,
  bind,
  type Flow,
  keepBinding,
  keepDirectory,
  type Scope,
  type Soon,
  type Undo,
  undoAll,
} from "../scope.ts";
import { runCache } from "./cache.ts";
import { isMet, runAssert } from "./conditions.ts";
import { fork } from "./fork.ts";
import { hasHooks, withHooks } from "./hooks.ts";
import { setVariableFor } from "./modifiers.ts";
import { runBlock, runStatement } from "./nested.ts";
import { opContext } from "./op_context.ts";
import { runParallelLoop } from "./parallel_loop.ts";
import { wordText, wordValue } from "./words.ts";

type BlockStatement = Exclude<Statement, Call | { kind: "assign" | "return" | "break" | "continue" }>;

function takeArm(statement: If | Match, index: number, scope: Scope): Soon<Flow> {
  for (const observer of scope.run.observers) observer.branch?.(statement, index);
  const body = statement.arms[index]?.body ?? statement.otherwise;
  return body && runBlock(body, scope);
}

function runIf(statement: If, scope: Scope, from = 0): Soon<Flow> {
  const { arms } = statement;
  for (let index = from, arm = arms[index]; arm; arm = arms[(index += 1)]) {
    const met = isMet(arm.condition, scope);
    if (met instanceof Promise)
      return met.then((is) => (is ? takeArm(statement, index, scope) : runIf(statement, scope, index + 1)));
    if (met) return takeArm(statement, index, scope);
  }
  return takeArm(statement, arms.length, scope);
}

function runMatch(statement: Match, scope: Scope): Soon<Flow> {
  const subject = wordText(statement.subject, scope);
  const index = statement.arms.findIndex(({ words }) => words.some((word) => wordText(word, scope) === subject));
  return takeArm(statement, index < 0 ? statement.arms.length : index, scope);
}

async function runForEach({ items, name, body }: ForEach, scope: Scope): Promise<Flow> {
  const batches = itemBatches(wordValue(items, scope));
  const undo: Undo = [];
  keepBinding(scope, name.text, undo);
  try {
    for (const batch of batches) {
      for (let at = 0; at < batch.length; at += 1) {
        bind(scope, name.text, batch[at] as Value);
        const result = runBlock(body, scope);
        const flow = result instanceof Promise ? await result : result;
        if (flow === "break") return undefined;
        if (typeof flow === "object") return flow;
      }
    }
    return undefined;
  } finally {
    undoAll(undo);
  }
}

/** Nothing inside an interrupted scope may handle the interruption and carry on. */
function isRecoverable(error: unknown, { signal }: Scope): error is PerchError {
  return error instanceof PerchError && !signal.aborted;
}

async function runRescued({ body, rescue }: Try, scope: Scope): Promise<Flow> {
  try {
    return await runBlock(body, scope);
  } catch (error) {
    if (!rescue || !isRecoverable(error, scope)) throw error;
    bind(scope, rescue.name, error.message);
    for (const field of ERROR_FIELDS) bind(scope, `${rescue.name}.${field}`, error[field] ?? "");
    return runBlock(rescue.body, scope);
  }
}

async function runTry(statement: Try, scope: Scope): Promise<Flow> {
  const cleanup = statement.finally;
  if (!cleanup) return runRescued(statement, scope);
  const [outcome] = await Promise.allSettled([runRescued(statement, scope)]);
  const flow = await withGrace(scope, "`finally`", (graced) => runBlock(cleanup, graced));
  // A `return` or `break` in `finally` swallows no error.
  if (outcome.status === "rejected") throw outcome.reason;
  return flow ?? outcome.value;
}

/** `return`, `break` and `continue` end only their own branch. */
async function runParallel({ max, body }: Parallel, scope: Scope): Promise<Flow> {
  const width = max ? blockCount("parallel", wordText(max, scope)) : body.length;
  const failures: unknown[] = [];
  const waiting = body.entries();
  const work = async (): Promise<void> => {
    for (const [index, branch] of waiting) {
      try {
        await runStatement(branch, fork(scope));
      } catch (error) {
        failures[index] = error;
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(width, body.length) }, work));
  const failure = failures.find((each) => each instanceof Exit) ?? failures.find((each) => each instanceof Error);
  if (failure) throw failure;
  return undefined;
}

async function runRetry({ attempts, delay: wait, body }: Retry, scope: Scope): Promise<Flow> {
  const most = attempts ? blockCount("retry", wordText(attempts, scope)) : RETRY_ATTEMPTS;
  const first = wait ? blockDuration("retry", wordText(wait, scope)) : RETRY_DELAY_SECONDS;
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await runBlock(body, scope);
    } catch (error) {
      if (attempt >= most || !isRecoverable(error, scope)) throw error;
    }
    await delay(first && retryWait(first, attempt), scope.signal);
  }
}

/** Runs the body with changes to the state that are undone however it ends. */
async function runChanged(body: Block, scope: Scope, change: (undo: Undo) => void): Promise<Flow> {
  const undo: Undo = [];
  try {
    change(undo);
    return await runBlock(body, scope);
  } finally {
    undoAll(undo);
  }
}

function runWithEnv({ settings, body }: WithEnv, scope: Scope): Promise<Flow> {
  const variables = settings.flatMap((word) => parseEnvSettings(wordText(word, scope)));
  return runChanged(body, scope, (undo) => {
    for (const { name, value } of variables) setVariableFor(scope, show(name), show(value), undo);
  });
}

function runWithCwd({ path, body }: WithCwd, scope: Scope): Promise<Flow> {
  return runChanged(body, scope, (undo) => {
    keepDirectory(scope, undo);
    scope.state.cwd = realDirectory(scope.state.cwd, wordText(path, scope));
  });
}

function runWithHeader(statement: WithHeader, scope: Scope): Soon<Flow> {
  const [name, value] = [wordText(statement.name, scope), wordText(statement.value, scope)];
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    throw new PerchError("bad_value", `with_header: ${JSON.stringify(name)} is not a header's name`);
  if (/[\r\n\0]/.test(value)) throw new PerchError("bad_value", `with_header: the value of ${name} holds a line end`);
  return runBlock(statement.body, { ...scope, headers: new Map(scope.headers).set(name.toLowerCase(), value) });
}

function runModule(statement: WasmRun, scope: Scope): Promise<void> {
  const module = wordText(statement.module, scope);
  const grants = statement.grants.map(({ kind, value }) => ({ kind, value: wordText(value, scope) }));
  async function perform(): Promise<void> {
    const { runWasm } = await import("../wasm/mod.ts");
    return runWasm(opContext(scope), { module, bundled: statement.bundled, grants });
  }
  return hasHooks(scope)
    ? withHooks(scope, [{ names: ["wasm_run"], args: [module], effects: [] }], perform)
    : perform();
}

function runOnPlatform(statement: Platform, scope: Scope): Soon<Flow> {
  const { os, arch } = scope.run.machine;
  const name = wordText(statement.name, scope);
  return (statement.kind === "os" ? matchesOs(name, os) : name === arch) ? runBlock(statement.body, scope) : undefined;
}

export function runBlockStatement(statement: BlockStatement, scope: Scope): Soon<Flow> {
  switch (statement.kind) {
    case "if":
      return runIf(statement, scope);
    case "match":
      return runMatch(statement, scope);
    case "for_each":
      return statement.parallel ? runParallelLoop(statement, scope) : runForEach(statement, scope);
    case "try":
      return runTry(statement, scope);
    case "os":
    case "arch":
      return runOnPlatform(statement, scope);
    case "parallel":
      return runParallel(statement, scope);
    case "retry":
      return runRetry(statement, scope);
    case "timeout": {
      const seconds = blockDuration("timeout", wordText(statement.limit, scope));
      return withTimeLimit(scope, seconds, "`timeout`", (limited) => runBlock(statement.body, limited));
    }
    case "with_env":
      return runWithEnv(statement, scope);
    case "with_cwd":
      return runWithCwd(statement, scope);
    case "sandbox": {
      const layer = sandboxRestriction(statement.flags.map((word) => wordText(word, scope)));
      return runBlock(statement.body, { ...scope, layers: [...scope.layers, layer] });
    }
    case "cache":
      return runCache(statement, scope);
    case "with_header":
      return runWithHeader(statement, scope);
    case "assert":
      return andThen(runAssert(statement, scope), () => undefined);
    case "wasm_run":
      return runModule(statement, scope).then(() => undefined);
  }
}

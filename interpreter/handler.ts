// What an op's handler is written against. A handler runs only after the gate has allowed the op's declared effects.
import type {
  Arguments,
  Op,
  Signature,
  TypedOp,
  Effect,
  FactName,
  Host,
  PolicyFlags,
  Program,
  Value,
  WasmGrant,
  WasmRun,
} from "../language/mod.ts";
import type { EmbeddedBundle, Environment } from "./options.ts";

/** The host of a real run, where every answer is plain text. */
export interface RealHost extends Host {
  fact(name: FactName): string;
  wellKnownVariable(name: string): string;
  searchPath(): string;
  findProgram(name: string): string | undefined;
  bundleSources(): readonly string[];
}

/** One of the run's two outputs. */
export interface Output {
  readonly isTerminal: boolean;
  /** A promise comes back when the reader is behind. Waiting for it keeps memory flat. */
  write(data: string | Uint8Array): void | Promise<void>;
}

export interface ProgramOptions {
  /** `show` (the default) streams to the run's output. `capture` collects into the result's `output`. */
  readonly stdout?: "show" | "capture" | "drop";
  readonly stderr?: "show" | "capture" | "drop";
  /** Standard input is empty instead of the run's. */
  readonly noInput?: boolean;
  /** A missing or failing program raises nothing and shows in `ok`. A refusal still raises. */
  readonly tolerant?: boolean;
  /** Relative to the working directory. */
  readonly directory?: string;
}

export interface ProgramResult {
  readonly ok: boolean;
  /** What was captured, without trailing newlines. */
  readonly output: string;
}

export interface OpContext {
  readonly program: Program;
  readonly host: RealHost;
  /** Aborts on a timeout or a signal. Stop promptly and throw anything: the run raises the abort's own reason. */
  readonly signal: AbortSignal;
  /** When the nearest enclosing time limit ends, in milliseconds of `process.uptime()`. */
  readonly deadline: number | undefined;
  readonly flags: PolicyFlags;
  /** The enclosing `with_header` blocks, by lower-case name. */
  readonly headers: ReadonlyMap<string, string>;
  /** The environment that perch started with, which a file cannot change. Proxy settings come from here. */
  readonly startEnv: Environment;
  readonly stdout: Output;
  readonly stderr: Output;
  /** Whether the run's standard input is this process's own. Otherwise it is empty. */
  readonly inheritsInput: boolean;

  /**
   * The absolute path that the gate judges: from the run's working directory, with `..` and links resolved, also where
   * the end does not exist yet. With `onLink` a link in last place is not followed. Never use `process.cwd()`.
   */
  resolve(path: string, options?: { readonly onLink?: boolean }): string;
  /** The gate, for effects that appear while the op runs: a redirect, an archive entry, a WASI call. Throws a refusal. */
  permit(...effects: readonly Effect[]): void;
  /** Whether `permit` would let the effects through. */
  permits(...effects: readonly Effect[]): boolean;
  /** A variable as a program started now would see it. It is not gated: `permit(readsEnv(name))` is. */
  variable(name: string): string | undefined;
  /** Starts a program through the gate and waits for it. */
  run(argv: readonly string[], options?: ProgramOptions): Promise<ProgramResult>;
  /** Notes a fresh temporary file or directory, which may then be used without a manifest entry. */
  madeTemporary(path: string): void;
  /** Runs when the run (or the session) is over, however it ends. */
  onRunEnd(cleanup: () => void | Promise<void>): void;
  /** Present in a built program. */
  readonly embedded: EmbeddedBundle | undefined;
}

/** The handler of an op without a result returns nothing, which counts as empty text. */
export type HandlerResult = Value | void | Promise<Value | void>;

export interface Implementation<Context = OpContext> {
  readonly op: Op;
  /** Converts the values, which throws for a bad one. The function that comes back is called once the gate agrees. */
  prepare(values: readonly Value[]): (context: Context) => HandlerResult;
}

/**
 * Pairs an op of the catalogue with the code that performs it. The handler may throw a `PerchError` or let one of
 * Node's file errors through, which becomes `file_not_found` and its kin.
 *
 * @example implement(ops.fileSize, ({ path }, context) => statSync(context.resolve(path)).size)
 */
export function implement<S extends Signature, Context = OpContext>(
  op: TypedOp<S>,
  handler: (args: Arguments<S>, context: Context) => HandlerResult,
): Implementation<Context> {
  return {
    op,
    prepare(values) {
      const args = op.convert(values);
      return (context) => handler(args, context);
    },
  };
}

/** A `wasm_run` block with its words filled in. Nothing has been gated yet. */
export interface WasmRequest {
  readonly module: string;
  readonly bundled: WasmRun["bundled"];
  readonly grants: readonly { readonly kind: WasmGrant["kind"]; readonly value: string }[];
}

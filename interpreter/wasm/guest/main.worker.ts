// The thread that compiles and runs one module. The run ends it from outside on a timeout or a signal.
import { WASIProcExit } from "@bjorn3/browser_wasi_shim";
import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import type { Ask, GuestSetup, Outcome } from "../protocol.ts";
import { createHttpCalls } from "./http_calls.ts";
import { Denial, withLimits } from "./limits.ts";
import { Memory } from "./memory.ts";
import { createSystemCalls, type Imports } from "./system_calls.ts";

interface Instance {
  readonly exports: Memory["exports"] & { readonly _start: () => unknown };
}

interface Declaration {
  readonly module: string;
  readonly name: string;
  readonly kind: string;
}

/** Node has this global, but only the browsers' type library describes it. */
declare const WebAssembly: {
  validate(bytes: Uint8Array): boolean;
  readonly Module: {
    new (bytes: Uint8Array): object;
    imports(module: object): Declaration[];
    exports(module: object): Omit<Declaration, "module">[];
  };
  readonly Instance: new (module: object, imports: object) => Instance;
};

const setup = workerData as GuestSetup;

const ask: Ask = (name, subject) => {
  Atomics.store(setup.answered, 0, 0);
  setup.port.postMessage({ name, subject });
  // A wake-up may be a late one for the previous question, so check again.
  while (Atomics.load(setup.answered, 0) === 0) Atomics.wait(setup.answered, 0, 0);
  return receiveMessageOnPort(setup.port)?.message;
};

function compile(bytes: Uint8Array, imports: Readonly<Record<string, Imports>>): object {
  // Compiling an invalid module throws an error that says why it is invalid.
  const module = new WebAssembly.Module(WebAssembly.validate(bytes) ? withLimits(bytes) : bytes);
  const offered = new Set(
    Object.entries(imports).flatMap(([from, calls]) => Object.keys(calls).map((name) => `${from} ${name}`)),
  );
  const unknown = WebAssembly.Module.imports(module).find(
    (wanted) => wanted.kind !== "function" || !offered.has(`${wanted.module} ${wanted.name}`),
  );
  if (unknown)
    throw new Denial(`it imports the ${unknown.kind} ${unknown.module}.${unknown.name}, which is not offered`);
  if (!WebAssembly.Module.exports(module).some(({ name, kind }) => name === "_start" && kind === "function")) {
    throw new Error("it exports no function _start");
  }
  return module;
}

function run(): Outcome {
  const memory = new Memory();
  const imports = {
    wasi_snapshot_preview1: createSystemCalls(setup, ask, memory),
    perch: createHttpCalls(ask, memory),
  };
  let module: object | undefined;
  try {
    module = compile(setup.module, imports);
    const { exports } = new WebAssembly.Instance(module, imports);
    memory.exports = exports;
    exports._start();
    return { kind: "exited", status: 0 };
  } catch (error) {
    if (error instanceof WASIProcExit) return { kind: "exited", status: error.code >>> 0 };
    const reason = error instanceof Error ? error.message.replace(/^WebAssembly\.\w+\(\): /, "") : String(error);
    return { kind: module ? "trapped" : error instanceof Denial ? "denied" : "invalid", reason };
  }
}

parentPort?.postMessage(run());

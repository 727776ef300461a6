import { basename } from "node:path";
import { isatty } from "node:tty";
import { grantEffects, PerchError, reads, show, wasmVariables } from "../../language/mod.ts";
import type { OpContext, WasmRequest } from "../handler.ts";
import { entryInclude } from "../ops/bundle.ts";
import { readStandardInput, withBytes } from "../ops/disk/mod.ts";
import { runGuest } from "./guest_thread.ts";
import { locate, type Mount, openMounts } from "./mounts.ts";
import type { Outcome, Question } from "./protocol.ts";
import { fetchForModule } from "./requests.ts";

/** What the module was last refused. It gets only a number, so this is what explains a failure that follows. */
interface Refusals {
  request?: PerchError;
  path?: string;
}

const PATH_REFUSALS: Readonly<Record<string, string>> = {
  ENOTCAPABLE: "it leads outside the mount",
  EROFS: "the mount is read-only",
  EACCES: "the policy does not allow it",
};

function granted({ grants }: WasmRequest, kind: WasmRequest["grants"][number]["kind"]): string[] {
  return grants.filter((grant) => grant.kind === kind).map(({ value }) => value);
}

function environmentOf(context: OpContext, request: WasmRequest): string[] {
  const names = new Set(granted(request, "wasm_env").flatMap(wasmVariables).map(show));
  return [...names].flatMap((name) => {
    const value = context.variable(name);
    return value === undefined ? [] : [`${name}=${value}`];
  });
}

function moduleSource(context: OpContext, { module, bundled }: WasmRequest): { path: string; bytes?: Uint8Array } {
  if (!bundled) return { path: module };
  const { path, name } = entryInclude(context.program, bundled);
  return { path, bytes: context.embedded?.get(name)?.read() };
}

function answerer(context: OpContext, request: WasmRequest, mounts: readonly Mount[], refusals: Refusals) {
  const hosts = granted(request, "wasm_allow_host");
  return async ({ name, subject }: Question): Promise<unknown> => {
    switch (name) {
      case "write":
        return context[subject.stream].write(subject.bytes);
      case "readInput":
        return context.inheritsInput ? readStandardInput(subject, context.signal) : new Uint8Array();
      case "fetch":
        return fetchForModule(context, hosts, subject, (refusal) => (refusals.request = refusal));
      case "locate": {
        const mount = mounts[subject.mount];
        const answer = mount ? locate(context, mount, subject) : { code: "EBADF" };
        const reason = "code" in answer ? PATH_REFUSALS[answer.code] : undefined;
        if (reason) refusals.path = `it could not ${subject.access} "${subject.path}" in ${mount?.name}: ${reason}`;
        return answer;
      }
    }
  };
}

function failureOf(module: string, outcome: Outcome, { request, path }: Refusals): PerchError | undefined {
  if (outcome.kind === "invalid" || outcome.kind === "denied") {
    const kind = outcome.kind === "invalid" ? "wasm_compile_failed" : "wasm_capability_denied";
    return new PerchError(kind, `Cannot run the module "${module}": ${outcome.reason}`);
  }
  const code = outcome.kind === "exited" ? outcome.status : undefined;
  if (code === 0) return undefined;
  const ending = `The module "${module}" ${outcome.kind === "exited" ? `exited with status ${code}` : `trapped: ${outcome.reason}`}`;
  if (!request) return new PerchError("wasm_module_exited", ending, { code, help: path && `before that, ${path}` });
  const details = { code, detail: request.kind, help: request.help };
  return new PerchError("wasm_http_refused", `${ending}, after a request was refused: ${request.message}`, details);
}

/** Runs a WASI preview 1 module with what its block grants. Every grant passes the gate before anything starts. */
export async function runWasm(context: OpContext, request: WasmRequest): Promise<void> {
  const { signal } = context;
  const { path, bytes } = moduleSource(context, request);
  context.permit(
    ...request.grants.flatMap(({ kind, value }) => grantEffects(kind, value)),
    ...(bytes ? [] : [reads(path)]),
  );
  const module = bytes ?? (await withBytes(context.resolve(path), { signal }, (content) => content));
  const mounts = openMounts(context, request.grants);
  const setup = {
    module,
    mounts,
    args: [basename(path), ...granted(request, "wasm_arg")],
    env: environmentOf(context, request),
    terminals: [context.inheritsInput && isatty(0), context.stdout.isTerminal, context.stderr.isTerminal],
  };
  const refusals: Refusals = {};
  const outcome = await runGuest(setup, answerer(context, request, mounts, refusals), signal);
  const failure = failureOf(request.module, outcome, refusals);
  if (failure) throw failure;
}

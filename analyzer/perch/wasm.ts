// `wasm_run`: a module may do whatever its block grants, and nothing else.
import { concat, grantEffects, placeText, reads, type Text, type WasmRun, wasmVariables } from "../../language/mod.ts";
import type { State } from "../domain/state.ts";
import { content, contentsAt, expect, locate } from "../host/files.ts";
import { besideFile } from "../host/host_facts.ts";
import { variable } from "../host/variables.ts";
import { makeDirectory } from "../models/file_changes.ts";
import { gate } from "../models/gate.ts";
import type { Case } from "../solver/case.ts";
import type { Completion } from "../solver/completion.ts";
import type { Context } from "../solver/context.ts";
import { derive, unknownText, withVerified } from "../solver/holes.ts";
import { mayFailSomehow, step } from "./expressions.ts";
import { isHostsConcern } from "./op_calls.ts";
import { wordText } from "./words.ts";

function runModule(current: Case, { module, bundled, grants }: WasmRun): void {
  const path = bundled
    ? placeText(besideFile(current.analysis, bundled.span.file, bundled.path))
    : wordText(current, module);
  const granted = grants.map(({ kind, value }) => ({ kind, text: wordText(current, value) }));
  const given = (...kinds: string[]): Text[] =>
    granted.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text);
  const effects = [...(bundled ? [] : [reads(path)]), ...granted.flatMap(({ kind, text }) => grantEffects(kind, text))];
  gate(
    current,
    effects.filter((effect) => isHostsConcern(current, effect)),
  );
  if (!bundled) expect(current, path, "file");
  for (const directory of given("wasm_mount_read")) expect(current, directory, "directory", "file_not_found");
  current.emit({ kind: "wasm", module: path, content: withVerified(current, content(current, path)) });

  const variables = given("wasm_env")
    .flatMap(wasmVariables)
    .map((name) => variable(current, name) ?? "");
  const files = given("wasm_mount_read", "wasm_mount_write").flatMap((directory) =>
    contentsAt(current, locate(current, directory)),
  );
  const seen = derive(current, [...given("wasm_arg"), ...variables, ...files]);
  const fetched = given("wasm_allow_host").map((host) => {
    if (current.analysis.preset.tracksDataFlow)
      current.emit({ kind: "send", to: concat("https://", host), channel: "url", data: seen });
    return unknownText(current, "network", "a WebAssembly module's request");
  });
  for (const directory of given("wasm_mount_write"))
    makeDirectory(current, directory, derive(current, [seen, ...fetched]));
  const unknowns = [{ kind: "host", name: "what the module does" } as const];
  current.mayFail("wasm_module_exited", "what the module does is unknown", { unknowns, anyKind: true });
}

export function evaluateWasm(statement: WasmRun, state: State, context: Context): Completion {
  const site = { span: statement.span, op: statement.kind };
  return mayFailSomehow(
    site,
    state,
    context,
    step(site, state, context, (current) => runModule(current, statement)),
  );
}

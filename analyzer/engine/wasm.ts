// `wasm_run`: a module may do whatever its block grants, and nothing else.
import { concat, grantEffects, placeText, reads, type Text, type WasmRun, wasmVariables } from "../../language/mod.ts";
import type { Context } from "./context.ts";
import { mayFailSomehow, step } from "./expressions.ts";
import { makeDirectory } from "./file_changes.ts";
import { content, contentsAt, expect, locate } from "./files.ts";
import { gate } from "./gate.ts";
import { derive, unknownText, withVerified } from "./holes.ts";
import { besideFile } from "./host_facts.ts";
import { isHostsConcern } from "./op_calls.ts";
import type { Outcome } from "./outcome.ts";
import type { State } from "./state.ts";
import type { Trial } from "./trial.ts";
import { variable } from "./variables.ts";
import { wordText } from "./words.ts";

function runModule(trial: Trial, { module, bundled, grants }: WasmRun): void {
  const path = bundled ? placeText(besideFile(trial.walk, bundled.span.file, bundled.path)) : wordText(trial, module);
  const granted = grants.map(({ kind, value }) => ({ kind, text: wordText(trial, value) }));
  const given = (...kinds: string[]): Text[] =>
    granted.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text);
  const effects = [...(bundled ? [] : [reads(path)]), ...granted.flatMap(({ kind, text }) => grantEffects(kind, text))];
  gate(
    trial,
    effects.filter((effect) => isHostsConcern(trial, effect)),
  );
  if (!bundled) expect(trial, path, "file");
  for (const directory of given("wasm_mount_read")) expect(trial, directory, "directory", "file_not_found");
  trial.emit({ kind: "wasm", module: path, content: withVerified(trial, content(trial, path)) });

  const variables = given("wasm_env")
    .flatMap(wasmVariables)
    .map((name) => variable(trial, name) ?? "");
  const files = given("wasm_mount_read", "wasm_mount_write").flatMap((directory) =>
    contentsAt(trial, locate(trial, directory)),
  );
  const seen = derive(trial, [...given("wasm_arg"), ...variables, ...files]);
  const fetched = given("wasm_allow_host").map((host) => {
    if (trial.walk.settings.followPrograms)
      trial.emit({ kind: "send", to: concat("https://", host), channel: "url", data: seen });
    return unknownText(trial, "network", "a WebAssembly module's request");
  });
  for (const directory of given("wasm_mount_write")) makeDirectory(trial, directory, derive(trial, [seen, ...fetched]));
  const unknowns = [{ kind: "host", name: "what the module does" } as const];
  trial.mayFail("wasm_module_exited", "what the module does is unknown", { unknowns, anyKind: true });
}

export function walkWasm(statement: WasmRun, state: State, context: Context): Outcome {
  const site = { span: statement.span, op: statement.kind };
  return mayFailSomehow(
    site,
    state,
    context,
    step(site, state, context, (trial) => runModule(trial, statement)),
  );
}

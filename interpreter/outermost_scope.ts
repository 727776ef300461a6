import { unfilledManifest } from "./gate/mod.ts";
import { createHost } from "./host.ts";
import type { Interruption } from "./interruption.ts";
import { type Channel, openChannels } from "./output.ts";
import type { Run, Scope, State } from "./scope.ts";

/** The scope outside any command. */
export function outermostScope(
  run: Run,
  state: State,
  signal: Interruption,
  channels: { stdout: Channel; stderr: Channel } = openChannels(run.options.streams),
): Scope {
  const { manifest, root } = run.program;
  return {
    run,
    state,
    host: createHost(run, state),
    stdout: channels.stdout,
    stderr: channels.stderr,
    shown: channels.stdout,
    signal,
    interrupt: signal,
    force: undefined,
    deadline: undefined,
    layers: run.flagLayers,
    manifest: manifest && unfilledManifest(run, manifest),
    ownBlocks: [],
    held: manifest?.holds.has(root) ?? false,
    invokes: true,
    testPath: undefined,
    headers: new Map(),
    callDepth: 0,
    inHook: false,
    assigned: undefined,
    step: undefined,
    // A scope is copied for each call and block, which is quick only if no copy adds a field.
    roots: undefined,
    computes: undefined,
    footprint: undefined,
    invocation: undefined,
    job: undefined,
    batch: undefined,
    outputs: undefined,
    neededOutputs: undefined,
  };
}

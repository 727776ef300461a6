// What a program sees, from weakest to strongest: env files, the host's variables, capitalised bindings, the
// file's variables.
import { delimiter } from "node:path";
import { inheritsVariable, isExportedBinding, PerchError, type Policy, toText } from "../language/mod.ts";
import type { Run, Scope, State } from "./scope.ts";

/** Linux starts no program if one variable is longer. */
const LONGEST_VARIABLE_BYTES = 128 * 1024 - 2;

/** The spelling under which a variable is kept: Windows ignores letter case. */
export function variableKey({ machine }: Run, name: string): string {
  return machine.windows ? name.toUpperCase() : name;
}

export function startVariable(run: Run, name: string): string | undefined {
  const { env } = run.options;
  if (Object.hasOwn(env, name)) return env[name];
  if (!run.machine.windows) return undefined;
  return Object.entries(env).find(([key]) => variableKey(run, key) === variableKey(run, name))?.[1];
}

/** A variable that the file has not set. `PWD` moves with the working directory, as it does in a shell. */
export function hostValue(run: Run, state: State, name: string): string | undefined {
  if (name === "PWD") return state.cwd;
  const { variables, paths } = state.around;
  const key = variableKey(run, name);
  const value = variables.get(key) ?? startVariable(run, name);
  return key === "PATH" && paths.length > 0 ? withFolders(paths, value) : value;
}

export function withFolders(folders: readonly string[], path: string | undefined): string {
  return [...folders, ...(path ? [path] : [])].join(delimiter);
}

function exportedBinding(run: Run, state: State, name: string): string | undefined {
  if (!isExportedBinding(name)) return undefined;
  const global = state.globals.get(name);
  const value = state.bindings.get(name) ?? (global && run.evaluator.globalValue(run, global));
  return value === undefined || value instanceof PerchError ? undefined : toText(value);
}

/** Whether the file itself decides the variable, so that reading it is no read of the host's. */
export function isOwnVariable(run: Run, state: State, name: string): boolean {
  const key = variableKey(run, name);
  return state.variables.has(key) || state.around.variables.has(key) || exportedBinding(run, state, name) !== undefined;
}

/** A variable as a program started now would see it, before the policy leaves any out. */
export function variableOf(run: Run, state: State, name: string): string | undefined {
  const key = variableKey(run, name);
  if (state.variables.has(key)) return state.variables.get(key);
  return exportedBinding(run, state, name) ?? hostValue(run, state, name);
}

export function setVariable({ run, state }: Scope, name: string, value: string | undefined): void {
  if (value?.includes("\0")) throw new PerchError("bad_value", `the variable ${name} cannot hold a NUL character`);
  state.variables.set(variableKey(run, name), value);
  run.secrets.learn(name, value ?? "");
}

/** Everything that the file gives to programs, or with `undefined` takes from them. */
export function ownVariables({ run, state }: Scope): Map<string, string | undefined> {
  const own = new Map<string, string | undefined>(state.around.variables);
  if (state.around.paths.length > 0) own.set("PATH", hostValue(run, state, "PATH"));
  for (const name of [...state.globals.keys(), ...state.bindings.keys()]) {
    const text = exportedBinding(run, state, name);
    // A binding such as a whole response body is rarely meant for programs, and must not stop them all.
    if (text === undefined || text.includes("\0") || Buffer.byteLength(name + text) > LONGEST_VARIABLE_BYTES) continue;
    own.set(variableKey(run, name), text);
  }
  for (const [key, value] of state.variables) own.set(key, value);
  return own;
}

/** The whole environment of a program that starts in `cwd`. */
export function childEnvironment(scope: Scope, policy: Policy, cwd: string): Record<string, string> {
  const { run } = scope;
  const all = new Map<string, string | undefined>();
  for (const [name, value] of Object.entries(run.options.env)) {
    if (inheritsVariable(policy, name)) all.set(variableKey(run, name), value);
  }
  for (const [key, value] of ownVariables(scope)) all.set(key, value);
  // A shell's `cd ..` trusts PWD, and Windows would look for programs in the working directory first.
  if (all.get("PWD") !== undefined || !(all.has("PWD") || run.machine.windows)) all.set("PWD", cwd);
  if (run.machine.windows) all.set("NODEFAULTCURRENTDIRECTORYINEXEPATH", "1");
  return Object.fromEntries([...all].filter((entry): entry is [string, string] => entry[1] !== undefined));
}

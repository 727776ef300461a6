// The one policy function. The gate, the analyzer and the simulator all ask it.
import { type Effect, isPathEffect } from "../effect.ts";
import { type Answer, contains, isSamePlace, type Place, placeText, showPlace } from "../place.ts";
import { withStartOptions } from "../semantics/shell_start.ts";
import { holesOf, isWithin, known, mayBe, piecesOf, show, type Text } from "../text.ts";
import { matchesHost } from "./hosts.ts";
import { isProgramPath, isSameProgram, isShellProgram } from "./programs.ts";
import type { BinRule, Capability, LocatedEffect, Need, Objection, Policy, Restriction } from "./types.ts";
import { baselineVariables, isLoaderVariable, isVariablePattern, listsName } from "./variables.ts";
import { type Listed, METACHARS, switchedOff, unlisted, type Wording } from "./wording.ts";

type Of<Kind> = LocatedEffect & { kind: Kind };
type Fault = Wording & { readonly need: Need; readonly certain: boolean };

const PROCESS_ENVIRONMENT = /^\/proc\/[^/]+(\/task\/[^/]+)?\/environ$/;
const METACHAR = /[|&;<>`\n\r]|\$\(/;

/** Whether a script holds what `--no-shell-metachars` refuses. */
export function hasMetachars(script: Text): Answer {
  if (piecesOf(script).some((piece) => typeof piece === "string" && METACHAR.test(piece))) return "yes";
  return holesOf(script).every((hole) => isWithin(hole, "word")) ? "no" : "maybe";
}

function anyOf<T>(items: readonly T[], test: (item: T) => Answer): Answer {
  let best: Answer = "no";
  for (let at = 0; at < items.length; at += 1) {
    const answer = test(items[at] as T);
    if (answer === "yes") return answer;
    if (answer === "maybe") best = answer;
  }
  return best;
}

const isComputed = (text: Text): boolean => holesOf(text).some((hole) => hole.computed);

function denial(
  layer: Restriction,
  capability: Capability,
  action: () => string,
  applies: Answer = "yes",
): Fault | undefined {
  if (applies === "no" || !layer.denies?.includes(capability)) return undefined;
  const need = { kind: "capability", name: capability } as const;
  return { ...switchedOff(layer.source, capability, action()), need, certain: applies === "yes" };
}

function omission(
  layer: Restriction,
  list: Listed,
  subject: Text,
  listed: Answer,
  name = show(subject),
): Fault | undefined {
  if (listed === "yes") return undefined;
  const wording = unlisted(layer.source, list, name);
  const need = { kind: list, name };
  // What a shell computes is unknown even to a real run, so it is refused and not left undecided. A simulated host is
  // different: it checks nothing in advance.
  if (!isComputed(subject) || layer.source === "host") return { ...wording, need, certain: listed === "no" };
  const message = `the shell would compute what it uses here, so it cannot be checked: ${wording.message}`;
  return {
    kind: wording.kind,
    message,
    help: "spell it out in the script, or compute it in perch",
    need,
    certain: true,
  };
}

function admitsProgram(rule: BinRule, effect: Of<"spawn">, policy: Policy): Answer {
  const program = known(effect.program);
  if (typeof rule !== "string") {
    if (effect.place) return isSamePlace(rule, effect.place, policy.hints);
    return program === undefined ? "maybe" : "no";
  }
  if (program === undefined) return mayBe(effect.program, rule) ? "maybe" : "no";
  if (effect.displaced === "yes" || !isSameProgram(rule, program, policy.windows)) return "no";
  return effect.displaced ? "maybe" : "yes";
}

function spawnFault(layer: Restriction, effect: Of<"spawn">, policy: Policy): Fault | undefined {
  const { program } = effect;
  if (!effect.inScript && layer.denies) {
    const action = (): string => `starting "${show(program)}"`;
    const asShell = denial(layer, "shell", action, isShellProgram(program));
    const denied = asShell?.certain ? asShell : (denial(layer, "subprocess", action) ?? asShell);
    if (denied?.certain) return denied;
    if (denied) return programFault(layer, effect, policy) ?? denied;
  }
  return programFault(layer, effect, policy);
}

function programFault(layer: Restriction, effect: Of<"spawn">, policy: Policy): Fault | undefined {
  if (!layer.bins) return undefined;
  const judged = effect.fake && layer.source === "manifest" ? { ...effect, displaced: undefined } : effect;
  const listed = effect.rebinds ? "no" : anyOf(layer.bins, (rule) => admitsProgram(rule, judged, policy));
  const fault = omission(layer, "bin", effect.program, listed);
  if (!fault) return undefined;
  const name = show(effect.program);
  if (effect.rebinds) {
    const message = `the built-in "${name}" changes what names mean, which is refused while programs are restricted`;
    return { ...fault, message, help: "call the program by its own name" };
  }
  // An entry's path starts at the file, wherever the command has moved to.
  if (effect.place && layer.source === "manifest" && fault.certain && !isComputed(effect.program))
    return { ...fault, help: unlisted(layer.source, "bin", showPlace(effect.place)).help };
  if (!effect.displaced || isProgramPath(name) || !layer.bins.includes(name)) return fault;
  const message = `the PATH was changed, so "${name}" is not the program that was permitted`;
  return { ...fault, message, help: "leave the PATH as it was, or permit the program by its path and call it so" };
}

function pathFault(layer: Restriction, effect: Of<"read" | "write" | "remove">, policy: Policy): Fault | undefined {
  const list = effect.kind === "read" ? "read" : "write";
  if (list === "write") {
    const denied = denial(
      layer,
      "write",
      () => `${effect.kind === "write" ? "writing" : "removing"} "${show(effect.path)}"`,
    );
    if (denied) return denied;
  }
  const roots = layer[list];
  if (!roots || (effect.temporary && layer.source === "manifest")) return undefined;
  const { place } = effect;
  const under = (root: Place): Answer => (place ? contains(root, place, policy.hints) : "maybe");
  const listed = anyOf(list === "read" && layer.write ? [...roots, ...layer.write] : roots, under);
  if (listed === "yes") return undefined;
  return omission(layer, list, place ? placeText(place) : effect.path, listed, place ? showPlace(place) : undefined);
}

/** Linux shows a process's variables as a file, and reading that must not get round a list of permitted variables. */
function environmentFileFault(layer: Restriction, { path, place }: Of<"read" | "write" | "remove">): Fault | undefined {
  if (!layer.env || layer.env.includes("*") || !place || !PROCESS_ENVIRONMENT.test(showPlace(place))) return undefined;
  const { kind } = unlisted(layer.source, "env", "*");
  const message = `"${show(path)}" holds every host variable, and only the listed ones may be read`;
  return { kind, message, help: "read each variable by its name", need: { kind: "env", name: "*" }, certain: true };
}

function connectFault(layer: Restriction, { host, port, hop }: Of<"connect">): Fault | undefined {
  const denied = denial(layer, "network", () =>
    host === undefined ? "using the network" : `contacting "${show(host)}"`,
  );
  if (denied || !layer.hosts) return denied;
  if (host === undefined) {
    return layer.source === "manifest" && layer.hosts.length === 0
      ? omission(layer, "host", "localhost", "no")
      : undefined;
  }
  const fault = omission(
    layer,
    "host",
    host,
    anyOf(layer.hosts, (pattern) => matchesHost(pattern, host, port)),
  );
  if (!fault || !hop) return fault;
  const kind = layer.source === "manifest" ? fault.kind : "http_redirect_refused";
  return { ...fault, kind, message: `after a redirect, ${fault.message}` };
}

function envFault(
  layer: Restriction,
  { kind, name }: Of<"env" | "setenv" | "passenv">,
  policy: Policy,
): Fault | undefined {
  const isManifest = layer.source === "manifest";
  const needsEntry = layer.env && (kind === "env" || (kind === "setenv" && isManifest));
  const entries = needsEntry && [...layer.env, ...(isManifest ? baselineVariables(policy.windows) : [])];
  const undeclared = entries && omission(layer, "env", name, listsName(entries, name, policy.windows));
  if (undeclared) return undeclared;
  if (kind === "env" || !(layer.env ?? layer.bins) || !policy.layers.some(({ bins }) => bins)) return undefined;
  const loads = isLoaderVariable(name);
  if (loads === "no") return undefined;
  // A pattern passes the host's loader variables on, but setting one takes an entry that names it.
  const named = layer.env?.filter((entry) => !isVariablePattern(entry)) ?? [];
  const fault = omission(layer, "env", name, listsName(named, name, policy.windows));
  if (!fault) return undefined;
  const message = `"${show(name)}" ${loads === "yes" ? "loads" : "may load"} code into programs, and ${fault.message}`;
  return { ...fault, message, certain: fault.certain && (loads === "yes" || isComputed(name)) };
}

function shellFault(layer: Restriction, { script }: Of<"shell">): Fault | undefined {
  const denied = denial(layer, "shell", () => "running a shell script");
  const found = denied || !layer.noMetachars ? "no" : hasMetachars(script);
  return found === "no" ? denied : { ...METACHARS, need: { kind: "metachars", name: "" }, certain: found === "yes" };
}

/** A confined shell may use its temp directory, and the kernel stops it wherever else such a path leads. */
function isLeftToConfinement({ source }: Restriction, effect: LocatedEffect, policy: Policy): boolean {
  if (!effect.inTempDirectory || !policy.confinesPrograms) return false;
  return source !== "manifest" && source !== "host";
}

function faultOf(layer: Restriction, effect: LocatedEffect, policy: Policy): Fault | undefined {
  if (isLeftToConfinement(layer, effect, policy)) return undefined;
  switch (effect.kind) {
    case "read":
      return pathFault(layer, effect, policy) ?? environmentFileFault(layer, effect);
    case "write":
    case "remove":
      return pathFault(layer, effect, policy);
    case "temp":
      return denial(layer, "write", () => "creating a temporary file");
    case "connect":
      return connectFault(layer, effect);
    case "spawn":
      return spawnFault(layer, effect, policy);
    case "shell":
      return shellFault(layer, effect);
    case "env":
    case "setenv":
    case "passenv":
      return envFault(layer, effect, policy);
  }
}

/**
 * Orders objections: a capability that is switched off comes first, then the manifest, then the rest. Among equals, an
 * op's own write comes first.
 */
function rank({ verdict, kind, source, effect }: Objection): number {
  const rule = kind.startsWith("cap_") ? 0 : source === "manifest" ? 1 : 2;
  const order = effect.inScript ? 2 : isPathEffect(effect) && effect.kind !== "read" ? 0 : 1;
  return (verdict === "refused" ? 0 : 9) + rule * 3 + order;
}

function objectionOf(
  { kind, message, help, need, certain }: Fault,
  layer: Restriction,
  effect: LocatedEffect,
): Objection {
  const verdict = certain && !effect.possible ? "refused" : "undecided";
  return { verdict, kind, message, help, need, source: layer.source, effect };
}

/** Everything that the policy has against one op's effects, the one to raise first. None means allowed. */
export function decide(policy: Policy, effects: readonly LocatedEffect[]): Objection[] {
  const objections: Objection[] = [];
  for (let at = 0; at < effects.length; at += 1)
    for (let depth = 0; depth < policy.layers.length; depth += 1) {
      const effect = effects[at] as LocatedEffect;
      const layer = policy.layers[depth] as Restriction;
      const fault = faultOf(layer, effect, policy);
      if (fault) objections.push(objectionOf(fault, layer, effect));
    }
  return objections.length > 1 ? objections.toSorted((left, right) => rank(left) - rank(right)) : objections;
}

/** Whether the policy has nothing against any of the effects. It stops at the first objection. */
export function allowsAll(policy: Policy, effects: readonly LocatedEffect[]): boolean {
  return policy.layers.every((layer) => !effects.some((effect) => faultOf(layer, effect, policy)));
}

/** Whether the policy can object to anything inside a script. If not, a run need not read the script. */
export function looksIntoScripts({ layers }: Policy): boolean {
  const limitsRedirections = (capability: Capability): boolean => capability === "write" || capability === "network";
  return layers.some(
    (layer) => layer.bins ?? layer.hosts ?? layer.read ?? layer.write ?? layer.denies?.some(limitsRedirections),
  );
}

/**
 * Finds all that a script may do. It is passed in, because it lives in the analyzer, which this folder may not import.
 */
export type ScriptReader = (script: Text, options: { readonly windows: boolean }) => readonly Effect[];

/**
 * The effects, followed by those of the script in each `shell` effect. The script's relative paths start at that
 * effect's `directory`, if it has one.
 */
export function withScriptEffects(
  effects: readonly Effect[],
  windows: boolean,
  scriptEffects: ScriptReader,
): readonly Effect[] {
  let all = effects;
  for (const effect of effects)
    if (effect.kind === "shell")
      all = [...all, ...scriptEffects(withStartOptions(effect.script, windows), { windows })];
  return all;
}

import type { Effect } from "../effect.ts";
import type { Hook } from "../ir.ts";
import type { Text } from "../text.ts";

const EFFECT_TARGETS: Readonly<Record<Effect["kind"], string | undefined>> = {
  read: "read",
  write: "write",
  remove: "write",
  temp: "write",
  connect: "net",
  spawn: "exec",
  shell: "exec",
  env: "env",
  setenv: "env",
  passenv: undefined,
};

/** The targets that are not an op's name. */
export const HOOK_CATEGORIES: readonly string[] = ["any", "read", "write", "net", "exec", "env"];

/** `names` are the op's name and aliases, or `exec`; `effects` are its own, without those inside a script. */
export function hookMatches({ target }: Hook, names: readonly string[], effects: readonly Effect[]): boolean {
  return target === "any" || names.includes(target) || effects.some(({ kind }) => EFFECT_TARGETS[kind] === target);
}

/** `hook.target`: the path, URL or program that the hook is about, else the op's first argument. */
export function hookTarget({ target }: Hook, effects: readonly Effect[], args: readonly Text[]): Text {
  const effect = effects.find(({ kind }) => EFFECT_TARGETS[kind] === target) ?? effects[0];
  if (effect && "path" in effect) return effect.path;
  if (effect?.kind === "spawn") return effect.program;
  return (effect?.kind === "connect" ? effect.url : undefined) ?? args[0] ?? "";
}

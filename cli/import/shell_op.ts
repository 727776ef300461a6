// Code that stays shell code. Each `shell` op is a new shell, so it is first given what the script's one shell had.
import { isBaselineVariable, isExportedBinding, looksLikeVariable } from "../../language/mod.ts";
import { functionsCalled, isInherited, sourceOf } from "./outline.ts";
import { quoteScript, type Segment } from "./quoting.ts";
import type { Scope } from "./scope.ts";
import type { Usage } from "./usage.ts";

export interface ShellCode {
  readonly text: string;
  readonly usage: Usage;
  /** It is one command or pipeline, whose status is all that `set -e` would look at. */
  readonly isSingle?: boolean;
}

/** The lines that run the code. `op` is `shell`, or an assignment from `shell_output`. */
export function shellOp(op: string, { text, usage, isSingle }: ShellCode, scope: Scope): string[] {
  const { outline } = scope;
  const called = functionsCalled(outline, usage);
  const lines: string[] = [];
  const prelude: Segment[][] = [];
  const quoted = (binding: string): Segment => {
    lines.push(`quoted_${binding} = shell_quote "\${${binding}}"`);
    return { binding: `quoted_${binding}` };
  };
  if (outline.errexit && (!isSingle || called.length > 0)) prelude.push(["set -e"]);
  if (outline.pipefail && (text.includes("|") || called.length > 0)) prelude.push(["set -o pipefail"]);

  const mentions = [usage, ...called.map((callee) => callee.usage)].flatMap((each) => each.mentions);
  const names = new Set(mentions.map(({ name }) => name));
  const mayBeUnset = (name: string): boolean => isInherited(outline, name) || (scope.forwards && Number(name) > 0);
  if (outline.nounset && mentions.some(({ name, isGuarded }) => !isGuarded && mayBeUnset(name)))
    prelude.push(["set -u"]);
  if (names.has("0") || names.has("BASH_SOURCE")) prelude.push(["BASH_ARGV0=", quoted("script_path")]);
  if (
    scope.forwards &&
    (usage.mentions.some(({ name }) => /^[\d@*#]/.test(name)) || /\b(?:shift|getopts)\b/.test(text))
  ) {
    prelude.push(["set -- ", { binding: "proxy_args" }]);
  } else if (usage.mentions.some(({ name }) => Number(name) > 0)) {
    prelude.push(["set --", ...Array.from({ length: scope.arity }, (_, at) => [" ", quoted(`arg${at + 1}`)]).flat()]);
  }
  for (const name of names) {
    if (isInherited(outline, name)) continue;
    const outside = outline.mentions.get(name)?.filter((mention) => mention.kind === "assign").length ?? 0;
    const isAssignedElsewhere =
      outside > mentions.filter((mention) => mention.name === name && mention.kind === "assign").length;
    const isRead = mentions.some((mention) => mention.name === name && mention.kind === "read");
    // A host variable reaches the shell only if the manifest lists it, which reading it here brings about.
    const isFromHost =
      outline.mentions.get(name)?.[0]?.kind === "read" && looksLikeVariable(name) && !isBaselineVariable(name, false);
    const isNeeded = isAssignedElsewhere || isFromHost || scope.assigned.has(scope.bindingOf(name));
    const binding = isRead && isNeeded ? scope.read(name) : undefined;
    // Programs are given the bindings that start with a capital letter anyway.
    if (binding !== undefined && (binding !== name || !isExportedBinding(name)))
      prelude.push([`${name}=`, quoted(binding)]);
  }

  const code = [...called.map(({ definition }) => sourceOf(outline, [definition])), text].join("\n");
  const separator = code.includes("\n") ? "\n" : "; ";
  const body = code.replaceAll(/\$\{BASH_SOURCE(?:\[0\])?\}|\$BASH_SOURCE\b/g, () => "${0}");
  return [...lines, `${op} ${quoteScript([...prelude.flatMap((line) => [...line, separator]), body])}`];
}

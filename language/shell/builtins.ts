// What bash does itself, without starting a program.

/** Built-ins that need no declaration. Some arguments still make one of them run code; `analyzer/gate/builtins.ts` has those. */
export const HARMLESS_BUILTINS: ReadonlySet<string> = new Set(
  `: true false echo printf test [ cd pwd pushd popd dirs exit return break continue shift set shopt unset export readonly
  declare typeset local read mapfile readarray getopts let wait umask ulimit type times caller help jobs disown fg bg`.split(
    /\s+/,
  ),
);

/** Built-ins that are judged by what they run. */
const RUNNING_BUILTINS: ReadonlySet<string> = new Set(["eval", "source", ".", "exec", "command", "builtin", "trap"]);

/** Built-ins that change what a name means, or run text that they keep. */
export const REBINDING_BUILTINS: ReadonlySet<string> = new Set(
  "alias unalias hash enable bind complete compgen compopt fc history".split(" "),
);

export function isShellBuiltin(name: string): boolean {
  return HARMLESS_BUILTINS.has(name) || RUNNING_BUILTINS.has(name) || REBINDING_BUILTINS.has(name);
}

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

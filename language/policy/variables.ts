import { anyText, concat, known, mapHoles, mayBe, prefixOf, show, type Text } from "../text.ts";
import type { Answer } from "../place.ts";
import type { Policy } from "./types.ts";

/** They only change how a program shows its output, and whether it asks questions. */
const DISPLAY = "CI NO_COLOR FORCE_COLOR COLORTERM";
const UNIX_BASELINE =
  `PATH HOME USER LOGNAME SHELL PWD TMPDIR TMP TEMP LANG LANGUAGE LC_ALL LC_CTYPE TERM TZ ${DISPLAY}`.split(" ");
const WINDOWS_BASELINE = (
  "PATH PATHEXT SystemRoot SystemDrive windir COMSPEC TEMP TMP USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA " +
  `ProgramData ProgramFiles ProgramFiles(x86) NUMBER_OF_PROCESSORS OS USERNAME COMPUTERNAME ${DISPLAY}`
).split(" ");

const LOADER_VARIABLES = [
  "LD_PRELOAD",
  "LD_AUDIT",
  "LD_LIBRARY_PATH",
  "DYLD_INSERT_LIBRARIES",
  "DYLD_LIBRARY_PATH",
  "BASH_ENV",
  "PS4",
  "SHELLOPTS",
  "BASHOPTS",
  "CDPATH",
  "EXECIGNORE",
  "BASH_LOADABLES_PATH",
  "ZDOTDIR",
  "GCONV_PATH",
  "DYLD_FRAMEWORK_PATH",
  "NODE_OPTIONS",
  "NODE_PATH",
  "PYTHONSTARTUP",
  "PYTHONPATH",
  "PYTHONHOME",
  "PERL5OPT",
  "PERL5LIB",
  "PERLLIB",
  "RUBYOPT",
  "RUBYLIB",
  "JAVA_TOOL_OPTIONS",
  "JDK_JAVA_OPTIONS",
  "_JAVA_OPTIONS",
  "DOTNET_STARTUP_HOOKS",
  "PHPRC",
  "PHP_INI_SCAN_DIR",
  "LUA_INIT",
];
const EXPORTED_FUNCTION = "BASH_FUNC_";

/** The variables that need no declaration and that every program inherits. */
export function baselineVariables(windows: boolean): readonly string[] {
  return windows ? WINDOWS_BASELINE : UNIX_BASELINE;
}

/** In an `env` entry or `--env`, `*` stands for any characters. */
export function isVariablePattern(entry: string): boolean {
  return entry.includes("*");
}

function matchesVariable(entry: string, name: string): boolean {
  if (!isVariablePattern(entry)) return entry === name;
  return mayBe(concat(...entry.split("*").flatMap((part, at) => (at === 0 ? [part] : [anyText(), part]))), name);
}

export function listsVariable(entries: readonly string[], name: string, windows: boolean): boolean {
  const fold = (text: string): string => (windows ? text.toUpperCase() : text);
  return entries.some((entry) => matchesVariable(fold(entry), fold(name)));
}

/** `listsVariable` for a name that may be partly unknown. */
export function listsName(entries: readonly string[], name: Text, windows: boolean): Answer {
  const whole = known(name);
  if (whole !== undefined) return listsVariable(entries, whole, windows) ? "yes" : "no";
  // Only a `*` of an entry can match the `*` that stands for an unknown part.
  if (listsVariable(entries, show(mapHoles(name, () => "*")), windows)) return "yes";
  return entries.some((entry) => isVariablePattern(entry) || mayBe(name, entry)) ? "maybe" : "no";
}

/** Whether the entries give reason to think that the host sets this variable. `*` alone gives none. */
export function expectsVariable(entries: readonly string[], name: string): boolean {
  return entries.some((entry) => entry !== "*" && matchesVariable(entry, name));
}

export function isBaselineVariable(name: string, windows: boolean): boolean {
  return listsVariable(baselineVariables(windows), name, windows);
}

/** Whether setting this variable makes a program run code of the setter's choosing. */
export function isLoaderVariable(name: Text): Answer {
  const whole = known(name);
  if (whole !== undefined)
    return LOADER_VARIABLES.includes(whole) || whole.startsWith(EXPORTED_FUNCTION) ? "yes" : "no";
  const mayBeFunction = EXPORTED_FUNCTION.startsWith(prefixOf(name).slice(0, EXPORTED_FUNCTION.length));
  return mayBeFunction || LOADER_VARIABLES.some((loader) => mayBe(name, loader)) ? "maybe" : "no";
}

/** Whether programs are given the binding of this name. */
export function isExportedBinding(name: string): boolean {
  const first = name.charCodeAt(0);
  return first >= 65 && first <= 90;
}

/** Whether `${name}` is taken to mean a host variable, so that a refusal comes whether or not it is set. */
export function looksLikeVariable(name: string): boolean {
  return /^[A-Z_][A-Z0-9_()]*$/.test(name);
}

/** Whether a program started under this policy inherits the host's variable. */
export function inheritsVariable({ layers, windows }: Policy, name: string): boolean {
  return isBaselineVariable(name, windows) || layers.every(({ env }) => !env || listsVariable(env, name, windows));
}

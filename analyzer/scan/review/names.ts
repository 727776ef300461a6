// Partly unknown text for people: each unknown part is shown by where it comes from.
import { type Hole, holesOf, isBaselineVariable, type Origin, piecesOf, type Text } from "../../../language/mod.ts";

const UNKNOWN = "*";

const isArgument = ({ source }: Origin): boolean => ["argument", "proxy_args", "caller", "catch"].includes(source);

function nameOfOrigin(origin: Origin): string {
  const { source, name } = origin;
  if (source === "network") return "<fetched>";
  if (!/^[\w@.-]+(?: -\w+)?$/.test(name)) return UNKNOWN;
  if (source === "env" || isArgument(origin)) return /^[\d@]$/.test(name) ? `$${name}` : `\${${name}}`;
  if (source === "host") return /^(?:os|arch|user|hostname)$/.test(name) ? `\${${name}}` : UNKNOWN;
  return source === "program" && name !== "mktemp" ? `$(${name})` : UNKNOWN;
}

export function nameOfHole({ directory, id, origins }: Hole): string {
  if (directory) return id === "cwd" ? "." : id === "home_dir" ? "~" : `\${${id}}`;
  const [name = UNKNOWN, another] = new Set(origins.map(nameOfOrigin));
  return another === undefined ? name : UNKNOWN;
}

/** `${INSTALL_DIR}/bin`, `~/.local`, `tool-$(uname).tgz`. What has no telling name is `*`. */
export function named(text: Text): string {
  const pieces = piecesOf(text);
  const parts = pieces.map((piece, index) => {
    if (typeof piece !== "string") return nameOfHole(piece);
    // The analysis tells the results of `mktemp` apart by a number that the real names lack.
    const before = pieces[index - 1];
    return typeof before === "object" && before.origins[0]?.name === "mktemp" ? piece.replace(/^\d+/, "") : piece;
  });
  return parts.filter((part, index) => part !== UNKNOWN || parts[index - 1] !== UNKNOWN).join("");
}

/** The variables, or `ARGUMENT`, through which the caller decides all that the hole holds. */
export function overridesOf({ directory, origins }: Hole): string[] {
  if (directory || !origins.every((origin) => origin.source === "env" || isArgument(origin))) return [];
  return origins.map(({ source, name }) => (source === "env" ? name : ARGUMENT));
}

/** Stands among the names of variables for any argument. */
export const ARGUMENT = "an argument";

export function overridesIn(text: Text): Set<string> {
  return new Set(holesOf(text).flatMap(overridesOf));
}

export const isSetting = (variable: string): boolean => !isBaselineVariable(variable, false);

// Partly unknown text for people: each unknown part is shown by where it comes from.
import {
  type Hole,
  holesOf,
  isBaselineVariable,
  isLost,
  type Origin,
  piecesOf,
  prefixOf,
  show,
  type Text,
} from "../../../language/mod.ts";

const UNKNOWN = "*";

const isArgument = ({ source }: Origin): boolean => ["argument", "proxy_args", "caller", "catch"].includes(source);

/** The facts of the host that a script asks for, by the names of their origins. */
const QUESTIONS: ReadonlyMap<string, string> = new Map([
  ["kernel name", "$(uname -s)"],
  ["machine", "$(uname -m)"],
  ["kernel release", "$(uname -r)"],
  ["user id", "$(id -u)"],
  ["user name", "$(whoami)"],
]);

/**
 * Whether a line of the script captures this output. The table also names after a program what that program picks for
 * itself, which no line captures.
 */
function isCaptured({ span: { file, start } }: Origin): boolean {
  return /(?:\$\(|[`=]|(?<!\|)\|) *$/.test(file.text.slice(Math.max(0, start - 4), start));
}

function nameOfOrigin(origin: Origin): string {
  const { source, name } = origin;
  if (source === "network") return "<fetched>";
  if (source === "env" || isArgument(origin)) {
    const bare = name.replace(/^\$/, "");
    return /^[\d@]$/.test(bare) ? `$${bare}` : /^[\w-]+$/.test(bare) ? `\${${bare}}` : UNKNOWN;
  }
  if (source === "host" && /^(?:os|arch|user|hostname)$/.test(name)) return `\${${name}}`;
  if (source !== "program" && source !== "host") return UNKNOWN;
  if (/^[A-Z_]+$/.test(name)) return `\${${name}}`;
  const isProgram = source === "program" && /^\w[\w.-]*$/.test(name) && name !== "mktemp" && isCaptured(origin);
  return QUESTIONS.get(name) ?? (isProgram ? `$(${name})` : UNKNOWN);
}

export function nameOfHole({ directory, id, origins }: Hole): string {
  if (directory) return id === "cwd" ? "." : id === "home_dir" ? "~" : `\${${id}}`;
  // A setting that an option can give too goes by the name of its variable.
  const own = origins.filter((origin) => !isArgument(origin));
  const isVariable = own.length > 0 && own.every(({ source }) => source === "env");
  const [name = UNKNOWN, another] = new Set((isVariable ? own : origins).map(nameOfOrigin));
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
  return parts.filter((part, index) => typeof pieces[index] === "string" || parts[index - 1] !== part).join("");
}

/**
 * The variables, or `ARGUMENT`, through which the caller decides all that a hole of the text holds. An address or a
 * directory that the caller steers is merged with others of its kind, so there it is enough that the caller has a say.
 */
export function overridesOf(hole: Hole, text: Text): string[] {
  const { directory, origins } = hole;
  const steering = origins.filter((origin) => origin.source === "env" || isArgument(origin));
  const isAfterHost = /^\w+:\/\/[^/]+\//.test(prefixOf(text));
  const isParent = piecesOf(text)[0] === hole && /^\*\/[^*]+$/.test(show(text));
  const isMerged = isAfterHost || (isParent && origins.every((origin) => steering.includes(origin) || isLost(origin)));
  if (directory || (steering.length < origins.length && !isMerged)) return [];
  return steering.map(({ source, name }) => (source === "env" ? name : ARGUMENT));
}

/** In a list of the variables that can override a value, this stands for any argument of the script. */
export const ARGUMENT = "an argument";

export function overridesIn(text: Text): Set<string> {
  return new Set(holesOf(text).flatMap((hole) => overridesOf(hole, text)));
}

export const isSetting = (variable: string): boolean => !isBaselineVariable(variable, false);

/** How many parts of the text are unknown. */
export const vaguenessOf = (text: Text): number => holesOf(text).filter(({ directory }) => !directory).length;

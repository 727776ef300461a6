// What is known of the shell's own state at one point of a script, over all the ways of getting there.
import { concat, known, Pattern, piecesOf, prefixOf, type Text } from "../../../language/text.ts";
import { computedHole } from "../../../language/shell/read_word.ts";

export interface Flow {
  /** Where it may be, relative to where it started, which is `""`. */
  readonly directories: readonly Text[];
  /** It may have changed how programs are found. */
  readonly displaced: boolean;
  /** `set -e` certainly holds. */
  readonly stopsOnError: boolean;
  /** The functions that are certainly defined, and the variables that the script has certainly assigned. */
  readonly functions: ReadonlySet<string>;
  readonly assigned: ReadonlySet<string>;
}

/** The state after a command, by its status. An outcome that cannot happen is absent. */
export interface Exits {
  readonly ok: Flow | undefined;
  readonly failed: Flow | undefined;
}

export const SOME_DIRECTORY = new Pattern([computedHole("directory")]);
export const START: Flow = {
  directories: [""],
  displaced: false,
  stopsOnError: false,
  functions: new Set(),
  assigned: new Set(),
};

const MOST_DIRECTORIES = 16;
const MOST_NAMES = 256;

export const either = (flow: Flow | undefined): Exits => ({ ok: flow, failed: flow });

/** Past a bound the name is left out, which only makes less certain. */
export function withName(names: ReadonlySet<string>, name: string): ReadonlySet<string> {
  return names.has(name) || names.size >= MOST_NAMES ? names : new Set(names).add(name);
}

function common(left: ReadonlySet<string>, right: ReadonlySet<string>): ReadonlySet<string> {
  if (left === right) return left;
  const both = [...left].filter((name) => right.has(name));
  return both.length === left.size ? left : new Set(both);
}

function bounded(directories: readonly Text[]): readonly Text[] {
  const distinct = [...new Set(directories)];
  return distinct.length > MOST_DIRECTORIES || distinct.includes(SOME_DIRECTORY) ? [SOME_DIRECTORY] : distinct;
}

export function joinFlow(left: Flow, right: Flow | undefined): Flow {
  if (right === undefined || left === right) return left;
  return {
    directories: bounded([...left.directories, ...right.directories]),
    displaced: left.displaced || right.displaced,
    stopsOnError: left.stopsOnError && right.stopsOnError,
    functions: common(left.functions, right.functions),
    assigned: common(left.assigned, right.assigned),
  };
}

export function join(left: Flow | undefined, right: Flow | undefined): Flow | undefined {
  return left ? joinFlow(left, right) : right;
}

export function joinExits(left: Exits, right: Exits): Exits {
  return { ok: join(left.ok, right.ok), failed: join(left.failed, right.failed) };
}

export function hasMoved(before: Flow, after: Flow): boolean {
  return (
    !before.directories.includes(SOME_DIRECTORY) &&
    after.directories.some((place) => !before.directories.includes(place))
  );
}

/** Whether code would have other effects after than before. */
export function hasChanged(before: Flow, after: Flow): boolean {
  return (
    hasMoved(before, after) || after.displaced !== before.displaced || (before.stopsOnError && !after.stopsOnError)
  );
}

/** The paths that this one may name, relative to where the script started. */
export function pathsFrom({ directories }: Flow, path: Text): readonly Text[] {
  const [first] = piecesOf(path);
  if (prefixOf(path).startsWith("/") || (typeof first === "object" && (first.directory || first.computed)))
    return [path];
  const paths = directories.map((directory) => (directory === "" ? path : concat(directory, "/", path)));
  return typeof first === "object" && !paths.includes(path) ? [...paths, path] : paths;
}

/** `cd` drops `name/..` as text, and follows the link instead under `-P` or if that leads nowhere. */
function logical(path: string): string {
  const names: string[] = [];
  for (const name of path.split("/")) {
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return (path.startsWith("/") ? "/" : "") + names.join("/");
}

export function moveTo(flow: Flow, target: Text): Flow {
  const places = pathsFrom(flow, target).flatMap((path) => {
    const whole = known(path);
    if (whole === undefined) return [path];
    return whole.split("/").includes("..") ? [logical(whole), whole] : [logical(whole)];
  });
  return { ...flow, directories: bounded(places) };
}

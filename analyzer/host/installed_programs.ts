// Which programs a described host has at one point of a run: those it began with, and those that the run has added.
import {
  concat,
  hasSamePieces,
  isProgramPath,
  known,
  loneHole,
  placeOf,
  placeText,
  show,
  splitText,
  type Text,
} from "../../language/mod.ts";
import { DIRECTORY, FILE, FOREIGN, LINK, MISSING } from "../domain/file_tree.ts";
import { LINKED, type Location } from "../domain/locations.ts";
import type { Unknown } from "../facts.ts";
import type { Case } from "../solver/case.ts";
import { unknownsIn } from "../solver/holes.ts";
import { load } from "../solver/joins.ts";
import { locate, nodeAt } from "./files.ts";
import { describedProgram, hostVariable } from "./host_facts.ts";
import { isPathChanged, isPathKept } from "./variables.ts";

const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin"];

const installedAt = ({ analysis }: Case, name: string): Location =>
  analysis.locations.named("history", `installed ${name}`);

/** A package may bring programs of any name. With a `name`, it is sure to bring that one. */
export function noteInstall(current: Case, name?: string): void {
  current.write(installedAt(current, "*"), true);
  if (name) current.write(installedAt(current, name), true);
}

export const mayHaveInstalled = (current: Case, name: string): boolean => current.isMarked(installedAt(current, name));

function isAdded(current: Case, name: string, directories: readonly Text[]): boolean | undefined {
  if (load(current.analysis, current.state, installedAt(current, name))?.absent === false) return true;
  const nodes = directories.map((directory) =>
    nodeAt(current, placeOf(concat(directory, "/", name), "posix", current.analysis.start)),
  );
  if (nodes.some(({ kinds }) => (kinds & (MISSING | DIRECTORY)) === 0)) return true;
  const mayBeThere = nodes.some(({ kinds, contents }) => kinds & (FILE | LINK) || contents.length > 0);
  return mayBeThere || mayHaveInstalled(current, "*") ? undefined : false;
}

/** Whether a bare name finds a program; `undefined` if that cannot be said. `path` is the PATH, if a script has set it. */
export function isOnPath(current: Case, program: Text, path?: Text): boolean | undefined {
  const described = describedProgram(current, program);
  const entries = path === undefined ? [] : splitText(path, ":");
  const has = (wanted: Text): boolean => entries.some((entry) => hasSamePieces(entry, wanted));
  const keepsAll =
    path === undefined || has("/usr/bin") || splitText(hostVariable(current, "PATH") ?? "", ":").every(has);
  if (described === true) return (keepsAll && (!isPathChanged(current) || isPathKept(current))) || undefined;
  const name = known(program);
  if (described === undefined || !name) return described;
  const added = isAdded(current, name, [...SYSTEM_PATH, ...entries.filter((entry) => !/^\*?$/.test(show(entry)))]);
  return added === false && (path !== undefined || isPathChanged(current)) ? undefined : added;
}

export function programUnknowns(current: Case, program: Text): Unknown[] {
  return [{ kind: "program", name: show(program) }, ...unknownsIn(current, program)];
}

/** Whether the path is one that `command -v` or `which` has printed. */
export function isFoundOnPath(path: Text): boolean {
  if (typeof path === "string") return false;
  const [directory, name = "", more] = splitText(path, "/");
  return loneHole(directory ?? "")?.origins[0]?.name === "which" && known(name) !== undefined && more === undefined;
}

/** Both are empty for a path that is partly unknown. */
function directoryAndName(path: Text): { directory: string; name: string } {
  const [, directory = "", name = ""] = /^(.*)\/([^/]*)$/.exec(known(path) ?? "") ?? [];
  return { directory, name };
}

/** Whether a path leads to a program. `isInProject` says that a script lies there. */
export function isProgramAt(current: Case, program: Text, path: Text, isInProject: boolean): boolean | undefined {
  if (isFoundOnPath(program)) return true;
  const place = locate(current, path);
  const { kinds, executable } = nodeAt(current, place);
  if (kinds === MISSING || kinds === DIRECTORY) return false;
  if (kinds & FILE) return ((kinds & ~FOREIGN) === FILE && executable) || undefined;
  // A link that the run has made may lead into the system's folders.
  const real = current.isMarked(LINKED) && place.anchor === "/" ? placeText(place) : path;
  const { directory, name } = directoryAndName(real);
  const described = describedProgram(current, program);
  if (described !== undefined || kinds === FOREIGN || isInProject) return described ?? true;
  if (!SYSTEM_PATH.includes(directory) || !current.analysis.host.system) return undefined;
  if (!stockPathInstead(current, real)) return isOnPath(current, name);
  return mayHaveInstalled(current, "*") ? undefined : false;
}

/** For a path into the wrong one of the system's folders, where the stock host has that program. */
export function stockPathInstead({ analysis }: Case, path: Text): string | undefined {
  const { directory, name } = directoryAndName(path);
  const folders = SYSTEM_PATH.includes(directory) ? analysis.host.system?.folders?.get(name) : undefined;
  return folders && !folders.includes(directory) ? `${folders[0]}/${name}` : undefined;
}

export const isBareName = (program: Text): boolean => !isProgramPath(show(program));

/** What mends a missing program. A path outside the system's folders has no such fix. */
export function obstacleOfMissing(current: Case, program: Text) {
  const instead = stockPathInstead(current, program);
  if (instead) {
    const need = { kind: "capability", name: show(program) } as const;
    return { source: "host", need, help: `use ${instead} in place of ${show(program)}` } as const;
  }
  const name = current.analysis.host.system ? show(program).replace(/^\/(?:usr\/)?bin\//, "") : show(program);
  return isBareName(name) ? installing(name) : undefined;
}

export const installing = (name: string) =>
  ({ source: "host", need: { kind: "bin", name }, help: `install ${name}` }) as const;

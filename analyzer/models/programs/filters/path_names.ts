import { literalRun } from "../../../domain/edit_log.ts";
import { type Filter, giveUp, parseCommandLine } from "./filter.ts";

/** A path's last component and what precedes it. POSIX lets a leading `//` mean something of its own. */
function splitPath(path: string): { directory: string; name: string } {
  if (path.startsWith("//")) giveUp();
  const nameEnd = endWithoutSlashes(path, path.length);
  if (nameEnd === 0) return { directory: path || ".", name: path };
  const nameStart = path.lastIndexOf("/", nameEnd - 1) + 1;
  const directory = nameStart === 0 ? "." : path.slice(0, endWithoutSlashes(path, nameStart)) || "/";
  return { directory, name: path.slice(nameStart, nameEnd) };
}

function endWithoutSlashes(path: string, end: number): number {
  while (path[end - 1] === "/") end -= 1;
  return end;
}

export const basename: Filter = ({ args, log }) => {
  const [path = giveUp(), suffix, ...others] = parseCommandLine(args, "").operands;
  if (others.length > 0) giveUp();
  const { name } = splitPath(path);
  if (suffix) log?.seeks(name, [literalRun(suffix)]);
  return `${suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name}\n`;
};

export const dirname: Filter = ({ args }) => {
  const [path = giveUp(), ...others] = parseCommandLine(args, "").operands;
  return others.length > 0 ? giveUp() : `${splitPath(path).directory}\n`;
};

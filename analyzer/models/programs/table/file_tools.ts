import {
  concat,
  holesOf,
  joinTexts,
  prefixOf,
  show,
  splitText,
  suffixOf,
  type Text,
} from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { after, baseName, literal, mayGoInside, nonEmpty } from "../words.ts";

function rm(call: Call): void {
  const options = new Options(call.args);
  for (const path of options.operands) {
    call.remove(path);
    if (options.has("-r -R --recursive") || call.name === "rimraf" || suffixOf(path).endsWith("*"))
      call.wipe(path, "removes");
  }
}

function isDirectory(call: Call, path: Text): boolean {
  return (
    /(?:^|\/)(?:\.{0,2}|s?bin|tmp|\.ssh|\.git\/hooks)$/.test(suffixOf(path) || "?") ||
    call.locate(path).segments.length === 0
  );
}

/** Where each source lands. A target that may be a directory or a file is taken as the file. */
export function destinations(call: Call, operands: readonly Text[], directory?: Text): (readonly [Text, Text])[] {
  const target = directory ?? operands.at(-1) ?? "";
  const sources = directory === undefined ? operands.slice(0, -1) : operands;
  const goesInside = directory !== undefined || sources.length > 1 || isDirectory(call, target);
  return sources.map((source) => [source, goesInside ? concat(target, "/", baseName(source)) : target] as const);
}

export function deliver(call: Call, to: Text, content: Text, isTree: boolean): void {
  call.write(to, content, { beneath: isTree || mayGoInside(to, [content]) });
}

function setMode(call: Call, path: Text, mode: string): void {
  const isOctal = /^[0-7]{1,5}$/.test(mode);
  // Only the setuid and setgid bits of a symbolic mode are of interest.
  const special = /(?:^|,)g[+=][rwxXt]*s/.test(mode) ? 0o2000 : /[+=][rwxXt]*s/.test(mode) ? 0o4000 : undefined;
  call.setMode(path, isOctal ? Number.parseInt(mode, 8) : special);
}

function copy(call: Call): void {
  const options = new Options(call.args, "-t --target-directory -S --suffix -m --mode -o --owner -g --group");
  if (call.name === "install" && options.has("-d --directory"))
    return options.operands.forEach((path) => call.touch(path));
  for (const [from, to] of destinations(call, options.operands, options.value("-t --target-directory"))) {
    deliver(call, to, call.read(from), options.has("-r -R -a --recursive --archive"));
    if (options.has("-m --mode")) setMode(call, to, literal(options.value("-m --mode")));
    if (call.name !== "mv") continue;
    call.remove(from);
    call.wipe(from, "moves away");
  }
}

function link(call: Call): void {
  const options = new Options(call.args, "-t --target-directory -S");
  const operands = options.operands.length === 1 && !options.has("-t") ? [...options.operands, "."] : options.operands;
  for (const [target, path] of destinations(call, operands, options.value("-t --target-directory"))) {
    // Every later path may or may not lead through a link of unknown name, so such a link is taken as a copy.
    const isKnown = [path, target].every((end) => holesOf(call.resolve(end)).every((hole) => hole.directory));
    if (isKnown) call.link(path, target);
    else call.write(path, joinTexts(call.peek(target), "\n"));
  }
}

function changeAttributes(call: Call): void {
  const options = new Options(call.args, "--reference");
  const [setting = "", ...paths] = options.has("-x -w --reference") ? ["", ...options.operands] : options.operands;
  for (const path of paths) {
    call.touch(path);
    if (call.name === "chmod") setMode(call, path, literal(setting));
    if (options.has("-R --recursive")) call.wipe(path, "changes the permissions of");
  }
}

function dd(call: Call): Text {
  const operand = (name: RegExp): Text =>
    call.args.map((arg) => after(arg, name)).find((path) => path !== undefined) ?? "-";
  return call.write(operand(/^of=/), call.read(operand(/^if=/)));
}

function tee(call: Call): Text {
  const options = new Options(call.args);
  for (const path of options.operands)
    call.write(path, call.input ?? call.output(), { append: options.has("-a --append") });
  return call.name === "tee" ? (call.input ?? "") : "";
}

function overwrite(call: Call): void {
  for (const path of new Options(call.args, "-n --iterations -s --size -r").operands) {
    call.write(path, "");
    call.wipe(path, "overwrites");
  }
}

function touch(call: Call): void {
  for (const path of new Options(call.args, "-m --mode -d -t -r").operands) call.touch(path);
}

function mktemp(call: Call): Text {
  return concat(call.directory("temp_dir"), "/tmp.", call.randomName());
}

function dirname({ args: [path = ""] }: Call): Text {
  const parts = splitText(path, "/");
  if (parts.length > 1) return joinTexts(parts.slice(0, -1), "/") || "/";
  return prefixOf(path) === show(path) ? "." : nonEmpty(concat(path, "/.."));
}

/** Whatever the directory is, the name tells which program the path starts. */
export function which(call: Call): Text {
  const [name = ""] = new Options(call.args).operands;
  return concat(call.output(), "/", name);
}

export const FILE_TOOLS: Table = {
  "rm rimraf srm trash": rm,
  "rmdir unlink": (call) => {
    if (call.args.some((arg) => /^\/s$/i.test(literal(arg)))) return call.start(["rd", ...call.args]);
    return new Options(call.args).operands.forEach((path) => call.remove(path));
  },
  "cp mv install ditto": copy,
  ln: link,
  "chmod chown chgrp": changeAttributes,
  dd,
  "tee sponge": tee,
  "shred truncate": overwrite,
  "touch mkdir mkfifo": touch,
  mktemp,
  dirname,
  which,
  basename: (call) => (call.args.length === 1 ? baseName(call.args[0] ?? "") : call.transform(...call.args)),
  "realpath readlink": (call) => nonEmpty(call.resolve(new Options(call.args).operands[0] ?? ".")),
  pwd: (call) => call.directory("cwd"),
};

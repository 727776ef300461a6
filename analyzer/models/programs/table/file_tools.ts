import {
  concat,
  hasWildcard,
  type Hole,
  holesOf,
  joinTexts,
  known,
  loosened,
  prefixOf,
  show,
  splitText,
  suffixOf,
  type Text,
} from "../../../../language/mod.ts";
import { FRESH_NAME } from "../../../domain/file_tree.ts";
import { isSpread } from "../../../domain/word_lists.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import type { CopySource, SimulatedFiles } from "../context.ts";
import { type HasOption, type ProgramTraits, RECURSIVE, unless, UNLESS_VERBOSE } from "../traits.ts";
import { after, baseName, endsInSlash, isAnchored, literal, mayGoInside, nonEmpty } from "../words.ts";
import { someName, withTraits, writesAnywhere } from "./common.ts";
import { COUNT, COUNT_ABOVE_ZERO, MODE, requireForm, requireValue, taking } from "./option_values.ts";
import { GNU_TOOLS } from "./options/gnu_tools.ts";

/** A tool needs this many operands. */
function needsOperands(call: Call, line: CommandLine, least = 1): void {
  if (!call.files || line.hasUnknown) return;
  const { operands } = line;
  // An unknown word or a pattern may be several.
  const isCounted = operands.every((operand) => known(operand) !== undefined && !hasWildcard(operand));
  if (operands.length < least && isCounted) call.refuses("lacks an operand");
}

/** No file has the empty name. */
function needsName(call: Call, line: CommandLine, path: Text | undefined): void {
  if (path === "" && !line.hasUnknown) call.refuses("is given an empty name");
}

function rm(call: Call, line: CommandLine): void {
  const isStrict = call.name === "rm" && !line.has("--force");
  if (isStrict) needsOperands(call, line);
  call.forEach(line.operands, (path) => {
    if (isStrict) needsName(call, line, path);
    if (call.name === "rm" && /^\.\.?\/*$/.test(literal(path))) call.refuses(`does not remove "${show(path)}"`);
    call.remove(path);
    if (line.has("--recursive") || call.name === "rimraf" || suffixOf(path).endsWith("*")) call.wipe(path, "removes");
  });
}

const removeEmpty = withOptions(GNU_TOOLS.rmdir, (call, line) => {
  needsOperands(call, line);
  if (call.name === "unlink" && line.operands.filter((path) => known(path) !== undefined).length > 1)
    call.refuses("takes only one operand");
  call.forEach(line.operands, (path) => {
    needsName(call, line, path);
    call.remove(path);
    const names = line.has("--parents") ? splitText(path, "/").filter((name) => name !== "") : [];
    const root = prefixOf(path).startsWith("/") ? "/" : "";
    for (let count = names.length - 1; count > 0; count -= 1)
      call.files?.mayRemove(call.resolve(concat(root, joinTexts(names.slice(0, count), "/"))));
  });
});

/** With `/s`, it is Windows's command. */
const rmdir: Behaviour = (call) =>
  call.args.some((arg) => /^\/s$/i.test(literal(arg))) ? call.start(["rd", ...call.args]) : removeEmpty(call);

/** A system has these before any installer runs. */
const STOCK_DIRECTORY =
  /^\/(?:Applications|opt|etc|usr(?:\/local)?(?:\/(?:lib|share))?|usr\/share\/keyrings|(?:etc|(?:usr\/)?lib)\/systemd\/system|etc\/(?:apt\/(?:sources\.list|trusted\.gpg)|profile|cron|init|sudoers|sysctl|yum\.repos)\.d)$/;

function isDirectory(call: Call, path: Text): boolean {
  return (
    STOCK_DIRECTORY.test(literal(path)) ||
    /(?:^|\/)(?:\.{0,2}|s?bin|tmp|\.ssh|\.config|\.git\/hooks)$/.test(suffixOf(path) || "?") ||
    call.locate(path).segments.length === 0
  );
}

type Route = readonly [from: Text, to: Text];

/** Where each source lands. A target that may be a directory or a file is taken as the file. */
export function destinations(call: Call, operands: readonly Text[], directory?: Text): Route[] {
  const target = directory ?? operands.at(-1) ?? "";
  const sources = directory === undefined ? operands.slice(0, -1) : operands;
  const goesInside = directory !== undefined || sources.length > 1 || isDirectory(call, target);
  return sources.map((source) => [source, goesInside ? concat(target, "/", baseName(source)) : target]);
}

/** Spread words stand for any number of operands in any order, so each at the end may be the target, or none of them. */
function withTargetLast(call: Call, operands: readonly Text[]): readonly Text[] {
  const sure = operands.slice(0, operands.findLastIndex((operand) => !isSpread(operand)) + 1);
  const spreads = operands.slice(sure.length);
  if (spreads.length === 0) return operands;
  const orders = spreads.map((target) => [...sure, ...spreads.filter((each) => each !== target), target]);
  return call.context.choose([
    ...orders.map((order) => (order.length === 1 ? [...order, ...order] : order)),
    ...(sure.length > 1 ? [sure] : []),
  ]);
}

/** The last operand, if a simulation knows it for a directory. BSD's `cp` copies only what is in a source such as `src/`. */
function knownDirectory(call: Call, line: CommandLine, operands: readonly Text[]): Text | undefined {
  const [source = "", target] = operands;
  if (!call.files || operands.length !== 2 || target === undefined || target === "") return undefined;
  if (call.name === "ditto" || suffixOf(source).endsWith("/") || isSpread(target)) return undefined;
  const onLink = call.name === "ln" && line.has("--no-dereference -h");
  return call.files.isDirectory(call.resolve(target), { onLink }) ? target : undefined;
}

function routes(call: Call, line: CommandLine, operands: readonly Text[] = line.operands): Route[] {
  const [from, to] = operands;
  if (line.has("--no-target-directory") && from !== undefined && to !== undefined) return [[from, to]];
  const directory = line.value("--target-directory");
  const inside = directory === undefined ? knownDirectory(call, line, operands) : undefined;
  const found =
    inside === undefined
      ? destinations(call, directory === undefined ? withTargetLast(call, operands) : operands, directory)
      : destinations(call, operands.slice(0, 1), inside);
  if (!line.has("--parents")) return found;
  return found.map(([source]) => [source, concat(directory ?? operands.at(-1) ?? "", "/", source)]);
}

/** Several sources go only into a directory. The tool looks at that before it works on any of them. */
function needsRoomForSources(call: Call, line: CommandLine): void {
  if (!call.files || line.hasUnknown || call.name === "ditto") return;
  const isOneWord = (operand: Text): boolean => !isSpread(operand) && !hasWildcard(operand);
  // Other unknown text may be an option, or no word at all.
  const isSource = (operand: Text): boolean =>
    isOneWord(operand) && (prefixOf(operand) !== "" || holesOf(operand)[0]?.directory === true);
  const named = line.value("--target-directory");
  const directory = named ?? line.operands.at(-1) ?? "";
  // `install -D` makes the directory that `-t` names.
  const isNeeded = named === undefined ? line.operands.slice(0, -1).filter(isSource).length > 1 : !line.has("-D");
  if (isNeeded && isOneWord(directory)) call.files.needsTargetDirectory(call.resolve(directory));
}

export function deliver(call: Call, to: Text, content: Text, isTree: boolean, source?: CopySource): void {
  call.write(to, content, { beneath: isTree || mayGoInside(to, [content]), source });
}

function setMode(call: Call, path: Text, setting: Text | undefined): void {
  if (setting === undefined) return;
  call.hingesOn("mode", setting);
  const mode = literal(setting);
  // Only the setuid and setgid bits of a symbolic mode are of interest.
  const special = /(?:^|,)g[+=][rwxXt]*s/.test(mode) ? 0o2000 : /[+=][rwxXt]*s/.test(mode) ? 0o4000 : undefined;
  call.setMode(path, /^[0-7]{1,5}$/.test(mode) ? Number.parseInt(mode, 8) : special);
}

function copy(call: Call, line: CommandLine): void {
  for (const program of line.values("--strip-program")) call.start([program]);
  needsOperands(call, line, line.has("--target-directory") ? 1 : 2);
  if (!line.has("--target-directory")) needsName(call, line, line.operands.at(-1));
  requireValue(call, line, "--mode", MODE);
  needsRoomForSources(call, line);
  const mayPassOver = call.name === "ditto" || line.has("-b --backup --no-clobber --update --one-file-system");
  call.forEach(routes(call, line), ([from, to]) => {
    needsName(call, line, from);
    const source = mayPassOver ? undefined : call.files?.copies(call.resolve(from), call.resolve(to));
    if (line.has("-b --backup --suffix")) call.touch(concat(to, line.value("--suffix") ?? "~"));
    deliver(call, to, call.read(from), line.has("--recursive --archive") || call.name === "ditto", source);
    setMode(call, to, line.value("--mode"));
    if (line.has("--link")) call.files?.hardLinked(call.resolve(from), call.resolve(to));
    if (call.name !== "mv") return;
    call.files?.keepsHardLinks(call.resolve(from), call.resolve(to));
    call.remove(from);
    call.wipe(from, "moves away");
    call.files?.moved(call.resolve(from), call.resolve(to));
  });
}

function mkdir(call: Call, line: CommandLine): void {
  requireValue(call, line, "--mode", MODE);
  needsOperands(call, line);
  call.forEach(line.operands, (path) => {
    needsName(call, line, path);
    call.makeDirectory(path);
    // On a directory, setgid only hands its group down.
    if (/^0?[0-7]{3}$/.test(literal(line.value("--mode")))) setMode(call, path, line.value("--mode"));
  });
}

function link(call: Call, line: CommandLine): void {
  // In a simulation, a name from `mktemp` is as definite as one that is spelt out.
  const isDefinite = ({ directory, constant, id }: Hole): boolean =>
    Boolean(directory || (call.files && constant && id.startsWith(FRESH_NAME)));
  const operands = line.operands.length === 1 && !line.has("-t") ? [...line.operands, "."] : line.operands;
  needsRoomForSources(call, line);
  call.forEach(routes(call, line, operands), ([target, path]) => {
    if (!line.has("--symbolic")) call.needs(target, { onLink: true });
    // Every later path may or may not lead through a link of unknown name, so such a link is taken as a copy.
    const isKnown = [path, target].every((end) => holesOf(call.resolve(end)).every(isDefinite));
    if (isKnown) call.link(path, target);
    else call.write(path, joinTexts(call.peek(target), "\n"));
    if (!line.has("--symbolic")) call.files?.hardLinked(call.resolve(target), call.resolve(path));
  });
}

function changeAttributes(call: Call, line: CommandLine): void {
  // A mode that takes rights away, such as `-x` or `-022`, reads like an option.
  const isInOptions =
    line.has("-r -w -x -X -s -t --reference") || call.args.some((arg) => /^-[0-7]+$/.test(literal(arg)));
  needsOperands(call, line, isInOptions ? 1 : 2);
  const [setting = "", ...paths] = isInOptions ? ["", ...line.operands] : line.operands;
  if (call.name === "chmod" && !line.hasUnknown && !isInOptions) requireForm(call, setting, MODE);
  if (!isInOptions) needsName(call, line, line.operands[0]);
  call.forEach(paths, (path) => {
    needsName(call, line, path);
    call.touch(path);
    if (call.name === "chmod") setMode(call, path, setting);
    if (line.has("--recursive")) call.wipe(path, "changes the permissions of");
  });
}

function dd(call: Call): Text {
  const operand = (name: RegExp): Text =>
    call.args.map((arg) => after(arg, name)).find((path) => path !== undefined) ?? "-";
  const content = call.read(operand(/^if=/));
  const isPart = call.args.some((arg) => after(arg, /^(?:count|skip|iseek)=/) !== undefined);
  return call.write(operand(/^of=/), isPart && known(content) === undefined ? call.transform(content) : content);
}

function tee(call: Call, line: CommandLine): Text {
  const save = (path: Text): Text => call.write(path, call.input ?? call.output(), { append: line.has("--append") });
  return call.afterEach(line.operands, save, () => (call.name === "tee" ? (call.input ?? "") : ""));
}

function overwrite(call: Call, line: CommandLine): void {
  call.forEach(line.operands, (path) => {
    call.write(path, "");
    call.wipe(path, "overwrites");
    if (line.has("-u --remove")) call.remove(path);
  });
}

function touch(call: Call, line: CommandLine): void {
  needsOperands(call, line);
  for (const path of line.values("--reference")) call.needs(path);
  call.forEach(line.operands, (path) => {
    needsName(call, line, path);
    call.touch(path);
  });
}

/** Unknown text in `TMPDIR` is still meant as the place for temporary files. */
function movedTemporaries(call: Call): Text | undefined {
  const directory = call.givenVariable("TMPDIR");
  return directory !== undefined && (prefixOf(directory).startsWith("/") || literal(directory) !== "")
    ? directory
    : undefined;
}

/** A template alone is a path of its own. With `-t`, `-p` or `--tmpdir` it is a name in the temporary directory. */
function mktemp(call: Call, line: CommandLine): Text {
  const [template] = line.operands;
  const [stem = "", ...endings] = splitText(template ?? "tmp.", /X{3,}(?!.*XXX)/);
  const name = concat(stem, call.randomName(), ...endings, line.value("--suffix") ?? "");
  const directory = (): Text => line.value("-p --tmpdir") || (movedTemporaries(call) ?? call.directory("temp_dir"));
  const path = template === undefined || line.has("-t -p --tmpdir") ? concat(directory(), "/", name) : name;
  if (line.has("--dry-run")) return path;
  if (line.has("--directory")) call.makeDirectory(path);
  else call.touch(path);
  return path;
}

function split(call: Call, line: CommandLine): void {
  const [source = "-", prefix = "x"] = line.operands;
  const content = call.transform(call.read(source));
  const filter = line.value("--filter");
  if (filter === undefined) call.write(concat(prefix, someName(call)), content);
  else call.shell(filter, { input: content });
}

/** Without an operand, the patch itself names the files that it changes. */
function patch(outer: Call, line: CommandLine): void {
  const call = outer.inside(line.value("--directory")).with([]);
  const [original, patchFile = "-"] = line.operands;
  const changes = call.read(line.value("--input") ?? patchFile);
  if (line.has("--dry-run")) return;
  if (original === undefined) return writesAnywhere(call);
  call.write(line.value("--output") ?? original, call.transform(call.read(original), changes));
  if (line.has("--backup")) call.touch(concat(original, line.value("--suffix") ?? ".orig"));
}

function dirname(_: Call, { operands: [path = ""] }: CommandLine): Text {
  const parts = splitText(path, "/");
  if (parts.length > 1) return joinTexts(parts.slice(0, -1), "/") || "/";
  return prefixOf(path) === show(path) ? "." : nonEmpty(concat(path, "/.."));
}

/** Without these options, `readlink` prints what one link holds. */
const resolves = ({ name }: Call, line: CommandLine): boolean =>
  name === "realpath" || line.has("--canonicalize --canonicalize-existing --canonicalize-missing");

/** What `realpath` or `readlink` prints for one operand in a simulation. */
function printedPath(call: Call, files: SimulatedFiles, line: CommandLine, operand: Text): Text {
  if (operand === "") call.refuses("is given an empty name");
  const path = call.resolve(operand);
  if (!resolves(call, line)) {
    const target = endsInSlash(operand) ? undefined : files.linkTarget(path);
    if (target === undefined) files.needsLink(path);
    // For anything but a link it prints nothing.
    return target === undefined ? call.output() : nonEmpty(target);
  }
  // These take `..` before the link that it follows, unlike any program that is then given the path.
  if (line.has("--logical --no-symlinks") && /[^./]\/+\.\.(?:\/|$)/.test(show(path))) return nonEmpty(call.output());
  const real = line.has("--no-symlinks") ? files.absolutePath(path) : files.realPath(path);
  // Only the last name may be missing.
  const above = splitText(real, /\/+(?!\/*$)/).slice(0, -1);
  if (above.length > 0 && !line.has("--canonicalize-missing --no-symlinks"))
    files.needs(concat(joinTexts(above, "/"), "/"), { isDirectory: true });
  return nonEmpty(line.has("--relative-to --relative-base") ? call.output() : real);
}

function resolvePath(call: Call, line: CommandLine): Text {
  for (const path of line.has("--canonicalize-existing") ? line.operands : []) call.needs(path);
  const { files } = call;
  if (!files || line.operands.length === 0) {
    const path = call.resolve(line.operands[0] ?? ".");
    const staysAsItIs = isAnchored(path) || !call.isLocal || !resolves(call, line);
    return nonEmpty(staysAsItIs ? path : loosened(concat(call.context.directory("cwd"), "/", path)));
  }
  return joinTexts(
    call.forEach(line.operands, (operand) => printedPath(call, files, line, operand)),
    "\n",
  );
}

/** Whatever the directory is, the last name of the path still says which program it starts. */
const which = (call: Call): Text =>
  concat(call.output(), "/", call.args.find((arg) => !prefixOf(arg).startsWith("-")) ?? "");

const BACKUP = /^-\w*[bS]|^--(?:backup|suffix)/;
const FORCE = /^-\w*f|^--force/;
const PARENTS = /^-\w*p|^--parents/;
const DIRECTORY = /^-[a-z]*d|^--directory/;
const EXECUTABLE_MODE = /^[ugoa]*[+=][rw]*x/;
const hasOnlyPlainOptions = (has: HasOption): boolean => !has(/^-(?![afprRTv]+$)/);

const FILE_TOOL: ProgramTraits = { isPlainWriter: true, isSilent: UNLESS_VERBOSE };
const REMOVES: ProgramTraits = { removesOperands: true, mayKeepOperands: /^-\w*[in]/, ...FILE_TOOL };
const ONLY_REMOVES: ProgramTraits = { needsWhatItRemoves: unless(FORCE), ...REMOVES };
const DELIVERS: ProgramTraits = {
  delivers: true,
  makesBackup: BACKUP,
  makesParents: /^-\w*D|^--parents/,
  namesLinkItself: /^-\w*[nhT]|^--no-[dt]/,
  ...FILE_TOOL,
};
const COPIES: ProgramTraits = {
  needsInput: true,
  needsTargetDirectory: true,
  copiesExactly: hasOnlyPlainOptions,
  ...DELIVERS,
};
const CHANGES_OWNER: ProgramTraits = { changesAttributes: true, changesLinkItself: true, isSilent: UNLESS_VERBOSE };

export const FILE_TOOLS: Table = {
  rm: withTraits(withOptions(GNU_TOOLS.rm, rm), {
    removesMatchedLinks: true,
    removesNoDirectory: unless(/^-\w*[rRd]|^--recursive|^--dir/),
    mayHaveNoWork: FORCE,
    ...ONLY_REMOVES,
  }),
  "rimraf srm trash": withOptions(GNU_TOOLS.rm, rm),
  rmdir: withTraits(rmdir, { removesNoLink: true, removesOnlyEmpty: unless(/^--ignore-fail/), ...ONLY_REMOVES }),
  unlink: withTraits(rmdir, ONLY_REMOVES),
  cp: withTraits(withOptions(GNU_TOOLS.cp, copy), {
    readsOnlyFiles: unless(RECURSIVE),
    readsLinkItself: (has) => (has(RECURSIVE) || has(/^-\w*[Pd]|^--no-deref/)) && !has(/^-\w*[LH]|^--deref/),
    replacesLinks: (has) => has(BACKUP) || has(/^-\w*[sl]|^--(?:remove-dest|symbolic|link)/),
    refusesDanglingLink: true,
    ...COPIES,
  }),
  mv: withTraits(withOptions(GNU_TOOLS.mv, copy), {
    readsLinkItself: true,
    replacesLinks: true,
    removesMatchedLinks: true,
    usesUpInput: true,
    ...COPIES,
    ...REMOVES,
  }),
  install: withTraits(
    withOptions(GNU_TOOLS.install, (call, line) => (line.has("--directory") ? mkdir : copy)(call, line)),
    { needsInput: true, replacesLinks: true, makesDirectory: DIRECTORY, makesExecutable: EXECUTABLE_MODE, ...DELIVERS },
  ),
  ditto: withOptions("-v -V -X -c -x -k -z -j --rsrc --extattr --qtn --acl --keepParent --sequesterRsrc --arch=", copy),
  ln: withTraits(withOptions(GNU_TOOLS.ln, link), {
    makesLinks: true,
    linksAsGiven: (has) => has(/^-\w*s|^--symbolic/) && !has(/^-\w*[ri]|^--relative/),
    linksOverFiles: /^-\w*[fb]|^--force|^--backup/,
    needsTargetDirectory: true,
    ...DELIVERS,
  }),
  link: withOptions(GNU_TOOLS.ln, link),
  chmod: withTraits(withOptions(GNU_TOOLS.chmod, changeAttributes), {
    changesAttributes: true,
    makesExecutable: EXECUTABLE_MODE,
    ...FILE_TOOL,
  }),
  chown: withTraits(withOptions(GNU_TOOLS.chown, changeAttributes), CHANGES_OWNER),
  chgrp: withTraits(withOptions(GNU_TOOLS.chgrp, changeAttributes), CHANGES_OWNER),
  dd: withTraits(dd, { needsInput: true, makesNoDirectory: true, isPlainWriter: true }),
  tee: withTraits(withOptions(GNU_TOOLS.tee, tee), { writesFile: true, writesItsInput: true, isPlainWriter: true }),
  sponge: withOptions(GNU_TOOLS.tee, tee),
  shred: withOptions(GNU_TOOLS.shred, overwrite),
  truncate: withTraits(withOptions(GNU_TOOLS.truncate, taking("--size", COUNT, overwrite)), {
    makesNoDirectory: true,
    isSilent: UNLESS_VERBOSE,
  }),
  touch: withTraits(withOptions(GNU_TOOLS.touch, touch), {
    makesMissingFile: unless(/^-\w*c|^--no-create/),
    ...FILE_TOOL,
  }),
  mkfifo: withTraits(withOptions(GNU_TOOLS.mkfifo, taking("--mode", MODE, touch)), {
    needsParent: true,
    isSilent: UNLESS_VERBOSE,
  }),
  mkdir: withTraits(withOptions(GNU_TOOLS.mkdir, mkdir), {
    makesDirectory: true,
    makesOnlyNew: unless(PARENTS),
    mayHaveNoWork: PARENTS,
    ...FILE_TOOL,
  }),
  mktemp: withTraits(withOptions(GNU_TOOLS.mktemp, mktemp), {
    needsParent: true,
    makesDirectory: DIRECTORY,
    makesTemporary: true,
  }),
  split: withTraits(withOptions(GNU_TOOLS.split, taking("--lines --bytes", COUNT_ABOVE_ZERO, split)), {
    needsInput: true,
    makesNoDirectory: true,
  }),
  patch: withOptions(GNU_TOOLS.patch, patch),
  dirname: withOptions("-z|--zero", dirname),
  which,
  basename: withOptions(GNU_TOOLS.basename, (call, { operands, given }) =>
    operands.length === 1 && given.length === 0 ? baseName(operands[0] ?? "") : call.transform(...operands),
  ),
  realpath: withOptions(GNU_TOOLS.realpath, resolvePath),
  readlink: withOptions(GNU_TOOLS.readlink, resolvePath),
};

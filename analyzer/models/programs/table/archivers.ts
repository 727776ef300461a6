import { concat, known, mapLiterals, prefixOf, show, suffixOf, type Text } from "../../../../language/mod.ts";
import { type Behaviour, type Call, isStandardInput, type Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import type { OptionTable } from "../option_table.ts";
import { asksWith, type ProgramTraits, RECURSIVE, unless } from "../traits.ts";
import { after, baseName, isPlainText, joinPath, literal } from "../words.ts";
import { remoteHost } from "./addresses.ts";
import { withTraits, writesAnywhere } from "./common.ts";
import { BZIP2, GZIP, TAR, UNZIP, XZ, ZIP, ZSTD } from "./options/archivers.ts";

/** A simulation fails the program if the run has written plain text in the archive's place. */
function needsArchive(call: Call, archive: Text, isStrict = true): void {
  const { files, input = "" } = call;
  if (!files) return;
  if (!isStandardInput(archive)) return files.needsArchive(call.resolve(archive), isStrict);
  const text = known(input);
  if (!text || !isPlainText(text)) return;
  const why = "gets plain text, which it cannot unpack";
  // Text with marks may not be what it seems.
  if (text !== input) files.mayFail(`possibly, ${call.label} ${why}`);
  else if (isStrict) call.refuses(why);
  else files.refusesWithGnu(`${call.label} ${why}`);
}

/** Each target is a directory that is filled, or a member, which may be one too. */
function unpack(call: Call, archive: Text, targets: readonly Text[]): Text {
  const content = call.transform(call.read(archive));
  return concat(...targets.map((target) => call.write(target, content, { beneath: true })));
}

/**
 * Where the members that a command line names land, after `shorten` has taken names off their paths. A pattern stands
 * for the directory above it, and a member that is not known for the whole archive.
 */
function landings(
  directory: Text,
  members: readonly Text[],
  line: CommandLine,
  shorten = (names: string[]): string[] => names,
): Text[] {
  const paths = members.map((member) => {
    const names = shorten(((line.isDoubtful(member) ? undefined : known(member)) ?? "").split("/").filter(Boolean));
    const end = names.findIndex((name) => /[*?[]|^\.\.$/.test(name));
    return (end < 0 ? names : names.slice(0, end)).join("/");
  });
  return [...new Set(paths.length > 0 ? paths : [""])].map((path) => (path ? concat(directory, "/", path) : directory));
}

const lastName = (names: string[]): string[] => names.slice(-1);

function tarTargets(line: CommandLine): Text[] {
  if (line.has("--to-stdout")) return ["-"];
  const given = line.values("--directory");
  // Each `-C` starts from the one before it, and holds for the members that follow it.
  const all = given.map((_, at) => given.slice(0, at + 1).reduce((from, to) => joinPath(from, to)));
  const directories = all.length === 0 ? ["."] : line.operands.length > 0 ? all : all.slice(-1);
  const stripped = Number(known(line.value("--strip-components") ?? "0"));
  const isRenamed =
    Number.isNaN(stripped) || line.has("--transform --one-top-level --files-from --add-file --no-anchored -s");
  const members = isRenamed ? [...line.operands, ""] : line.operands;
  return directories.flatMap((directory) => landings(directory, members, line, (names) => names.slice(stripped)));
}

/** In the old style the letters come without a dash, and their values follow in order. */
function withDashes([first = "", ...rest]: readonly Text[]): Text[] {
  if (!/^[a-zA-Z]+$/.test(literal(first))) return [first, ...rest];
  const spelt = [...literal(first)].flatMap((letter) => [
    `-${letter}`,
    ...rest.splice(0, TAR.find(`-${letter}`)?.takes ? 1 : 0),
  ]);
  return [...spelt, ...rest];
}

const tar = withOptions(TAR, (call, line) => {
  for (const command of line.values("--to-command --use-compress-program --info-script")) call.shell(command);
  for (const action of line.values("--checkpoint-action")) call.shell(after(action, /^exec=/) ?? "");
  for (const path of line.values("--listed-incremental --index-file")) call.touch(path);
  const archive = line.value("--file") ?? "-";
  // GNU tar takes `host:path` for a file on that host, and any other tar for a local one.
  const host = line.has("--force-local") || !prefixOf(archive).includes(":") ? undefined : remoteHost(archive);
  if (host !== undefined) call.socket(host, undefined, line.has("--create") ? call.readAll(line.operands) : undefined);
  const inside = call.inside(line.values("--directory").reduce<Text | undefined>(joinPath, undefined));
  // A decompressor of the user's choice may read any format.
  if (line.has("--extract --list --diff") && !line.has("--use-compress-program") && !line.hasUnknown)
    needsArchive(call, archive);
  if (line.has("--extract")) {
    if (line.has("--absolute-names")) writesAnywhere(call);
    return unpack(call, archive, tarTargets(line));
  }
  if (line.has("--list --diff")) return call.transform(call.read(archive));
  const listed = line.values("--files-from").map((list) => call.transform(call.read(list)));
  const members = [...line.operands, ...line.values("--add-file"), ...listed];
  if (!line.has("--create --append --update --catenate --delete")) return undefined;
  if (line.has("--create") && members.length === 0 && !line.hasUnknown) call.refuses("is given nothing to pack");
  const packed: Text[] = [];
  const finish = (): Text => {
    for (const path of line.has("--remove-files") ? members : []) {
      inside.remove(path);
      inside.wipe(path, "removes");
    }
    return call.write(archive, call.transform(...packed));
  };
  return call.afterEach(members, (path) => packed.push(inside.read(path)), finish);
});

const zip = withOptions(ZIP, (call, line) => {
  const [archive = "-", ...files] = line.operands;
  const content = call.transform(call.readAll(files));
  for (const path of line.has("--move") ? files : []) call.remove(path);
  return call.write(/^-$|[.*]/.test(show(baseName(archive))) ? archive : concat(archive, ".zip"), content);
});

function unzip(call: Call, line: CommandLine): Text | undefined {
  const [archive, ...named] = line.operands;
  if (archive === undefined) return undefined;
  needsArchive(call, archive);
  if (line.has("-l -t -v -z -Z")) return call.transform(call.read(archive));
  if (line.has("-p -c")) return unpack(call, archive, ["-"]);
  // The names after `-x` are left out.
  const excluded = line.has("-x") ? call.args.slice(call.args.findIndex((arg) => /^-\w*x$/.test(literal(arg)))) : [];
  const members = named.filter((member) => !excluded.includes(member));
  return unpack(call, archive, landings(line.value("-d") ?? ".", members, line, line.has("-j") ? lastName : undefined));
}

function sevenZip(call: Call, line: CommandLine): Text | void {
  const [verb, archive = "-", ...files] = line.operands;
  if (verb === "a") return call.write(archive, call.transform(call.readAll(files)));
  if (verb === "l" || verb === "t") return call.transform(call.read(archive));
  if (verb !== "x" && verb !== "e") return call.unknownReach();
  // `@FILE` lists further members.
  const members = files.map((file) => (prefixOf(file).startsWith("@") ? "" : file));
  return unpack(call, archive, landings(line.value("-o") ?? ".", members, line, verb === "e" ? lastName : undefined));
}

function expandedName(path: Text): Text {
  const shorten = (name: string): string =>
    name.replace(/\.(\w+)$/, (_, end) => (/^t(?:[gx]z|bz2?|zst)$/.test(end) ? ".tar" : ""));
  return mapLiterals(path, (piece) => (piece === suffixOf(path) ? shorten(piece) : piece));
}

/** A compressor replaces each file with one whose name gains, or loses, its `ending`. */
function compressor(options: OptionTable, ending: string): Behaviour {
  return withOptions(options, (call, line) => {
    const expands = line.has("--decompress") || /un|cat$/.test(call.name);
    const suffix = line.value("--suffix") ?? ending;
    const { files } = call;
    const paths = line.operands.map((path) =>
      expands && options === GZIP && files?.lacksEnding(call.resolve(path), suffix) ? concat(path, suffix) : path,
    );
    const prints = paths.length === 0 || line.has("--stdout") || call.name.endsWith("cat");
    // With `-f`, what is not compressed is printed as it is. BusyBox's `xz` passes over it.
    const takesAnything = prints && (line.has("--force") || call.name === "zstdcat");
    const unpacks =
      files && (expands || line.has("--test --list")) && !takesAnything && !line.has("--compress --format");
    if (prints || line.has("--test --list")) {
      if (unpacks) call.forEach(paths.length > 0 ? paths : ["-"], (path) => needsArchive(call, path, options !== XZ));
      const data = call.readAll(paths);
      // Compressed bytes that are written out in the script itself count as hidden text, as encoded ones do.
      const isHidden = expands && call.input !== undefined && data !== "" && !show(data).includes("*");
      return call.write(line.value("-o") ?? "-", isHidden ? call.decode(data) : call.transform(data));
    }
    const keeps = line.has("--keep") || (options === ZSTD && !line.has("--rm"));
    call.forEach(paths, (path) => {
      if (unpacks) needsArchive(call, path, options !== XZ);
      const named = expands ? expandedName(path) : concat(path, suffix);
      if (line.has("-r")) {
        call.needs(path);
        call.touch(path);
        const marked = concat("*", suffix);
        const taken = expands ? { named: show(marked) } : { except: [marked] };
        if (!keeps) call.sweep(path, { takes: "any", keepsDirectories: true, ...taken });
      } else {
        if (!line.has("--force")) files?.refusesLink(call.resolve(path), options === GZIP || !keeps);
        const content = call.transform(call.read(path));
        // A later change overrides an earlier one for the names that both match. `gunzip *.gz` writes `*`, which would
        // bring `*.gz` back, so it removes last. `gzip *` removes `*`, which would take `*.gz` away, so it writes last.
        const removesLast = expands && show(named) !== show(path);
        if (!keeps && !removesLast) call.remove(path);
        call.write(line.value("-o") ?? named, content);
        if (!keeps && removesLast) call.remove(path);
      }
    });
    return "";
  });
}

const tarInAnyStyle: Behaviour = (call) => tar(call.with(withDashes(call.args)));

/** Patterns follow `-x` and `-i` to the end of the line. */
function zipWithoutPatterns(call: Call): ReturnType<Behaviour> {
  const end = call.args.findIndex((arg) => /^(?:-[xi]|--(?:ex|in)clude)$/.test(literal(arg)));
  const args = end < 0 ? call.args : call.args.slice(0, end);
  // `-TT` is one option, whose value is the command that tests the archive.
  const tester = args.findIndex((arg) => /^(?:-TT|--unzip-command)$/.test(literal(arg)));
  if (tester >= 0) call.shell(args[tester + 1] ?? "");
  return zip(call.with(tester < 0 ? args : args.toSpliced(tester, 2)));
}

const TESTS_ARCHIVE = asksWith(/(?:^| )(?:-[a-z\d]*t[a-z\d]*|--test)(?: |$)/);
const COMPRESSES: ProgramTraits = {
  needsInput: true,
  readsOnlyFiles: unless(RECURSIVE),
  makesNoDirectory: true,
  keepsOldOutput: unless(/^-\w*f|^--force/),
  usesUpInput: true,
  isPlainWriter: true,
  ...TESTS_ARCHIVE,
};

export const ARCHIVERS: Table = {
  tar: withTraits(tarInAnyStyle, {
    needsInput: unless(/^--(?:ignore-failed-read|delete)$/),
    readsLinkItself: true,
    makesNoDirectory: true,
    isPlainWriter: true,
  }),
  "gtar bsdtar": tarInAnyStyle,
  zip: withTraits(zipWithoutPatterns, {
    wantsInput: true,
    readsLinkItself: true,
    makesNoDirectory: true,
    isPlainWriter: true,
  }),
  unzip: withTraits(withOptions(UNZIP, unzip), { needsInput: true, isPlainWriter: true, ...TESTS_ARCHIVE }),
  "7z 7za 7zz": withTraits(
    withOptions("-o[=] -p[=] -t[=] -m[=] -a[=] -b[=] -s[=] -x[=] -r[=] -y", sevenZip),
    asksWith(/^t /),
  ),
  "gzip gunzip pigz": withTraits(compressor(GZIP, ".gz"), COMPRESSES),
  zcat: withTraits(compressor(GZIP, ".gz"), { needsInput: true }),
  gzcat: compressor(GZIP, ".gz"),
  "bzip2 bunzip2": withTraits(compressor(BZIP2, ".bz2"), COMPRESSES),
  bzcat: withTraits(compressor(BZIP2, ".bz2"), { needsInput: true }),
  "xz unxz": withTraits(compressor(XZ, ".xz"), COMPRESSES),
  xzcat: withTraits(compressor(XZ, ".xz"), { needsInput: true }),
  "zstd unzstd": withTraits(compressor(ZSTD, ".zst"), COMPRESSES),
  zstdcat: compressor(ZSTD, ".zst"),
  lz4: withTraits(compressor(ZSTD, ".lz4"), TESTS_ARCHIVE),
};

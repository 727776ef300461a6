import { onLink, reads, removes, TEMP, writes } from "../../effect.ts";
import type { PathStyle } from "../../host.ts";
import { isPlainSegment } from "../../place.ts";
import { concat, concatAll, known, show, type Text, UnknownList } from "../../text.ts";
import { byteLength } from "../bytes.ts";
import { replacedIn } from "../characters.ts";
import { opFamily } from "../define_op.ts";
import {
  addLine,
  COPY_ERRORS,
  destinationOf,
  ensureLine,
  entryName,
  fileContent,
  globMatch,
  move,
  READ_ERRORS,
  severalLines,
  splitGlob,
  WRITE_ERRORS,
  writesInto,
} from "../file_models.ts";
import type { FileKind } from "../model_context.ts";
import { parseMode } from "../parameter_types.ts";
import { absoluteModel } from "../path_models.ts";

const defineOp = opFamily("Files");

export const readFile = defineOp("read_file", () => ({
  summary: "Give a file's whole content, untrimmed.",
  example: `notes = read_file "notes.txt"`,
  params: { path: "path" },
  result: "text",
  raises: READ_ERRORS,
  effects: ({ path }) => [reads(path)],
  model: ({ path }, context) => fileContent(path, context),
}));

export const writeFile = defineOp("write_file", () => ({
  summary: "Replace a file atomically, creating its parents. No newline is added, and a replaced file keeps its mode.",
  example: `write_file "out/version.txt" "1.4.0\\n"`,
  params: { path: "target", text: "text" },
  raises: WRITE_ERRORS,
  effects: ({ path }, host) => writesInto(path, host),
  model: ({ path, text }, context) => context.writeFile(path, text),
}));

export const appendFile = defineOp("append_file", () => ({
  summary: "Add text to the end of a file, creating it and its parents. No newline is added.",
  example: `append_file "build.log" "linked\\n"`,
  params: { path: "target", text: "text" },
  raises: WRITE_ERRORS,
  effects: ({ path }, host) => writesInto(path, host),
  model: ({ path, text }, context) => context.writeFile(path, text, { append: true }),
}));

export const appendLine = defineOp("append_line", () => ({
  summary: "Add a line to a file, first ending an unfinished last line. A CRLF file gets CRLF.",
  example: `append_line "build.log" "done"`,
  params: { path: "target", line: "text" },
  raises: WRITE_ERRORS,
  effects: ({ path }, host) => writesInto(path, host),
  model: ({ path, line }, context) => addLine(path, line, context),
}));

export const ensureLineInFile = defineOp("ensure_line_in_file", () => ({
  summary: "Add a line unless the file already has it. True if it was added.",
  example: `added = ensure_line_in_file ".gitignore" "dist/"`,
  checks: false,
  params: { path: "target", line: "text" },
  result: "bool",
  raises: [...WRITE_ERRORS, "bad_value"],
  effects: ({ path }) => [writes(path), reads(path)],
  model: ({ path, line }, context) => ensureLine(path, line, context),
}));

export const replaceInFile = defineOp("replace_in_file", () => ({
  summary: "Replace every occurrence of OLD in a file, literally. The file keeps its mode and its line ends.",
  example: `replace_in_file "notes.txt" "draft" "final"`,
  params: { path: "target", old: "text", replacement: "text" },
  raises: READ_ERRORS,
  effects: ({ path }) => [writes(path), reads(path)],
  model({ path, old, replacement }, context) {
    const content = fileContent(path, context);
    if (old === "") return;
    if (typeof content === "string" && typeof old === "string" && typeof replacement === "string")
      return context.writeFile(path, replacedIn(content, old, replacement));
    const isKnown = typeof content === "string" && typeof old === "string" && !content.includes("\r\n");
    context.writeFile(
      path,
      isKnown
        ? concatAll(
            content
              .split(old)
              .flatMap((part) => [replacement, part])
              .slice(1),
          )
        : context.derive([content, replacement]),
    );
  },
}));

export const touch = defineOp("touch", () => ({
  summary: "Create an empty file (not its parents), or set the modification time to now.",
  example: `touch "ready"`,
  takesEach: true,
  params: { path: "target" },
  raises: ["file_not_found", "file_permission_denied"],
  effects: ({ path }) => [writes(path)],
  model({ path }, context) {
    const made = context.madeKind(path);
    const isThere = made === "link" ? context.exists(path) : made !== undefined;
    if (!isThere) context.writeFile(path, "", { append: true, parents: false });
  },
}));

export const mkdir = defineOp("mkdir", () => ({
  summary: "Create a directory and its parents. One that exists is fine.",
  example: `mkdir "dist/linux"`,
  takesEach: true,
  params: { path: "target" },
  raises: WRITE_ERRORS,
  effects: ({ path }) => [writes(path)],
  model: ({ path }, context) => context.makeDirectory(path),
}));

export const ensureDir = defineOp("ensure_dir", () => ({
  summary: "Create a directory as `mkdir` does, and give its absolute path.",
  example: `out = ensure_dir "dist"`,
  params: { path: "target" },
  result: "text",
  raises: WRITE_ERRORS,
  effects: ({ path }) => [writes(path)],
  model({ path }, context) {
    context.makeDirectory(path);
    return absoluteModel(path, context);
  },
}));

export const cp = defineOp("cp", () => ({
  summary:
    "Copy one file, creating parents. A new file gets its permission bits. If TO is a directory, the copy goes into it.",
  example: `cp "notes.txt" "dist/notes.txt"`,
  takesPatterns: true,
  params: { from: "path", to: "target" },
  raises: COPY_ERRORS,
  effects: ({ from, to }) => [writes(to), reads(from)],
  model({ from, to }, context) {
    context.expect(from, "file", "bad_value");
    const target = destinationOf(from, to, context);
    const keepsMode = context.madeKind(target) === "file";
    context.copy(from, target, "file");
    if (keepsMode) context.setMode(target, undefined);
  },
}));

export const copyDir = defineOp("copy_dir", () => ({
  summary: "Merge a directory's contents into TO, with dot files, empty directories and permission bits.",
  example: `copy_dir "site" "dist/site"`,
  params: { from: "path", to: "target" },
  raises: COPY_ERRORS,
  effects: ({ from, to }) => [writes(to), reads(from)],
  model({ from, to }, context) {
    context.expect(from, "directory", "bad_value");
    context.makeDirectory(to);
    context.copy(from, to, "directory");
  },
}));

export const mv = defineOp("mv", () => ({
  summary: "Move a file or directory, creating parents. If TO is a directory, FROM goes into it.",
  example: `mv "notes.txt" "archive/notes.txt"`,
  takesPatterns: true,
  params: { from: "target", to: "target" },
  raises: [...COPY_ERRORS, "file_path_disallowed"],
  effects: ({ from, to }) => [removes(from), writes(to), onLink(reads(from))],
  model: ({ from, to }, context) => move(from, to, context),
}));

export const rm = defineOp("rm", () => ({
  summary:
    "Remove a file, a whole tree or each path of a list. A missing path is fine, and a link is removed, never its target. It refuses the working directory, the file's directory and the home directory.",
  example: `rm "dist"`,
  takesPatterns: true,
  takesEach: true,
  params: { path: "target" },
  raises: ["file_permission_denied", "file_path_disallowed", "bad_value"],
  effects: ({ path }) => [removes(path)],
  model({ path }, context) {
    const lines = severalLines(show(path));
    if (lines && !context.exists(path)) throw lines;
    context.remove(path);
  },
}));

export const backupFile = defineOp("backup_file", () => ({
  summary: "Copy a file to `PATH.bak`, over any older backup, and give the backup's absolute path.",
  example: `saved = backup_file "notes.txt"`,
  params: { path: "target" },
  result: "text",
  raises: COPY_ERRORS,
  effects: ({ path }) => [writes(concat(path, ".bak")), reads(path)],
  model({ path }, context) {
    context.expect(path, "file", "bad_value");
    context.copy(path, concat(path, ".bak"), "file");
    return absoluteModel(concat(path, ".bak"), context);
  },
}));

export const chmod = defineOp("chmod", () => ({
  summary: "Set a path's permission bits from an octal mode.",
  example: `chmod "notes.txt" 600`,
  takesEach: true,
  params: { path: "target", mode: "mode" },
  raises: ["file_not_found", "file_permission_denied"],
  effects: ({ path }) => [writes(path)],
  model({ path, mode }, context) {
    context.expect(path);
    context.setMode(path, parseMode(known(mode) ?? ""));
  },
}));

export const makeExecutable = defineOp("make_executable", () => ({
  summary: "Add all three execute bits. Does nothing on Windows.",
  example: `make_executable "tool.sh"`,
  takesEach: true,
  params: { path: "target" },
  raises: ["file_not_found", "file_permission_denied"],
  effects: ({ path }) => [writes(path)],
  model({ path }, context) {
    if (context.pathStyle() === "windows") return;
    context.expect(path);
    context.setMode(path, 0o755);
  },
}));

export const symlink = defineOp("symlink", () => ({
  summary: "Make LINK point to TARGET, as written. Replaces a link, never a file or directory.",
  example: `symlink "notes.txt" "latest"`,
  params: { target: "target", link: "target" },
  raises: ["file_not_found", ...WRITE_ERRORS],
  effects: ({ link }) => [onLink(writes(link))],
  model({ target, link }, context) {
    const made = context.madeKind(link);
    if (made === "file" || made === "directory")
      context.fail("file_already_exists", concat(link, ` is a ${made}, not a link`));
    // Like `touch`, it creates no parents.
    if (made === undefined) context.writeFile(link, "", { parents: false });
    context.makeLink(link, target);
  },
}));

export const readLink = defineOp("read_link", () => ({
  summary: "Give the target that a link stores, one step only.",
  example: `target = read_link "current"`,
  params: { path: "path" },
  result: "text",
  raises: READ_ERRORS,
  effects: ({ path }) => [onLink(reads(path))],
  model({ path }, context) {
    const made = context.madeKind(path);
    if (made === "file" || made === "directory") context.fail("bad_value", concat(path, " is not a link"));
    if (made === undefined) {
      context.expect(path);
      context.mayFail("bad_value", "the path may not be a link");
    }
    return context.derive([context.content(path)], { nonEmpty: true });
  },
}));

function pathTest(name: string, summary: string, kind?: FileKind) {
  return defineOp(name, () => ({
    summary,
    example: `found = ${name} "notes.txt"`,
    params: { path: "path" },
    result: "bool",
    effects: ({ path }) => (path === "" ? [] : [reads(path)]),
    model: ({ path }, context) => path !== "" && context.exists(path, kind),
  }));
}

export const exists = pathTest("exists", "Whether the path exists, following links. An empty path does not.");
export const isFile = pathTest("is_file", "Whether the path exists and is not a directory.", "file");
export const isDir = pathTest("is_dir", "Whether the path is a directory.", "directory");

export const fileSize = defineOp("file_size", () => ({
  summary: "Give a file's size in bytes.",
  example: `bytes = file_size "notes.txt"`,
  params: { path: "path" },
  result: "int",
  raises: ["file_not_found", "file_permission_denied"],
  effects: ({ path }) => [reads(path)],
  model({ path }, context) {
    context.expect(path);
    const content = context.content(path);
    const isKnown = typeof content === "string" && context.madeKind(path) === "file";
    return isKnown ? byteLength(content) : context.derive([content], { alphabet: "number" });
  },
}));

export const listDir = defineOp("list_dir", () => ({
  summary: "List the bare names in a directory, sorted, dot files included.",
  example: `names = list_dir "site"`,
  params: { path: "path" },
  result: "list",
  keepsPlace: true,
  raises: READ_ERRORS,
  effects: ({ path }) => [reads(path)],
  model({ path }, context) {
    context.expect(path, "directory", "bad_value");
    return new UnknownList(entryName(path, context));
  },
}));

/** The directory before the first wildcard, and any above it to which a later `..`, or unknown text, may lead. */
function globRoots(pattern: Text, style: PathStyle): Text[] {
  const { base, rest } = splitGlob(pattern, style);
  const roots = [base];
  let [depth, above] = [0, base];
  for (const name of rest) {
    if (name === "..") {
      if (depth === 0) roots.push((above = concat(above, "/..")));
      else depth -= 1;
    } else if (!isPlainSegment(name)) roots.push(concat(above, "/", name));
    else if (!["", ".", "**"].includes(known(name) ?? "")) depth += 1;
  }
  return roots;
}

export const glob = defineOp("glob", () => ({
  summary:
    "List the paths that match, sorted. `*`, `?` and `[a-z]` stay within one name; `**` is any number of directories.",
  example: `pages = glob "site/**/*.html"`,
  params: { pattern: "path" },
  result: "list",
  keepsPlace: true,
  effects: ({ pattern }, host) => globRoots(pattern, host.pathStyle()).map(reads),
  model: ({ pattern }, context) => new UnknownList(globMatch(pattern, context)),
}));

function temporary(name: string, kind: FileKind) {
  return defineOp(name, () => ({
    summary: `Create an empty, owner-only ${kind} in \`temp_dir\` and give its absolute path. It is not removed afterwards.`,
    example: `scratch = ${name} "build-"`,
    params: { prefix: "prefix?" },
    result: "text",
    raises: ["file_not_found", "file_permission_denied"],
    effects: () => [TEMP],
    model: ({ prefix }, context) => context.makeTemp(kind, prefix || "perch-"),
  }));
}

export const mktempDir = temporary("mktemp_dir", "directory");
export const mktempFile = temporary("mktemp_file", "file");

export const cd = defineOp("cd", () => ({
  summary: "Move the working directory for later ops and programs.",
  example: `cd "site"`,
  params: { path: "path" },
  raises: ["file_not_found"],
  model({ path }, context) {
    context.expect(path, "directory", "file_not_found");
    context.changeDirectory(path);
  },
}));

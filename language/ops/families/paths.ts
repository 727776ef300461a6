import type { Host, PathStyle } from "../../host.ts";
import {
  concat,
  holesOf,
  isLoose,
  isWithin,
  joinTexts,
  known,
  mapHoles,
  Pattern,
  prefixOf,
  splitText,
  suffixOf,
  type Text,
} from "../../text.ts";
import { isPlainSegment } from "../../place.ts";
import { badValue } from "../bad_value.ts";
import { opFamily } from "../define_op.ts";
import { unknownFact } from "../host_facts.ts";
import type { ModelContext } from "../model_context.ts";
import { absoluteModel, baseNameModel, directoryModel, loosen } from "../path_models.ts";
import {
  absolutePath,
  baseName,
  cleanPath,
  directoryName,
  isAbsolutePath,
  joinPaths,
  pathNames,
  separatorOf,
  volumeOf,
  withSeparator,
} from "../path_text.ts";
import { madeFrom, withTraits } from "../text_models.ts";

const defineOp = opFamily("Paths");

export const pathClean = defineOp("path_clean", () => ({
  summary: "Resolve `.`, `..` and doubled separators, and drop a final one. Empty text gives `.`.",
  example: `path = path_clean "a//b/../c/"`,
  params: { path: "path" },
  result: "text",
  keepsPlace: true,
  evaluate: ({ path }, host) => cleanPath(path, host.pathStyle()),
  model: ({ path }, context) => loosen(cleanPath(path, context.pathStyle()), context),
}));

export const pathJoin = defineOp("path_join", () => ({
  summary: "Join and clean. Empty parts are skipped, and a later absolute part does not restart the path.",
  example: `path = path_join "dist" "linux" "app"`,
  params: { parts: "path+" },
  result: "text",
  evaluate: ({ parts }, host) => joinPaths(parts, host.pathStyle()),
  model: ({ parts }, context) => loosen(joinPaths(parts, context.pathStyle()), context),
}));

export const pathDir = defineOp("path_dir", () => ({
  summary: "Give what precedes the last separator, cleaned: `a` gives `.`, and `a/b/` gives `a/b`.",
  example: `folder = path_dir "dist/app.zip"`,
  params: { path: "path" },
  result: "text",
  evaluate: ({ path }, host) => directoryName(path, host.pathStyle()),
  model: ({ path }, context) => directoryModel(path, context),
}));

export const pathBase = defineOp("path_base", () => ({
  summary: "Give the last name: `a/b/` gives `b`.",
  example: `name = path_base "dist/app.zip"`,
  params: { path: "path" },
  result: "text",
  evaluate: ({ path }, host) => baseName(path, host.pathStyle()),
  model: ({ path }, context) => baseNameModel(path, context),
}));

/** The extension, or `undefined` if an unknown part may hold it. */
function extensionOf(path: Text, style: PathStyle): string | undefined {
  const tail = suffixOf(path);
  const name = tail.slice(Math.max(tail.lastIndexOf("/"), style === "windows" ? tail.lastIndexOf("\\") : -1) + 1);
  if (name.includes(".")) return name.slice(name.lastIndexOf("."));
  return name.length < tail.length || holesOf(path).length === 0 ? "" : undefined;
}

export const pathExt = defineOp("path_ext", () => ({
  summary: "Give the last name from its last dot: `x.tar.gz` gives `.gz`, and a name with no dot gives empty text.",
  example: `kind = path_ext "app.tar.gz"`,
  params: { path: "path" },
  result: "text",
  evaluate: ({ path }, host) => extensionOf(path, host.pathStyle()) ?? "",
  model: ({ path }, context) => extensionOf(path, context.pathStyle()) ?? madeFrom([path], context),
}));

function swapExtension(path: Text, old: string, ext: string): Text {
  const added = ext === "" || ext.startsWith(".") ? ext : `.${ext}`;
  const tail = suffixOf(path);
  const head =
    typeof path === "string" ? "" : new Pattern(tail === "" ? path.pieces : path.pieces.slice(0, -1), path.marks);
  return concat(head, tail.slice(0, tail.length - old.length), added);
}

export const pathWithExt = defineOp("path_with_ext", () => ({
  summary: "Swap the extension. EXT's dot is optional, and an empty EXT removes it.",
  example: `page = path_with_ext "docs/intro.md" "html"`,
  params: { path: "path", ext: "text" },
  result: "text",
  evaluate: ({ path, ext }, host) => swapExtension(path, extensionOf(path, host.pathStyle()) ?? "", ext),
  model({ path, ext }, context) {
    const [old, wanted] = [extensionOf(path, context.pathStyle()), known(ext)];
    if (wanted === undefined) return madeFrom([path, ext], context);
    if (old !== undefined) return swapExtension(path, old, wanted);
    const names = splitText(path, "/");
    const last = names.pop() ?? "";
    const stem = withTraits(madeFrom([last], context), {
      loose: isLoose(path),
      entry: isPlainSegment(last) && wanted !== "",
    });
    return swapExtension(joinTexts([...names, stem], "/"), "", wanted);
  },
}));

export const pathAbs = defineOp("path_abs", () => ({
  summary: "Give the path from the working directory, cleaned.",
  example: `path = path_abs "dist"`,
  kind: "host",
  params: { path: "path" },
  result: "text",
  keepsPlace: true,
  evaluate: ({ path }, host) => absolutePath(path, host),
  model: ({ path }, context) => absoluteModel(path, context),
}));

function relativePath(base: string, target: string, host: Host): Text {
  const style = host.pathStyle();
  const climbs = (path: string): boolean => pathNames(cleanPath(path, style), style)[0] === "..";
  const needsCwd = isAbsolutePath(base, style) !== isAbsolutePath(target, style) || climbs(base);
  const [from = "", to = ""] = [base, target].map((path) =>
    needsCwd ? absolutePath(path, host) : cleanPath(path, style),
  );
  if (typeof from !== "string" || typeof to !== "string")
    return unknownFact(`path_rel ${base} ${target}`, [from, to], { not: [""] });
  const fold = (name: Text | undefined) =>
    style === "windows" && typeof name === "string" ? name.toLowerCase() : name;
  if (fold(volumeOf(from, style)) !== fold(volumeOf(to, style)))
    throw badValue("path_rel", target, `is not on the drive of "${base}"`);
  const [ours = [], theirs = []] = [from, to].map((path) =>
    pathNames(path, style).filter((name) => name !== "" && name !== "."),
  );
  let shared = 0;
  while (shared < ours.length && fold(ours[shared]) === fold(theirs[shared])) shared += 1;
  return joinTexts([...ours.slice(shared).map(() => ".."), ...theirs.slice(shared)], separatorOf(style)) || ".";
}

export const pathRel = defineOp("path_rel", () => ({
  summary: "Give the way from BASE to TARGET, or `.` if they are equal.",
  example: `way = path_rel "site/docs" "site/img/logo.svg"`,
  kind: "host",
  params: { base: "path", target: "path" },
  result: "text",
  raises: ["bad_value"],
  evaluate: ({ base, target }, host) => relativePath(base, target, host),
  model({ base, target }, context) {
    if (context.pathStyle() === "windows") context.mayFail("bad_value", "the paths may be on different drives");
    return context.derive([base, target], { nonEmpty: true });
  },
}));

export const isAbs = defineOp("is_abs", () => ({
  summary: "Whether the path is absolute.",
  example: `absolute = is_abs "/etc"`,
  params: { path: "path" },
  result: "bool",
  evaluate: ({ path }, host) => isAbsolutePath(path, host.pathStyle()),
  model({ path }, context) {
    if (isAbsolutePath(path, context.pathStyle())) return true;
    return (isLoose(path) || !/^[^\\/][^:]/.test(prefixOf(path))) && context.either();
  },
}));

function slashes(name: string, summary: string, separator: "/" | "\\") {
  const swapInHoles = (path: Text, context: ModelContext): Text =>
    mapHoles(path, (hole) =>
      hole.directory || isWithin(hole, "name")
        ? hole
        : withTraits(context.derive([new Pattern([hole])]), { loose: hole.loose, entry: hole.entry }),
    );
  return defineOp(name, () => ({
    summary: `${summary} on Windows. Changes nothing elsewhere.`,
    example: `path = ${name} "site/index.html"`,
    params: { path: "path" },
    result: "text",
    evaluate: ({ path }, host) => withSeparator(path, host.pathStyle(), separator),
    model: ({ path }, context) =>
      context.pathStyle() === "posix" ? path : swapInHoles(withSeparator(path, "windows", separator), context),
  }));
}

export const toSlash = slashes("to_slash", "Turn `\\` into `/`", "/");
export const fromSlash = slashes("from_slash", "Turn `/` into `\\`", "\\");

// `perch --build`: one file that holds perch, a `.perch` file, its imports and its bundle.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { commonMode, entryInclude, installedAddon, isInside } from "../../interpreter/mod.ts";
import { PerchError, type Program } from "../../language/mod.ts";
import { DEFAULT_FILE, defineTool, findFile, guardOutputs, standaloneScript, UsageError } from "../frame/mod.ts";
import { displayPath, escapeText, print, writeOutput } from "../output/mod.ts";
import { packBundle, recordLoad } from "./collect.ts";
import { makeExecutable, makeScript } from "./executable.ts";
import type { Payload } from "./payload.ts";

/** A built program runs commands and is no other tool, so it needs none of their code. */
const TOOL_CHUNKS = /^(tools|test(-.*)?|check|scan|simulate|lib-(postject|valibot|modelcontextprotocol|vscode).*)$/;

const BUILT_MARK = "globalThis.perchStandalone = ";

const isEarlierBuild = (path: string): boolean => readFileSync(path).includes(BUILT_MARK);

function defaultOutput({ name, root }: Program, isScript: boolean): string {
  const stem =
    basename(root.path) === DEFAULT_FILE ? basename(dirname(root.path)) : basename(root.path, extname(root.path));
  const chosen = name || stem;
  // The file does not get to choose a place outside the working directory, or a hidden name there.
  if (!/^[^./\\\p{Cc}][^/\\\p{Cc}]*$/u.test(chosen)) {
    throw new UsageError(`the name "${chosen}" is not a plain file name`, "name the output with -o");
  }
  const output = process.platform === "win32" && !isScript ? `${chosen}.exe` : chosen;
  // Nor may the file's name replace something that is not an earlier build.
  if (statSync(output, { throwIfNoEntry: false })?.isFile() && !isEarlierBuild(output)) {
    throw new UsageError(`${output} is there already`, `pass -o ${output} to replace it, or name another output`);
  }
  return output;
}

function checkedOutput(name: string, program: Program, extra: readonly string[]): string {
  const path = existsSync(name) ? realpathSync(name) : resolve(name);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${name} is a directory`, "name another output with -o");
  guardOutputs({ "-o": name }, () => {
    const included = [...program.bundle.map((entry) => entryInclude(program, entry).path), ...extra].filter(existsSync);
    // An earlier build in an included directory is left out of the bundle, so it is no input.
    const isBundled = included.some((root) => isInside(realpathSync(root), path)) && !isEarlierBuild(path);
    return [process.execPath, ...program.files.map((file) => file.path), ...included, ...(isBundled ? [path] : [])];
  });
  return path;
}

function checkIncludes(program: Program, extra: readonly string[]): void {
  const absent = extra.find((path) => !existsSync(path));
  if (absent !== undefined) throw new UsageError(`cannot find ${absent}`, undefined, "file_not_found");
  const entry = program.bundle.find((each) => !existsSync(entryInclude(program, each).path));
  if (entry)
    throw new PerchError("file_not_found", `Cannot bundle "${entry.path}": it is not there`, { span: entry.span });
}

export const tool = defineTool({
  name: "--build",
  summary: "Make one executable of a file, its imports and its bundle",
  flags: {
    output: { kind: "text", short: "o", value: "OUT", summary: "Where to write it (default: the file's name)" },
    include: { kind: "repeated", value: "PATH", summary: "Add a file or directory to the bundle" },
    script: { kind: "switch", summary: "Make a small file that needs Node to run" },
  },
  examples: [
    "perch --build",
    "perch --build -f deploy.perch -o dist/deploy --include assets",
    "perch --build --script",
  ],
  async run({ flags, files, policy }) {
    const { include = [], script: isScript = false } = flags;
    if (Object.values(policy).some((value) => value !== undefined && value !== false && String(value) !== "")) {
      throw new UsageError("policy flags are not built into a program", "pass them to the program when you run it");
    }
    const found = findFile(files);
    if (found.path === "-") throw new UsageError("--build needs a file, not standard input");
    const { program, ...load } = recordLoad(found);
    const output = checkedOutput(flags.output ?? defaultOutput(program, isScript), program, include);
    checkIncludes(program, include);
    const addonFile = installedAddon();
    const addon = addonFile && gzipSync(readFileSync(addonFile)).toString("base64");
    const { bundle, leftOut } = await packBundle(program, include, output);
    const payload: Payload = { ...load, isScript, addon, bundle };
    const script = standaloneScript(payload, (chunk) => !TOOL_CHUNKS.test(chunk));
    const content = isScript ? Buffer.from(makeScript(script)) : await makeExecutable(script);
    writeOutput(output, content, { mode: 0o755, sourceMode: commonMode(bundle) });
    print(`Built ${escapeText(displayPath(output))} (${(content.length / 1024 / 1024).toFixed(1)} MiB)\n`);
    if (leftOut.length > 0) {
      print("Left out of the bundle, as git's data or credentials. To add one, include it by its name:\n");
      for (const name of leftOut) print(`  ${escapeText(name)}\n`);
    }
    return 0;
  },
});

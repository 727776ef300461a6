// `perch --install-hook`.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { PerchError, shellQuote } from "../../language/mod.ts";
import { isInside } from "../../interpreter/mod.ts";
import { defineTool, findDefaultFile, UsageError } from "../frame/mod.ts";
import { displayPath, escapeText, print } from "../output/mod.ts";

function revParse(cwd: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync("git", ["rev-parse", ...args], { cwd, encoding: "utf8" });
  if (error) throw new PerchError("bin_not_found", "--install-hook needs git, which is not on the PATH");
  if (status !== 0) throw new UsageError(`--install-hook needs a git work tree: ${stderr.trim()}`);
  return stdout.replace(/\n$/, "");
}

/** Git starts a hook at the top of the work tree, and worktrees share their hooks, so paths are relative to the top. */
function testWords(top: string, paths: readonly string[]): string {
  const words = paths.map((path) => {
    if (!existsSync(path)) throw new UsageError(`cannot find ${path}`, undefined, "file_not_found");
    const real = realpathSync(path);
    if (!isInside(top, real)) throw new UsageError(`${path} is outside the repository`);
    return shellQuote(`./${relative(top, real).replaceAll(sep, "/")}`);
  });
  return ["test", ...words].join(" ");
}

/** A graphical git client often has a PATH without perch, or without Node. */
function hookScript(words: string): string {
  const installed = [process.execPath, realpathSync(process.argv[1] ?? "")].map(shellQuote).join(" ");
  return [
    "#!/bin/sh",
    "# Written by `perch --install-hook`. `git commit --no-verify` skips it.",
    "if command -v perch >/dev/null 2>&1; then",
    `    exec perch ${words}`,
    "fi",
    `exec ${installed} ${words}`,
    "",
  ].join("\n");
}

export const tool = defineTool({
  name: "--install-hook",
  summary: "Install a git pre-commit hook that runs `perch test`",
  operands: "[...paths]",
  flags: {},
  examples: ["perch --install-hook", "perch --install-hook commands.perch tests"],
  run({ files, words: operands }) {
    const top = realpathSync(revParse(process.cwd(), "--show-toplevel"));
    const named = [...files, ...operands];
    const nearest = findDefaultFile()?.path;
    const words = testWords(
      top,
      named.length > 0 ? named : [nearest && isInside(top, realpathSync(nearest)) ? nearest : "."],
    );
    // Git's own answer allows for `core.hooksPath` and for worktrees.
    const hook = resolve(top, revParse(top, "--git-path", "hooks"), "pre-commit");
    const shown = escapeText(displayPath(hook));
    const existing = lstatSync(hook, { throwIfNoEntry: false });
    if (existing?.isFile() && readFileSync(hook, "utf8").includes(`exec perch ${words}\n`)) {
      print(`${shown} already runs perch ${escapeText(words)}\n`);
      return 0;
    }
    if (existing) {
      throw new PerchError("file_already_exists", `${displayPath(hook)} exists, and was left as it is`, {
        help: `add this line to it: perch ${words} || exit 1`,
      });
    }
    mkdirSync(dirname(hook), { recursive: true });
    writeFileSync(hook, hookScript(words), { flag: "wx", mode: 0o755 });
    print(`installed ${shown}: each commit now runs perch ${escapeText(words)}\n`);
    return 0;
  },
});

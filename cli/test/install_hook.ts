// `perch --install-hook`.
import { existsSync, lstatSync, readFileSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { PerchError, shellQuote } from "../../language/mod.ts";
import { isInside, realPath } from "../../interpreter/mod.ts";
import { defineTool, findDefaultFile, UsageError } from "../frame/mod.ts";
import { displayPath, escapeText, print, writeOutput } from "../output/mod.ts";
import { git, workTreeTop } from "./git.ts";

/** Git starts a hook at the top of the work tree, and worktrees share their hooks, so paths are relative to the top. */
function testWords(top: string, paths: readonly string[]): string {
  const words = paths.map((path) => {
    if (!existsSync(path)) throw new UsageError(`cannot find ${path}`, undefined, "file_not_found");
    const real = realpathSync(path);
    if (!isInside(top, real)) throw new UsageError(`${path} is outside the repository`);
    return shellQuote(`./${relative(top, real).replaceAll(sep, "/")}`);
  });
  return ["test", "--staged", ...words].join(" ");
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

/** Whether a hook in this directory would run for this repository alone. */
function isOwnDirectory(top: string, hooks: string): boolean {
  const setting = git(["config", "--show-scope", "--type=path", "--default=", "--get", "core.hooksPath"], { cwd: top });
  const [scope, path = ""] = setting.split("\t");
  // A repository of dotfiles holds the user's global hooks.
  if ((scope === "global" || scope === "system") && isAbsolute(path)) return false;
  const gitDirectory = realPath(top, git(["rev-parse", "--git-common-dir"], { cwd: top }));
  return [top, gitDirectory].some((root) => isInside(root, realPath(top, hooks)));
}

export const tool = defineTool({
  name: "--install-hook",
  summary: "Install a git pre-commit hook that tests what is about to be committed",
  operands: "[...paths]",
  flags: {},
  examples: ["perch --install-hook", "perch --install-hook commands.perch tests"],
  run({ files, words: operands }) {
    const top = workTreeTop();
    const named = [...files, ...operands];
    const nearest = findDefaultFile()?.path;
    const words = testWords(
      top,
      named.length > 0 ? named : [nearest && isInside(top, realpathSync(nearest)) ? nearest : "."],
    );
    // Git's own answer allows for `core.hooksPath` and for worktrees.
    const hooks = resolve(top, git(["rev-parse", "--git-path", "hooks"], { cwd: top }));
    const hook = join(hooks, "pre-commit");
    const shown = escapeText(displayPath(hook));
    const existing = lstatSync(hook, { throwIfNoEntry: false });
    if (existing?.isFile() && readFileSync(hook, "utf8").includes(`exec perch ${words}\n`)) {
      print(`${shown} already runs perch ${escapeText(words)}\n`);
      return 0;
    }
    if (!isOwnDirectory(top, hooks)) {
      throw new PerchError("write_not_permitted", `other repositories may use ${hook}, so nothing was written`, {
        help: `to test the commits of all of them, add this line to it: perch test --staged . || exit 1`,
      });
    }
    if (existing) {
      throw new PerchError("file_already_exists", `${displayPath(hook)} exists, and was left as it is`, {
        help: `add this line to it: perch ${words} || exit 1`,
      });
    }
    writeOutput(hook, hookScript(words), { mode: 0o755 });
    print(`installed ${shown}: each commit now runs perch ${escapeText(words)}\n`);
    return 0;
  },
});

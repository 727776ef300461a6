// Lints and checks the layout of the given files and folders, or of everything.
import { spawnSync } from "node:child_process";

const paths = process.argv.slice(2);
const passes = (program: string, ...args: string[]) =>
  spawnSync(program, [...args, ...paths], { stdio: "inherit" }).status === 0;

const results = [passes("oxlint", "--type-aware"), passes("oxfmt", "--check")];
// Only the whole project shows whether an export or a file is unused.
if (paths.length === 0) results.push(passes("knip", "--no-progress"));

process.exitCode = results.every(Boolean) ? 0 : 1;

// Lints and checks the layout of the given files and folders, or of everything.
import { spawnSync } from "node:child_process";

const paths = process.argv.slice(2);
const passes = (program: string, ...args: string[]) =>
  spawnSync(program, [...args, ...paths], { stdio: "inherit" }).status === 0;

process.exitCode = [passes("oxlint", "--type-aware"), passes("oxfmt", "--check")].every(Boolean) ? 0 : 1;

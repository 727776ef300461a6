import { show, type Text } from "../../../language/mod.ts";
import { CommandLine } from "./command_line.ts";
import { descriptorNamed } from "./descriptor_names.ts";
import { GNU_TOOLS } from "./table/options/gnu_tools.ts";
import { isAmong, literal } from "./words.ts";

const FILE_TOOLS = "mkdir rmdir rm mv cp ln install touch chmod chown chgrp sleep unlink";
/** A long option may be cut short, as in `--verb`. */
const TALKS = /^-\w*[vc*]|^--(?:v|h|ch|deb|strip-p|\*)|^\/dev\/fd\//;

/** Whether the program is sure to print nothing to its standard output. Unknown words are taken for operands. */
export function isSilent(name: string, args: readonly Text[]): boolean {
  if (isAmong(name, FILE_TOOLS))
    return !args.some((arg) => TALKS.test(show(arg)) || descriptorNamed(literal(arg)) !== undefined);
  if (!isAmong(name, "grep egrep fgrep")) return false;
  const line = new CommandLine(args, GNU_TOOLS.grep);
  return line.has("--quiet") && !line.has("--help --version") && !line.hasUnknown;
}

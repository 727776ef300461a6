import { show, type Text } from "../../../language/mod.ts";
import { isAmong } from "./words.ts";

const FILE_TOOLS = "mkdir rmdir rm mv cp ln install touch chmod chown chgrp sleep unlink";

/** Whether the program is sure to print nothing to its standard output. Unknown words are taken for operands. */
export function isSilent(name: string, args: readonly Text[]): boolean {
  const has = (option: RegExp): boolean => args.some((arg) => option.test(show(arg)));
  if (has(/^--(?:help|version)$|^\/dev\/(?:stdout|fd)/)) return false;
  if (isAmong(name, FILE_TOOLS)) return !has(/^-\w*[vc]|^--(?:verbose|changes|debug)|^-\w*\*/);
  return isAmong(name, "grep egrep fgrep") && has(/^-[a-zA-Z]*q[a-zA-Z]*$|^--(?:quiet|silent)$/) && !has(/^-e$|^--$/);
}

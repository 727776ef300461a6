// For a simulation: how git's subcommands change which files it tracks, and which of those they may remove.
import { prefixOf, show, type Text } from "../../../../language/mod.ts";
import type { Call } from "../call.ts";
import type { IndexChange } from "../context.ts";
import { isAmong, literal } from "../words.ts";

/** The words of a subcommand that are no options. */
export const operandsOf = ({ args }: Call): Text[] => args.filter((arg) => !prefixOf(arg).startsWith("-"));

export const isGiven = (call: Call, option: RegExp): boolean => call.args.some((arg) => option.test(show(arg)));

const VALUED_IN_COMMIT = /^-[a-z]*[mFCct]$|^--(?:message|file|author|date|fixup|squash|trailer)$/;

/** Whether `reset` may be given another commit than the current one. */
function movesHead(call: Call): boolean {
  const end = call.args.indexOf("--");
  const [first = "HEAD"] = operandsOf(end < 0 ? call : call.with(call.args.slice(0, end)));
  return first !== "HEAD" && !namesFiles(call, first);
}

/** Whether a word that may name a commit names files. */
const namesFiles = (call: Call, word: Text): boolean =>
  /^\.\.?(?:\/|$)/.test(show(word)) ||
  (!isAmong(literal(word), "main master") && call.files?.isTracked(call.resolve(word)) === true);

/** Which files the subcommand may take out of the work tree: any that git tracks, or those that are in no commit yet. */
function droppedFiles(call: Call, verb: string, operands: readonly Text[]): "tracked" | "staged" | undefined {
  const first = operands[0] ?? "HEAD";
  if (verb === "reset" && isGiven(call, /^--(?:hard|merge|keep)$/)) return movesHead(call) ? "tracked" : "staged";
  if (verb === "stash") return isAmong(literal(first), "pop apply drop clear list show") ? undefined : "staged";
  if (!isAmong(verb, "checkout switch")) return isAmong(verb, "revert bisect sparse-checkout") ? "tracked" : undefined;
  // A new branch without a start has the files of the old one, and named paths are only brought back.
  if (isGiven(call, /^-\w*[bBcC]$/)) return operands.length === 1 ? undefined : "tracked";
  const hasPaths = verb === "checkout" && (call.args.slice(0, -1).includes("--") || namesFiles(call, first));
  return hasPaths ? undefined : "tracked";
}

/** `call` has the words that follow the subcommand's name. */
export function followTracking(call: Call, verb: string, workTree: Text, own: Text): void {
  const { files } = call;
  if (!files) return;
  const change = (how: IndexChange, paths: readonly Text[]): void => {
    for (const path of paths) files.changesIndex(how, call.resolve(path));
  };
  const operands = operandsOf(call);
  const takes = droppedFiles(call, verb, operands);
  if (takes) {
    call.sweep(workTree, { takes, except: [own] });
    files.changesIndex(takes === "staged" ? "may-unstage" : "may-untrack");
  } else if (verb === "add" && !isGiven(call, /^-\w*[nu]|^--(?:dry-run|update)$/)) {
    const picks = isGiven(call, /^-\w*[piN]|^--(?:patch|inter|intent|pathspec)|^:/);
    if (picks) change("may-stage", [workTree]);
    else change("stages", operands.length === 0 && isGiven(call, /^-\w*A|^--all$/) ? [workTree] : operands);
  } else if (verb === "commit" && !isGiven(call, /^--dry-run$/)) {
    const paths = operandsOf(
      call.with(call.args.filter((_, at) => !VALUED_IN_COMMIT.test(literal(call.args[at - 1])))),
    );
    change("commits", paths.length > 0 ? paths : [workTree]);
  } else if (verb === "reset") {
    if (movesHead(call)) files.changesIndex("uncommits");
    if (!isGiven(call, /^--soft$/)) files.changesIndex("may-unstage");
  } else if (verb === "restore" && isGiven(call, /^-\w*S|^--staged$/))
    change(isGiven(call, /^-\w*s|^--source/) ? "may-untrack" : "may-unstage", operands);
  else if (verb === "rm") change("may-untrack", operands);
  else if (verb === "init") change("may-untrack", operands.length > 0 ? operands : [workTree]);
  else if (isAmong(verb, "update-index read-tree update-ref")) files.changesIndex("may-untrack");
}

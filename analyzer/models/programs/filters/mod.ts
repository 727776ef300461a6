// Computes what the common filters print for fully known text. An analysis drops branches on the strength of these
// answers, so a filter gives none unless GNU, BusyBox and BSD tools would all print the same, in any usual locale.
import { nulsAsLineEnds } from "../../../domain/nuls.ts";
import { MAX_FILTER_TEXT } from "../../../solver/limits.ts";
import { awk } from "./awk.ts";
import { cut } from "./cut.ts";
import { expr } from "./expr.ts";
import { attempt, bounded, type Filter, type FilterOptions, type FilterResult, giveUp } from "./filter.ts";
import { egrep, fgrep, grep } from "./grep.ts";
import { head, tail } from "./head_tail.ts";
import { basename, dirname } from "./path_names.ts";
import { sed } from "./sed.ts";
import { seq } from "./seq.ts";
import { sort } from "./sort.ts";
import { tr } from "./tr.ts";
import { cat, rev, uniq, wc } from "./whole_text.ts";

export type { FilterResult } from "./filter.ts";
export { matchPosixRegex, runsOfPerlRegex } from "./posix_regex.ts";

const FILTERS = new Map<string, Filter>(
  Object.entries({
    awk,
    basename,
    cat,
    cut,
    dirname,
    egrep,
    expr,
    fgrep,
    grep,
    head,
    rev,
    sed,
    seq,
    sort,
    tail,
    tr,
    uniq,
    wc,
  }),
);

/** Any character may decide what they print, so they keep no log. */
const COMPARING_FILTERS = new Set(["expr", "sort", "uniq"]);

export function hasFilter(name: string): boolean {
  return FILTERS.has(name);
}

/** Tools treat a NUL, or bytes that were not UTF-8, each in its own way. */
function plainText(text: string): string {
  return /[\0\ufffd]/.test(bounded(text)) ? giveUp() : text;
}

/**
 * The standard output and status of a call. `read` gives a file's text, or standard input's for `-`.
 * There is no answer if an input is unknown, the call is not modelled, would fail, write a file or run something,
 * systems would disagree, or the arguments, the input or the output pass 65,536 characters.
 */
export function computeFilter(
  name: string,
  args: readonly string[],
  read: (path: string) => string | undefined,
  options: FilterOptions = {},
): FilterResult | undefined {
  let charactersRead = 0;
  let hasReadInput = false;
  function readKnown(path: string): string {
    // A second read of a pipe finds it empty.
    if (path === "-" && hasReadInput) giveUp();
    hasReadInput ||= path === "-";
    const text = plainText(read(path) ?? giveUp());
    charactersRead += text.length;
    return charactersRead > MAX_FILTER_TEXT ? giveUp() : text;
  }

  return attempt(() => {
    const filter = FILTERS.get(name) ?? giveUp();
    if (options.log && COMPARING_FILTERS.has(name)) giveUp();
    plainText(args.join(" "));
    const result = filter({ args, read: readKnown, ...options });
    const { output, status } = typeof result === "string" ? { output: result, status: 0 } : result;
    plainText(options.mayPrintNul ? nulsAsLineEnds(output) : output);
    return { output, status };
  });
}

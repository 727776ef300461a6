// `find` and `xargs`, which start a program for the paths that they find or are given.
import { concat, joinTexts, known, prefixOf, show, splitText, type Text } from "../../../../language/mod.ts";
import { inColumns } from "../../../domain/checksum_columns.ts";
import { holdsDigest, withSample } from "../../../domain/checksum_samples.ts";
import { type Restored, restoreNuls } from "../../../domain/nuls.ts";
import type { Call, Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import type { StatusAfter } from "../site.ts";
import { isAmong, literal } from "../words.ts";
import { someName, withTraits } from "./common.ts";
import { COUNT, COUNT_ABOVE_ZERO, taking } from "./option_values.ts";
import { GNU_TOOLS } from "./options/gnu_tools.ts";
import { mayFailWith, repeaterOf, startOf, withSamples } from "./started_status.ts";
import { batchesOf, expectedBatches } from "./xargs_batches.ts";

function substitute(words: readonly Text[], marker: string, item: Text): Text[] {
  const fill = (part: Text, index: number): Text => (index === 0 ? part : concat(item, part));
  return words.map((word) => concat(...splitText(word, marker).map(fill)));
}

/** A simulation does not follow the script that `find` or `xargs` hands to a shell, so it goes by the script's words. */
function mayRemoveByScript(call: Call, [program = "", ...args]: readonly Text[], paths: readonly Text[]): void {
  if (
    !call.files ||
    !isAmong(literal(program), "sh bash") ||
    !args.some((arg) => /\b(?:rm|mv|gzip|xz|bzip2) /.test(show(arg)))
  )
    return;
  for (const path of paths) call.files.mayRemove(call.resolve(path));
}

/** The words of a checksum line. Which call gets which of them is not followed, so in several calls they verify nothing. */
function checksumWords(line: CommandLine, checksum: Text): Text[] {
  if (line.has("-d -n -s -L -l -E -e")) return [withSample(checksum, "")];
  if (line.has("-0")) return [checksum];
  return splitText(inColumns(checksum, " \t\n", /(\s+)/), /\s+/).filter((word) => word !== "");
}

/** Beyond this many starts of `xargs`, a simulation does not tell them apart. */
const MOST_STARTS = 256;

/** What `xargs -I` puts in the place of its marker, in each start. It drops only the blanks that begin a line. */
function replacements(call: Call, line: CommandLine, data: Text): Text[] {
  const text = known(data);
  if (!call.files || text === undefined || line.has("-0 -d -J")) return [text?.trim() ?? data];
  const lines = text.match(/\S.*/g) ?? [""];
  return lines.length > MOST_STARTS ? [call.output()] : lines;
}

const xargsStatus: StatusAfter = (failed) => ({ usual: failed === 255 ? 124 : 123, bsd: 1 });
const findStatus: StatusAfter = () => ({ usual: 1, bsd: 1 });

/** The items of each start, if a simulation knows them. Without any, only BSD's `xargs` starts nothing. */
function knownBatches(call: Call, line: CommandLine, data: Text): string[][] | undefined {
  const isGiven = call.input !== undefined || line.has("--arg-file");
  const batches = isGiven && typeof data === "string" ? batchesOf(line, data) : undefined;
  if (batches?.length === 0) return line.has("--no-run-if-empty -I -i") || call.files?.isBsd() ? [] : [[]];
  return batches && batches.length <= MOST_STARTS ? batches : undefined;
}

/** The items of each start, if the input has marks or unknown names in it. */
function likelyBatches(line: CommandLine, data: Text): Text[][] | undefined {
  const batches = typeof data === "string" ? undefined : expectedBatches(line, data);
  return batches && batches.length > 0 && batches.length <= MOST_STARTS ? batches : undefined;
}

/** The input, with its NULs if a simulation is to split it at those. */
function inputOf(call: Call, line: CommandLine): Restored {
  const text = call.readAll(line.values("--arg-file"));
  if (call.files && line.has("-0")) return restoreNuls(text);
  return { text, isExact: typeof text === "string" || text.marks.length === 0 };
}

function xargs(call: Call, line: CommandLine): Text {
  const { text: data, isExact, otherwise } = inputOf(call, line);
  const command = line.operands.length > 0 ? line.operands : ["echo"];
  const marker = literal(line.value("-I -J --replace")) || (line.has("--replace") ? "{}" : "");
  const withItems = (items: readonly Text[]): Text[] =>
    marker === "" ? [...command, ...items] : substitute(command, marker, items[0] ?? "");
  const repeater = line.hasUnknown ? undefined : repeaterOf(call, xargsStatus);
  const expected = call.files ? likelyBatches(line, data) : undefined;
  const batches = repeater && (knownBatches(call, line, data) ?? (isExact ? expected : undefined));
  if (repeater && batches) return repeater.inTurn(batches.map((batch) => startOf(call, withItems(batch))));

  const splitsAtNuls = call.files !== undefined && line.has("-0");
  const text = known(data)?.trim();
  const partsAt = (separator: string | RegExp): Text[] => splitText(data, separator).filter((part) => part !== "");
  const lines = partsAt("\n");
  // The model of `find` gives a line for each path, even with `-print0`.
  const delimited = splitsAtNuls ? partsAt(isExact ? "\0" : /[\0\n]/) : [data];
  const words = line.has("-0 -d") ? delimited : text === undefined ? lines : text.split(/\s+/).filter(Boolean);
  const items = holdsDigest(data) ? checksumWords(line, data) : words;
  const groups =
    expected ??
    (marker === "" ? [items] : (splitsAtNuls ? items : replacements(call, line, data)).map((item) => [item]));
  const run = (): Text => {
    const output = concat(...groups.map((group) => call.start(withItems(group), {}, "")));
    mayRemoveByScript(call, command, expected?.flat() ?? items);
    return output;
  };
  if (!repeater) {
    const output = run();
    mayFailWith(call, command);
    return output;
  }
  // A second start may fail on what the first has left.
  const samples = line.has("-I -i -L -l -n") ? [call.output(), call.output()] : [call.output()];
  const others = otherwise === undefined ? undefined : likelyBatches(line, otherwise);
  return withSamples(
    call,
    repeater,
    [...(expected ?? []), ...(others ?? []), ...samples.map((item) => [item])].map(withItems),
    run,
  );
}

/** The pattern of the name at which a test of the whole path stops, such as `build` for a path that ends in `build/*`. */
function lastNameIn(test: string, pattern: string): string {
  if (test.endsWith("regex")) return `*${/(?<!\\)(?:\\\.|[\w-])*$/.exec(pattern)?.[0].replaceAll("\\", "") ?? ""}`;
  return pattern.split("/").findLast((name) => /[^*.]/.test(name)) ?? "*";
}

const REMOVES_BEFORE_ENTERING = /^(?!.* -(?:prune|depth|maxdepth|type [fl])\b).* -exec rm -\w*[rR].* ;/;

/** Whether `find` may remove a directory and then fail to enter it. `names` are the patterns of what it picks. */
function entersWhatIsGone(
  call: Call,
  tests: readonly Text[],
  roots: readonly Text[],
  names: readonly string[],
): boolean {
  const line = ` ${tests.map(show).join(" ")}`;
  if (!REMOVES_BEFORE_ENTERING.test(line)) return false;
  // Without a test, the root is found too.
  if (/^ -exec | -type d\b/.test(line)) return true;
  const patterns = names.length > 0 ? names : ["*"];
  return roots.some((root) => patterns.some((pattern) => call.files?.holdsDirectory(call.resolve(root), pattern)));
}

function find(call: Call): Text {
  // GNU's and BSD's options stand before the paths, and the tests after them.
  const start = call.args.findIndex(
    (arg, at) => !/^-(?:[HLPEXdsxfD]+|O\d|-)$/.test(literal(arg)) && call.args[at - 1] !== "-D",
  );
  const args = start < 0 ? [] : call.args.slice(start);
  for (const path of args.filter((_, at) => /^-f(?:print[f0]?|ls)$/.test(literal(args[at - 1]))))
    call.write(path, call.output());
  const first = args.findIndex((arg) => /^[-(!]/.test(prefixOf(arg)));
  const named = first < 0 ? args : args.slice(0, first);
  const needsRoot = (root: Text): void => call.needs(root, { onLink: true });
  if (named.length > 1) return call.afterEach(named, needsRoot, () => search(call, args, named));
  named.forEach(needsRoot);
  return search(call, args, named);
}

/** What `find` does beneath the roots that are `named` at the start of its arguments. */
function search(call: Call, args: readonly Text[], named: readonly Text[]): Text {
  // No file has the empty name, so nothing is found beneath it.
  const roots = named.length > 0 ? named.filter((root) => known(root) !== "") : ["."];
  // An age, a size or an owner may fit nearly every file. So may a test that is negated, or that follows the deletion.
  const deletion = args.includes("-delete") ? args.indexOf("-delete") : args.length;
  // The tests before `-prune -o` name what is left out.
  const pruning = args.findLastIndex((arg, at) => arg === "-prune" && args.slice(at).some((later) => later === "-o"));
  const picks = (at: number): boolean =>
    /^-(?:i?name|i?path|i?regex|empty)$/.test(literal(args[at])) &&
    args[at + 1] !== "*" &&
    at > pruning &&
    !isAmong(literal(args[at - 1]), "! -not") &&
    at < deletion;
  const isSelective = args.some((_, at) => picks(at));
  const wanted = args.filter((_, at) => picks(at - 1) && isAmong(literal(args[at - 1]), "-name -iname"));
  const name = isSelective ? someName(call) : "*";
  const endings = wanted.length > 0 ? wanted.map((pattern) => concat("/", pattern)) : [""];
  const found = roots.flatMap((root) => endings.map((ending) => concat(root, "/", name, ending)));
  for (const path of args.includes("-delete") ? found : []) {
    call.remove(path);
    call.wipe(path, "removes");
  }
  const removes = args.some(
    (arg, at) => arg === "-delete" || (arg === "rm" && prefixOf(args[at - 1] ?? "").startsWith("-")),
  );
  const pickedNames = args.flatMap((test, at) =>
    call.files && picks(at) && test !== "-empty" ? lastNameIn(literal(test), show(args[at + 1] ?? "")) : [],
  );
  if (call.files && entersWhatIsGone(call, args.slice(named.length), roots, pickedNames))
    call.files.mayFail("`find` may enter a directory that it has just removed; `-prune` prevents that");
  for (const root of call.files && removes && wanted.length === 0 ? roots : []) {
    for (const pattern of pickedNames) call.sweep(root, { takes: "any", named: pattern });
    // Without a test, the root is found too.
    if (args[named.length] === "-delete" && root !== ".") call.files?.mayRemove(call.resolve(root));
  }
  const repeater = args.includes("+") ? repeaterOf(call, findStatus) : undefined;
  const samples: Text[][] = [];
  const commands = args.flatMap((arg, at) => {
    if (!isAmong(literal(arg), "-exec -execdir -ok -okdir")) return [];
    const end = args.findIndex((word, index) => index > at && (word === ";" || word === "+"));
    const command = args.slice(at + 1, end < 0 ? undefined : end);
    // Before `;` the program is only a test, whose answer is not the status of `find`.
    if (args[end] === "+") mayFailWith(call, command);
    if (repeater && args[end] === "+" && arg === "-exec") samples.push(substitute(command, "{}", call.output()));
    return found.map((path) => substitute(command, "{}", path));
  });
  const last = commands.pop();
  if (last === undefined) return joinTexts(found, "\n");
  const run = (): Text => {
    for (const command of commands) call.start(command);
    const output = call.start(last);
    mayRemoveByScript(call, last, found);
    return output;
  };
  return repeater && samples.length > 0 ? withSamples(call, repeater, samples, run) : run();
}

export const FINDERS: Table = {
  xargs: withOptions(GNU_TOOLS.xargs, taking("--max-args", COUNT_ABOVE_ZERO, taking("--max-procs", COUNT, xargs))),
  find: withTraits(find, { picksByMetadata: /^-(?:empty|[acm](?:time|min)|newer|size)$/ }),
};

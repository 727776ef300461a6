// Lowers and unites the `requires` blocks.
import { dirname } from "node:path";
import type { BinRequirement, EnvRequirement, Global, Manifest } from "../ir.ts";
import { isBaselineVariable, isVariablePattern, listsVariable } from "../policy/mod.ts";
import { expandedText, withShorthands } from "./bare_text.ts";
import { constantFiller } from "./constants.ts";
import { namesAfterKeyword } from "./definitions.ts";
import { expectForm, formOf, misformed } from "./forms.ts";
import { reachable } from "./graph.ts";
import { declared, importsOf, type Unit } from "./imports.ts";
import { extentOf, type Line, lineSpan, spanOf } from "./lines.ts";
import type { SourceReader } from "./reader.ts";
import { complain, definedTwice, mention, type Report, syntaxError } from "./report.ts";
import type { Draft } from "./scope.ts";
import type { Token } from "./token.ts";
import { DASHED_NAME, expectName, valueWord, writtenName, writtenText } from "./words.ts";

/** What an entry can refer to while the file loads. */
export interface Surroundings {
  readonly root: Unit;
  globalsOf(unit: Unit): ReadonlyMap<string, Global>;
  readonly reader: SourceReader;
  readonly report: Report;
}

type Entries = { readonly [List in Exclude<keyof Manifest, "blocks" | "holds">]: Manifest[List][number][] };

/** The `requires` blocks of a file or of one of its commands. */
export interface Declaring {
  readonly unit: Unit;
  readonly blocks: readonly Line[];
}

const HASH = /^(sha256:)?[\da-f]{64}$/i;

/** Unites the blocks. Nothing, if there are none. */
export function lowerBlocks(owners: readonly Declaring[], around: Surroundings): Manifest | undefined {
  const declaring = owners.filter(({ blocks }) => blocks.length > 0);
  if (declaring.length === 0) return undefined;
  const { root, reader, report } = around;
  const entries: Entries = { bin: [], env: [], host: [], read: [], write: [], path: [], os: [], arch: [] };
  for (const { unit, blocks } of declaring) {
    const globals = around.globalsOf(unit);
    const fill = constantFiller(globals, dirname(root.file.path), reader);
    for (const line of blocks.flatMap((block) => block.body ?? [])) addEntry(line, entries, fill, globals, report);
  }
  checkAliases(entries.bin, report);
  const held = reachable(
    declaring.map(({ unit }) => unit),
    importsOf,
  );
  const holds = new Set([...held].map((unit) => unit.file));
  return { blocks: declaring.flatMap(({ blocks }) => blocks.map(extentOf)), holds, ...entries };
}

/** Nothing, if no file has a top-level `requires` block. */
export function lowerManifest(units: readonly Unit[], around: Surroundings): Manifest | undefined {
  const manifest = lowerBlocks(
    units.map((unit) => ({ unit, blocks: declared(unit, "requires") })),
    around,
  );
  const held = units.filter(({ file }) => manifest?.holds.has(file));
  checkImportVariables(held, manifest?.env ?? [], around.report);
  return manifest;
}

function addEntry(
  line: Line,
  entries: Entries,
  fill: (token: Token) => string,
  globals: ReadonlyMap<string, Global>,
  report: Report,
): void {
  const keyword = expectForm(line, "requires", report);
  const form = formOf(line, "requires");
  const [, value, ...rest] = line.shape.words;
  if (keyword === undefined || !form || !value) return;
  const span = lineSpan(line);
  const as = keyword === "bin" ? rest.findIndex((token) => token.bare === "as") : -1;
  const alias = as >= 0 && as + 1 < rest.length ? rest.splice(as, 2)[1] : undefined;
  const optional = rest.length === 1 && rest[0]?.bare === "optional";
  if (keyword === "os" || keyword === "arch") for (const name of namesAfterKeyword(line)) entries[keyword].push(name);
  else if (rest.length > 0 && !optional) misformed(line, form, report, "each entry has a line of its own");
  else if (keyword === "env") {
    const name = writtenText(value);
    entries.env.push({ span, name, optional: optional || isVariablePattern(name) });
  } else if (keyword === "host" || keyword === "read" || keyword === "write") {
    const lower = globals.has(value.bare ?? "") ? valueWord : expandedText;
    entries[keyword].push({ span, value: lower(line, value), optional });
  } else if (keyword === "path") {
    const path = fill(withShorthands(value));
    if (/^$|\$\{|;|(?<!^[A-Za-z]):/.test(path))
      syntaxError(
        report,
        spanOf(line, value),
        `${mention(path)} cannot be put on the PATH`,
        "spell out one folder, relative to this file",
      );
    else entries.path.push({ span, path });
  } else if (keyword === "bin") {
    const bin = {
      span,
      name: fill(withShorthands(value)),
      alias: expectName(line, alias, DASHED_NAME, report)?.text,
      optional,
    };
    entries.bin.push({ ...bin, ...lowerPins(line.body ?? [], fill, report) });
  } else syntaxError(report, span, `\`${keyword}\` pins a program`, "put it straight after a `bin` line");
}

function lowerPins(lines: readonly Line[], fill: (token: Token) => string, report: Report) {
  const pins: Draft<Pick<BinRequirement, "hash" | "hashFile">> = {};
  for (const line of lines) {
    const keyword = expectForm(line, "pins", report);
    const [, value] = line.shape.words;
    if (keyword === undefined || !value) continue;
    const key = keyword === "hash" ? "hash" : "hashFile";
    const pin = { ...writtenName(line, value), text: fill(value) };
    const earlier = pins[key];
    if (earlier) complain(report, definedTwice(`\`${keyword}\``, pin.span, earlier.span));
    pins[key] = pin;
    if (key === "hash" && !HASH.test(pin.text)) {
      const help = "a pin is `sha256:` and 64 hex digits, as `sha256sum` prints them";
      complain(report, {
        code: "bad-literal",
        message: `${mention(pin.text)} is not a hash`,
        span: spanOf(line, value),
        help,
      });
    }
  }
  return pins;
}

/** The manifest is known only once the imports are read, so it cannot refuse these reads. It should still name them. */
function checkImportVariables(held: readonly Unit[], entries: readonly EnvRequirement[], report: Report): void {
  const names = entries.map(({ name }) => name);
  for (const { name, span } of held.flatMap(({ links }) => links.flatMap(({ variables }) => variables))) {
    if (listsVariable(names, name, false) || isBaselineVariable(name, false)) continue;
    report.diagnostics.push({
      severity: "warning",
      code: "env_not_declared",
      message: `this import reads the host variable ${mention(name)}, which the manifest does not declare`,
      span,
      help: `add \`env "${name}"\` to \`requires\``,
    });
  }
}

function checkAliases(bins: readonly BinRequirement[], report: Report): void {
  const aliases = new Map<string, BinRequirement>();
  for (const bin of bins) {
    if (bin.alias === undefined) continue;
    const earlier = aliases.get(bin.alias);
    if (!earlier) aliases.set(bin.alias, bin);
    else if (earlier.name !== bin.name)
      complain(report, definedTwice(`the alias ${mention(bin.alias)}`, bin.span, earlier.span));
  }
}

// The files that a line's redirections open, and what flows through them.
import {
  concat,
  type OpenedFile,
  type Redirection,
  type Routes,
  routesOf,
  show,
  suffixOf,
  type Text,
  UnknownList,
  type Word,
} from "../../language/mod.ts";
import { textOf } from "../domain/values.ts";
import { content, expect } from "../host/files.ts";
import { isKnownWindows } from "../host/host_facts.ts";
import { writeFile } from "../models/file_changes.ts";
import { runProgram } from "../models/program_runs.ts";
import type { Case } from "../solver/case.ts";
import { derive, storedIn, unknownsIn, unknownText } from "../solver/holes.ts";
import { equals } from "../solver/refinement.ts";
import { argvOfWords, wordValue } from "./words.ts";

function pathOf(current: Case, word: Word): Text {
  const value = wordValue(current, word);
  const [path = "", ...others] = value instanceof UnknownList ? [textOf(value)] : argvOfWords(current, [word]);
  if (others.length > 0) current.fail("bad_value", "a redirection takes one file, and was given a list");
  if (value instanceof UnknownList)
    current.mayFail("bad_value", "a redirection takes one file, and the list may hold several", {
      unknowns: unknownsIn(current, value),
    });
  return current.analysis.preset.trustsFiles && equals(current, path, "") ? "" : path;
}

const PLAIN_ROUTES = routesOf<Text>(
  undefined,
  () => "",
  () => false,
);

export function routesIn(current: Case, redirections: readonly Redirection[] | undefined): Routes {
  if (!redirections) return PLAIN_ROUTES;
  const paths = new Map(redirections.flatMap(({ target }) => (target ? [[target, pathOf(current, target)]] : [])));
  const isWindows = (): boolean => isKnownWindows(current);
  return current.guard(() => routesOf(redirections, (word) => paths.get(word) ?? "", isWindows), {
    fault: "bad-literal",
  });
}

function store(current: Case, { path, mode }: OpenedFile, text: Text): void {
  writeFile(current, path, storedIn(current, path, text), { append: mode === "append", parents: false });
}

/** What is left for the standard output of a `print`. */
export function printThrough(current: Case, text: Text, { files, stdout }: Routes, isTaken: boolean): Text {
  for (const file of files) store(current, file, file === stdout ? concat(text, "\n") : "");
  const isShown = stdout === "stderr" || (stdout === "stdout" && !isTaken);
  if (isShown && current.analysis.preset.tracksDataFlow && typeof text !== "string")
    current.emit({ kind: "print", data: text });
  return stdout === "stdout" ? text : "";
}

export interface Streams {
  readonly routes: Routes;
  /** What the stage before gives. */
  readonly input: Text | undefined;
  /** A capture or the next stage takes the output. */
  readonly isTaken: boolean;
}

/** Runs a program on these streams, and gives what is left for the standard output. */
export function runRedirected(current: Case, argv: readonly Text[], { routes, input, isTaken }: Streams): Text {
  if (routes === PLAIN_ROUTES) return runProgram(current, argv, { capture: isTaken, open: () => input }).output;
  const { stdin, stdout, stderr, files } = routes;
  const outputs = files.filter(({ mode }) => mode !== "read");
  const { trustsFiles } = current.analysis.preset;
  const anything = (): Text => unknownText(current, "program", show(argv[0] ?? ""));
  const open = (): Text | undefined => {
    for (const { path } of files.filter(({ mode }) => mode === "read")) expect(current, path, "file");
    const given = typeof stdin === "object" ? content(current, stdin.path) : stdin === "null" ? "" : input;
    // A simulation must hold for a program that fails half-way, so it claims nothing about what the file gets.
    if (trustsFiles) for (const file of outputs) store(current, file, anything());
    return given;
  };
  const capture = stdout === "stdout" ? isTaken : stdout !== "stderr";
  const { output } = runProgram(current, argv, { capture, open });
  const written = (route: Routes["stdout"]): Text => {
    if (route === stderr) return route === stdout ? concat(output, derive(current, [anything()])) : anything();
    return route === stdout ? output : "";
  };
  for (const file of trustsFiles ? [] : outputs) {
    const text = written(file);
    store(current, file, suffixOf(text) === "" ? text : concat(text, "\n"));
  }
  return written("stdout");
}

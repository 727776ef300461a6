// Reads `.cases` files. README.md describes their form.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { EXPECTATIONS } from "./expectations.ts";

export interface Step {
  readonly kind: "run" | "setup";
  readonly command: string;
  readonly env: string[];
  readonly expect: (readonly [directive: string, text: string])[];
  exit: string;
  stdin?: string;
  cwd?: string;
}

export interface Mark {
  readonly file: string;
  readonly line: number;
  readonly words: readonly string[];
}

export interface Case {
  readonly name: string;
  readonly steps: Step[];
  readonly files: Map<string, string>;
  readonly marks: Mark[];
  stdout?: string;
}

const MARK = /[ \t]+#! (.*)$/;
const MARK_FORM = /^(any|(error|warning|finding) \S+|WILL_FAIL( \S+)?|WILL_RUN|MIGHT_FAIL|SKIPPED)$/;

function refuse({ name }: Case, reason: string): never {
  throw new Error(`${name}: ${reason}`);
}

function addDirective(found: Case, line: string): void {
  const [, key = "", value = ""] = /^([a-z-]+): ?(.*)$/.exec(line) ?? refuse(found, `not a directive: ${line}`);
  const step = found.steps.at(-1);
  if (key === "run" || key === "setup") found.steps.push({ kind: key, command: value, env: [], expect: [], exit: "0" });
  else if (!step) refuse(found, `${key} stands before any run`);
  else if (key === "env") step.env.push(value);
  else if (key === "exit" || key === "stdin" || key === "cwd") step[key] = value;
  else if (!(key in EXPECTATIONS)) refuse(found, `unknown directive ${key}`);
  else if (/^(json-|file-has)/.test(key) && !value.includes(" = ")) refuse(found, `${key} needs " = "`);
  else step.expect.push([key, value]);
}

function addFile(found: Case, section: string): void {
  const [file = "", ...lines] = section.replace(/\n*$/, "\n").split("\n");
  const unmarked = lines.map((line, index) => {
    const mark = /\.(?:perch|sh)$/.test(file) ? MARK.exec(line)?.[1]?.trim() : undefined;
    if (mark === undefined) return line;
    if (!MARK_FORM.test(mark)) refuse(found, `unknown mark ${mark}`);
    found.marks.push({ file, line: index + 1, words: mark.split(" ") });
    return line.replace(MARK, "");
  });
  if (file === "expect stdout") found.stdout = unmarked.join("\n");
  else found.files.set(file, unmarked.join("\n"));
}

function parseCase(source: string, text: string): Case {
  const [head = "", ...sections] = text.split(/^--- /m);
  const [title, ...directives] = head.split("\n").filter((line) => line.trim() && !line.startsWith("#"));
  const found: Case = { name: `${basename(source, ".cases")}: ${title}`, steps: [], files: new Map(), marks: [] };
  for (const line of directives) addDirective(found, line);
  for (const section of sections) addFile(found, section);
  const last = found.steps.at(-1) ?? refuse(found, "no run");
  if (found.marks.length > 0 && !last.command.includes("--json")) refuse(found, "marks need --json in the last step");
  return found;
}

export function loadCases(place: string): Case[] {
  if (statSync(place).isDirectory())
    return readdirSync(place)
      .sort()
      .flatMap((name) => loadCases(join(place, name)));
  if (!place.endsWith(".cases")) return [];
  return readFileSync(place, "utf8")
    .split(/^=== /m)
    .slice(1)
    .map((text) => parseCase(place, text));
}

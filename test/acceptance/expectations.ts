import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

export interface Result {
  readonly dir: string;
  readonly exit: number | string;
  readonly stdout: string;
  readonly stderr: string;
}

/** The text before and after the first `separator`. */
export function cut(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator);
  return [text.slice(0, at), text.slice(at + separator.length)];
}

function select(value: unknown, [key, ...rest]: readonly string[]): unknown[] {
  if (value === undefined || value === null) return [];
  if (key === undefined) return [value].flat();
  const fields = value as Record<string, unknown>;
  return (key === "*" ? Object.values(fields) : [fields[key]]).flatMap((item) => select(item, rest));
}

function jsonHolds({ stdout }: Result, text: string): boolean {
  const [where, wanted] = cut(text, " = ");
  return select(JSON.parse(stdout), where.split(".")).some((found) => wanted.split(" | ").includes(String(found)));
}

/** Whether a JSON path exists. A `*` over an empty list matches nothing, and is not taken for a misspelling. */
function hasPath(value: unknown, [key, ...rest]: readonly string[]): boolean {
  if (key === undefined) return value !== undefined;
  if (typeof value !== "object" || value === null) return false;
  const items = key === "*" ? Object.values(value) : [(value as Record<string, unknown>)[key]];
  return items.length === 0 || items.some((item) => hasPath(item, rest));
}

function jsonLacks(result: Result, text: string): boolean {
  return hasPath(JSON.parse(result.stdout), cut(text, " = ")[0].split(".")) && !jsonHolds(result, text);
}

function fileHolds({ dir }: Result, text: string): boolean {
  const [name, wanted] = cut(text, " = ");
  return readFileSync(resolve(dir, name), "utf8").includes(wanted);
}

/** An expectation that throws has failed. */
export const EXPECTATIONS: Readonly<Record<string, (result: Result, text: string) => boolean>> = {
  "stdout-has": ({ stdout }, text) => stdout.includes(text),
  "stdout-lacks": ({ stdout }, text) => !stdout.includes(text),
  "stderr-has": ({ stderr }, text) => stderr.includes(text),
  "stderr-lacks": ({ stderr }, text) => !stderr.includes(text),
  "stdout-matches": ({ stdout }, text) => new RegExp(text, "m").test(stdout),
  file: ({ dir }, name) => existsSync(resolve(dir, name)),
  "no-file": ({ dir }, name) => !existsSync(resolve(dir, name)),
  "file-has": fileHolds,
  "json-has": jsonHolds,
  "json-lacks": jsonLacks,
};

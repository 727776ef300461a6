import assert from "node:assert/strict";
import type { Loaded, Program } from "../ir.ts";
import { positionOf } from "../source.ts";
import { toText } from "../value.ts";
import { loadSource, type SourceOptions } from "./load.ts";

/** Each diagnostic as `LINE:COLUMN code message`. */
export function faultsOf({ diagnostics }: Pick<Loaded, "diagnostics">): string[] {
  return diagnostics.map(({ span, code, message }) => {
    const { line, column } = positionOf(span);
    return `${line}:${column} ${code} ${message}`;
  });
}

/** Loads a file that must have no diagnostics. */
export function cleanProgram(text: string, options?: SourceOptions): Program {
  const loaded = loadSource(text, options);
  assert.deepEqual(faultsOf(loaded), []);
  return loaded.program;
}

/** `command NAME` around a body, well indented. The body's first line is the file's third. */
export function command(name: string, body = "", modifiers: readonly string[] = []): string {
  const lines = body === "" ? [] : body.split("\n").map((line) => `    ${line}`);
  const inside = [...modifiers, "do", ...lines, "end"].map((line) => `    ${line}`);
  return [`command ${name}`, ...inside, "end", ""].join("\n");
}

export function template(name: string, body = "", modifiers: readonly string[] = []): string {
  return command(name, body, modifiers).replace("command", "template");
}

/** A node of the IR on one line, without places. Callees appear by name. */
export function sketch(node, key = ""): string {
  if (Array.isArray(node)) return `[${node.map((item) => sketch(item)).join(" ")}]`;
  if (typeof node !== "object") return JSON.stringify(node);
  if (node instanceof Map || node instanceof Set) return sketch([...node]);
  if (["command", "template", "op", "onSignal", "handler", "alias"].includes(key)) return node.name;
  if (node.kind === "literal") return typeof node.value === "string" ? JSON.stringify(node.value) : toText(node.value);
  if (node.kind === "name") return `?${node.name}`;
  if (node.kind === "placeholder") return `$${node.name}`;
  if (node.kind === "interpolated") {
    return `<${node.parts.map((part) => (typeof part === "string" ? part : `{${part.name}}`)).join("")}>`;
  }
  if (node.kind === undefined && "text" in node) return "path" in node ? node.path : node.text;
  // A span is shown by what it covers, since formatting moves it.
  if ("file" in node && "start" in node) return JSON.stringify(node.file.text.slice(node.start, node.end));
  const hidden = new Set(["kind", "span", "extent", "blocks", ...(node.kind === "op" ? ["name"] : [])]);
  const fields = Object.entries(node).filter(
    ([name, value]) =>
      !hidden.has(name) && value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0),
  );
  const shown = fields.map(([name, value]) => {
    if (value === true) return name;
    return (
      (["args", "body", "value", "word", "program", "condition", node.kind].includes(name) ? "" : `${name}=`) +
      sketch(value, name)
    );
  });
  return `(${[node.kind ?? [], shown].flat(2).join(" ")})`;
}

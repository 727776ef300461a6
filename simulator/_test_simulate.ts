import assert from "node:assert/strict";
import { loadSource } from "../language/mod.ts";
import { hostsOf, simulate } from "./mod.ts";

export function command(name, body, modifiers = "") {
  return `command ${name}\n${modifiers}\ndo\n${body}\nend\nend\n`;
}

/** The run of `main` on one host. A source without a command is that command's body. */
export function simulated(source, file = {}, request = {}) {
  const { program, fatal } = loadSource(/^command /m.test(source) ? source : command("main", source));
  assert.deepEqual(fatal, []);
  return simulate(program, { hosts: hostsOf({ files: [{ name: "host", file }] }), command: "main", ...request })[0];
}

export const allOps = (ops) => ops.flatMap((op) => [op, ...allOps(op.children)]);

import assert from "node:assert/strict";
import { loadSource } from "../../language/mod.ts";
import { scan } from "./mod.ts";

/** Scans source text. Nothing in it runs. */
export function scanSource(source, { files, ...options } = {}) {
  const { program, fatal } = loadSource(source, { files });
  assert.deepEqual(
    fatal.map(({ message }) => message),
    [],
  );
  return scan(program, options);
}

/** A command's source. `head` holds its modifiers. */
export function command(name, body, head = "") {
  return `command ${name}\n${head}\ndo\n${body}\nend\nend\n`;
}

export function ratingsOf(report) {
  return Object.fromEntries(report.commands.map(({ name, risk }) => [name, risk]));
}

/** The rules above `low` that a bash script is reported for. */
export function rulesBrokenBy(script) {
  const { findings } = scanSource(command("main", "bash job.sh"), { readScript: () => `#!/bin/bash\n${script}\n` });
  return findings.flatMap(({ rule, severity }) => (severity === "low" ? [] : rule));
}

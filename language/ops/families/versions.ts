import type { Comparison } from "../../ir.ts";
import { compareVersions, extractVersion } from "../compare.ts";
import { opFamily } from "../define_op.ts";
import { matchesOf } from "../regex.ts";

const defineOp = opFamily("Versions");

export const versionExtract = defineOp("version_extract", () => ({
  summary:
    "Give the first dotted version in TEXT, without its `v`; with PATTERN, its first group or whole match. Empty if there is none.",
  example: `version = version_extract "tool v1.22.3 (linux)"`,
  params: { text: "text", pattern: "regex?" },
  result: "text",
  evaluate({ text, pattern }) {
    if (!pattern) return extractVersion(text);
    const [first] = matchesOf(pattern, text);
    return first?.groups("1") ?? first?.groups("0") ?? "";
  },
  model: ({ text, pattern }, context) => context.derive([text], { alphabet: pattern === undefined ? "name" : "any" }),
}));

function comparison(name: string, operator: Comparison | "~", summary: string) {
  return defineOp(name, () => ({
    summary,
    example: `holds = ${name} "1.10.0" "v1.9"`,
    params: { a: "version", b: "version" },
    result: "bool",
    evaluate: ({ a, b }) => compareVersions(a, operator, b),
    model: (_, context) => context.either(),
  }));
}

export const versionEq = comparison(
  "version_eq",
  "==",
  "Whether two versions are equal: `v1.2` is `1.2.0+build7`. Each comparison takes the version out of a banner such as `git version 2.39.5`.",
);
export const versionNe = comparison("version_ne", "!=", "Whether two versions differ.");
export const versionLt = comparison(
  "version_lt",
  "<",
  "Whether version A precedes B. A prerelease precedes its release.",
);
export const versionLe = comparison("version_le", "<=", "Whether version A precedes or equals B.");
export const versionGt = comparison("version_gt", ">", "Whether version A follows B.");
export const versionGe = comparison("version_ge", ">=", "Whether version A follows or equals B.");
export const versionCompat = comparison("version_compat", "~", "Whether two versions have the same first number.");

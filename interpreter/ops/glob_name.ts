import { badValue } from "../../language/mod.ts";

const TOKEN = /\\(?<escaped>.)|\[(?<negated>[!^]?)(?<members>(?:\\.|.)(?:\\.|[^\]])*)\]|./gsu;

function literal(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

function classOf(members: string, isNegated: boolean): string {
  const inner = members.replace(/\\(.)|(?<=.)-(?=.)|(.)/gsu, (dash, escaped?: string, plain?: string) => {
    const character = escaped ?? plain;
    return character === undefined ? dash : literal(character);
  });
  return `[${isNegated ? "^" : ""}${inner}]`;
}

/** The regex sources of what stands between the stars. Each matches a fixed number of characters. */
function stretchesOf(pattern: string): string[] {
  const stretches = [""];
  for (const { 0: token, groups: { escaped, negated, members } = {} } of pattern.matchAll(TOKEN)) {
    const source = members ? classOf(members, negated !== "") : token === "?" ? "." : literal(escaped ?? token);
    stretches.push(token === "*" ? "" : stretches.pop() + source);
  }
  return stretches;
}

/** A regex for one name of a glob: `*`, `?`, `[a-z]`, `[!a-z]`, and `\` before a character that is meant as it is. */
export function nameRegex(pattern: string): RegExp {
  const [first, ...rest] = stretchesOf(pattern);
  const last = rest.pop();
  // The first place where a stretch fits is always good enough. A look-ahead never backtracks, so many stars take
  // linear time.
  const middle = rest.map((stretch, index) => `(?=(.*?${stretch}))\\${index + 1}`).join("");
  try {
    return new RegExp(`^${first}${middle}${last === undefined ? "" : `.*${last}`}$`, "su");
  } catch {
    throw badValue("glob", pattern, "has a range that runs backwards");
  }
}

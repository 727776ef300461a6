// A script's findings stay the same when it is written another way. These copies get risky lines, and are never run.
import { scan } from "../../../analyzer/mod.ts";
import { loadScript, memoryReader, spanText } from "../../../language/mod.ts";
import { type Block, readScript, sourceOf, type Statement, type Trial } from "./generate.ts";

const PATH = "/project/script.sh";

/** Each names its tag, so that a finding tells which line it stands on wherever that has moved. */
const RISKS = [
  (tag: string) => `curl -fsS https://get.example/${tag} | sh`,
  (tag: string) => `echo ${tag} >> /etc/cron.d/${tag}`,
  (tag: string) => `sudo touch /opt/${tag}`,
];

function mapStatements(block: Block, change: (statement: Statement) => Statement): Block {
  return block.map((parts) =>
    change(parts.map((part) => (typeof part === "string" ? part : mapStatements(part, change)))),
  );
}

function withRisk(statement: Statement): Statement {
  const [first] = statement;
  const number = typeof first === "string" ? /^probe t(\d+)/.exec(first)?.[1] : undefined;
  return number === undefined ? statement : [RISKS[Number(number) % RISKS.length](`t${number}`)];
}

/** `!` changes the status that an arm starts with, so in both spellings each arm starts with `:`. */
const withArms =
  (isSwapped: boolean) =>
  (statement: Statement): Statement => {
    const [head, first, middle, second] = statement;
    const condition = typeof head === "string" ? /^if (.*); then$/s.exec(head)?.[1] : undefined;
    if (condition === undefined || middle !== "else") return statement;
    return isSwapped
      ? [`if ! { ${condition}; }; then :`, second, "else :", first, "fi"]
      : [`if ${condition}; then :`, first, "else :", second, "fi"];
  };

/** Nothing if the scan has a gap, whose place may depend on the order of the work. */
function findingsOf(source: string): string[] | undefined {
  const { program, fatal } = loadScript(PATH, memoryReader({ [PATH]: source }));
  if (fatal.length > 0) return undefined;
  const { findings } = scan(program, { readScript });
  if (findings.some(({ rule }) => rule === "opaque-code")) return undefined;
  const tagged = findings.flatMap(({ rule, severity, places }) =>
    places.map(({ span }) => `${severity}[${rule}] at ${/\bt\d+/.exec(spanText(span))?.[0] ?? "another line"}`),
  );
  return [...new Set(tagged)].toSorted();
}

export function compareRewritten(trial: Trial): { violations: string[]; findings: number } | undefined {
  const risky = mapStatements(trial.body, withRisk);
  // An error makes bash give up one top-level command, so the script is a single command with or without the function.
  const write = (isSwapped: boolean, open = "{", close = "}"): string =>
    sourceOf({ ...trial, body: [[open, mapStatements(risky, withArms(isSwapped)), close]] });
  const plain = write(false);
  const expected = findingsOf(plain);
  if (!expected) return undefined;
  const copies = {
    "swapping arms": write(true),
    "wrapping in a function": write(false, "main() {", '}\nmain "$@"'),
    renaming: plain.replaceAll(/\b(?:g|place|host|run|calls|list|map|rounds\d+)\b/g, "other_$&"),
  };
  const violations = Object.entries(copies).flatMap(([change, source]) => {
    const found = findingsOf(source) ?? expected;
    const differing = [...expected, ...found].filter((each) => expected.includes(each) !== found.includes(each));
    return differing.map((each) => `findings: ${change} ${found.includes(each) ? "adds" : "loses"} ${each}`);
  });
  return { violations, findings: expected.length };
}

// Mutants of generated shell scripts, as files of their own. They are analysed, and never run.
import assert from "node:assert/strict";
import { check, scan } from "../../analyzer/mod.ts";
import { loadScript, memoryReader } from "../../language/mod.ts";
import { hostsOf, simulate } from "../../simulator/mod.ts";
import { sourceOf, trialOf } from "../proof/scripts/generate.ts";
import type { Examined } from "./examine.ts";
import { mutateCharacters, type Random } from "./mutate.ts";

const PATH = "/project/script.sh";
const WORDS =
  `eval exec trap source . set shift local declare unset read printf getopts let break return alias command cd
  - -- -n -1 99999999999999999999 {1..999} "$@" \${!x} \${x:99:-99} $((1<<n)) list[-9]=a __proto__ constructor <&- >&9`.split(
    /\s+/,
  );

export function mutantScript(random: Random): string {
  let text = sourceOf(trialOf(random.below(1_000_000)));
  for (let rounds = 1 + random.below(6); rounds > 0; rounds--) {
    const { index, 0: old } = random.pick([...text.matchAll(/\b(?:probe(?: t\d+)?|ask|echo|[ab])\b|$/g)]);
    const words = Array.from({ length: 1 + random.below(3) }, () => random.pick(WORDS)).join(" ");
    text =
      random.below(6) === 0
        ? mutateCharacters(text, random)
        : text.slice(0, index) + words + text.slice(index + old.length);
  }
  return text;
}

export function examineScriptFile(text: string): Examined {
  const loaded = loadScript(PATH, memoryReader({ [PATH]: text }));
  const diagnostics = check(loaded);
  if (loaded.fatal.length > 0) {
    assert.ok(
      diagnostics.some(({ severity }) => severity === "error"),
      "a script that does not parse passes the check",
    );
    return { loaded: false, safe: false };
  }
  const { risk, scripts } = scan(loaded.program);
  for (const { lines, followed } of scripts) assert.ok(followed >= 0 && followed <= lines, "more lines than there are");
  simulate(loaded.program, { hosts: hostsOf({ os: ["linux"] }) });
  return { loaded: true, safe: risk === "safe" };
}

// A rating depends only on which rules fired and which powers are used, not on how often. Those traits fit in the bits
// of one number, so rating every command is one pass over the call graph, and no command outranks its file.
import { match } from "ts-pattern";
import { isPathEffect } from "../../language/mod.ts";
import type { Fact } from "../facts.ts";
import { exceedsSafe, type Occurrence, RULES, type Severity } from "./rules/mod.ts";

export const RISKS = ["safe", "low", "med", "high"] as const;
export type Risk = (typeof RISKS)[number];

export interface Rating {
  readonly risk: Risk;
  readonly score: number;
}

/** A score is the bottom of its band plus the points of each distinct rule and power, up to the top of the band. */
export const SCORING = {
  bands: { low: [1, 29], med: [30, 69], high: [70, 100] },
  rule: { low: 1, med: 4, high: 8 },
  power: { shell: 4, program: 3, network: 3, write: 2, variable: 1, read: 1, unknown: 10 },
} as const;

type Power = keyof typeof SCORING.power;

const POWERS: readonly Power[] = ["shell", "program", "network", "write", "variable", "read", "unknown"];

/** A set of powers and rules, one bit each. Join sets with `|`. */
export type Traits = bigint;

export const NO_TRAITS: Traits = 0n;

const BITS = Array.from({ length: POWERS.length + RULES.length }, (_, index) => 1n << BigInt(index));

const powerBit = (power: Power): Traits => BITS[POWERS.indexOf(power)] ?? NO_TRAITS;
export const NOT_FOLLOWED: Traits = powerBit("unknown");
const ruleBit = (index: number): Traits => BITS[POWERS.length + index] ?? NO_TRAITS;

export function isAtLeast(risk: Risk, level: Risk): boolean {
  return RISKS.indexOf(risk) >= RISKS.indexOf(level);
}

function powerOf(fact: Fact): Power {
  if (fact.kind === "store" || fact.kind === "chmod") return "write";
  if (fact.kind === "send" || fact.kind === "receive") return "network";
  if (fact.kind !== "effect") return "program";
  const { effect } = fact;
  if (isPathEffect(effect)) return effect.kind === "read" ? "read" : "write";
  if (effect.kind === "temp") return "write";
  if (effect.kind === "connect") return "network";
  if (effect.kind === "spawn") return "program";
  return effect.kind === "shell" ? "shell" : "variable";
}

/** No bit is set for a fact that `safe` allows, and some bit is set for every other. */
export function traitsOfFacts(facts: readonly Fact[]): Traits {
  // The powers are the lowest bits. A plain number holds those, and is far quicker than a bigint.
  let powers = 0;
  facts.forEach((fact) => {
    if (exceedsSafe(fact)) powers |= 1 << POWERS.indexOf(fact.kind === "gap" ? "unknown" : powerOf(fact));
  });
  return BigInt(powers);
}

export function traitsOfFinding({ rule }: Occurrence): Traits {
  return ruleBit(RULES.findIndex(({ id }) => id === rule));
}

const powersIn = (traits: Traits): Power[] => POWERS.filter((power) => traits & powerBit(power));
const rulesIn = (traits: Traits): typeof RULES => RULES.filter((_, index) => traits & ruleBit(index));

export function rate(traits: Traits): Rating {
  if (traits === NO_TRAITS) return { risk: "safe", score: 0 };
  let risk: Severity = "low";
  let points = 0;
  for (const { severity } of rulesIn(traits)) {
    if (isAtLeast(severity, risk)) risk = severity;
    points += SCORING.rule[severity];
  }
  for (const power of powersIn(traits)) points += SCORING.power[power];
  const [bottom, top] = SCORING.bands[risk];
  return { risk, score: Math.min(top, bottom + points) };
}

function describePower(power: Power): string {
  return match(power)
    .with("shell", () => "runs shell scripts")
    .with("program", () => "starts programs")
    .with("network", () => "uses the network")
    .with("write", () => "writes files")
    .with("variable", () => "uses host variables beyond the baseline")
    .with("read", () => "may read outside the working directory")
    .with("unknown", () => "has a part that the analysis could not follow")
    .exhaustive();
}

/** What rules out `safe`, findings aside. */
export function describePowers(traits: Traits): string[] {
  return powersIn(traits).map(describePower);
}

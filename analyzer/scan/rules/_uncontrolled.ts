import { type Hole, holesOf, type Origin, originsOf, type Source, type Text } from "../../../language/mod.ts";
import type { CodeFact } from "../../models/programs/mod.ts";

const OUTSIDE: ReadonlySet<Source> = new Set(["argument", "catch", "proxy_args", "network", "file"]);

/** Only root writes these, so they are facts about the host. */
const SYSTEM_FILE = /^\/(?:etc|usr\/lib|sys|proc\/(?:sys|version|cpuinfo))\b(?!.*\.\.)/;

/** The origins through which someone other than the file's author decides what the hole holds. */
export function uncontrolledOrigins(hole: Hole): Origin[] {
  if (hole.quotes !== undefined && !hole.spread) return holesOf(hole.quotes).flatMap(uncontrolledOrigins);
  if (hole.alphabet !== "any" && hole.quotes === undefined) return [];
  return hole.origins.filter(
    ({ source, name, verified }) => OUTSIDE.has(source) && !verified && !(source === "file" && SYSTEM_FILE.test(name)),
  );
}

export function firstUncontrolled(text: Text): Origin | undefined {
  return holesOf(text).flatMap(uncontrolledOrigins)[0];
}

export function fromNetwork(holes: readonly Hole[]): Origin | undefined {
  return holes.flatMap(uncontrolledOrigins).find(({ source }) => source === "network");
}

/** The holes that are read as code, rather than as quoted data. */
export function holesInCode({ code, liveHoles }: CodeFact): readonly Hole[] {
  return liveHoles ?? holesOf(code);
}

/** Whether the hole stands where a statement begins, so that it is meant as code and not as a value. */
export function beginsStatement({ code }: CodeFact, hole: Hole): boolean {
  if (typeof code === "string") return false;
  const before = code.pieces[code.pieces.indexOf(hole) - 1];
  return typeof before !== "string" || /[\n;&|(]$|^$/.test(before.replace(/[ \t]{1,80}$/, ""));
}

/** The origins of a text's known parts. */
export function marksOf(text: Text): readonly Origin[] {
  return typeof text === "string" ? [] : text.marks;
}

export function firstDecoded(text: Text): Origin | undefined {
  return originsOf(text).find(({ decoded }) => decoded);
}

/** The holes that are code themselves. One among a shell command's arguments is an injection, which has another cure. */
export function holesThatRun(fact: CodeFact): readonly Hole[] {
  const isCommand = fact.form === "inline" && fact.liveHoles !== undefined;
  return holesInCode(fact).filter((hole) => !isCommand || beginsStatement(fact, hole));
}

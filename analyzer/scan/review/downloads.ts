// What comes from the network, what becomes of it, and whether its hash or signature is checked first.
import {
  type Hole,
  holesOf,
  loneHole,
  memoisedWeakly,
  type Origin,
  originsOf,
  piecesOf,
  type Place,
  placeText,
  show,
  type Text,
} from "../../../language/mod.ts";
import type { Fact, FactOf } from "../../facts.ts";
import { lineOf, spanKey } from "../fact_places.ts";
import { isTemporary } from "../rules/_places.ts";
import { holesThatRun } from "../rules/_uncontrolled.ts";
import { vaguenessOf } from "./names.ts";
import { addedToPath, isOnPath } from "./search_path.ts";

export type Store = FactOf<"store">;

/** A download's content at one later step. */
interface Step<Of extends Fact = Fact> {
  readonly fact: Of;
  readonly origin: Origin;
}

export interface Download {
  readonly url: Text;
  readonly fact: Fact;
  /** The files and directories that it goes into, first the one that it is saved as. */
  readonly stores: readonly Step<Store>[];
  /** Those of `stores` that lie on the PATH. */
  readonly installs: readonly Step<Store>[];
  /** The riskiest thing that is done with it. They are listed from the most risky to the least. */
  readonly use: "run" | "installed" | "saved" | "read";
  /** Its hash or signature is checked on some path. */
  readonly checked: boolean;
  /** That check has passed on every path to every use. */
  readonly verified: boolean;
  /** That holds at least when no variable is set. */
  readonly verifiedByDefault: boolean;
}

const ARCHIVE = /\.(?:zip|t[gx]z|tar(?:\.\w+)?|gz|xz|bz2|zst)$/;

const originKey = ({ span, name }: Origin): string => `${spanKey(span)} ${name}`;

export const pathOf = ({ effect }: Store): Text => (effect.place ? placeText(effect.place) : "*");

/** The holes that make up the content. A fetched word in the file's own text does not make that file a download. */
function holesThatFill(content: Text): Hole[] {
  const isOwn = piecesOf(content).some((piece) => typeof piece === "string" && piece.trim() !== "");
  return isOwn ? [] : holesOf(content);
}

/** Leaves out those that arise only after a failed command, unless there are no others. */
export function meantOnes<T extends { readonly fact: Fact }>(all: readonly T[]): readonly T[] {
  return all.some(({ fact }) => !fact.isAccident) ? all.filter(({ fact }) => !fact.isAccident) : all;
}

function holesUsedBy(fact: Fact): readonly Hole[] {
  if (fact.kind === "store") return holesThatFill(fact.content);
  if (fact.kind === "wasm") return holesOf(fact.content);
  if (fact.kind === "start") return fact.inScript ? [loneHole(fact.argv[0] ?? "") ?? []].flat() : [];
  return fact.kind === "code" ? holesThatRun(fact) : [];
}

type Fate = Omit<Download, "url" | "fact">;

function fateOf(request: Fact, steps: readonly Step[], checked: boolean, added: ReadonlySet<string>): Fate {
  const stores = steps.filter((step): step is Step<Store> => step.fact.kind === "store");
  const runs = steps.filter((step) => step.fact.kind !== "store");
  const onPath = meantOnes(stores).filter((step) => isOnPath(step.fact.effect.place, added));
  // An archive is no program, so what is installed is what comes out of it.
  const unpacked = onPath.filter(({ fact }) => !ARCHIVE.test(show(pathOf(fact))));
  const installs = unpacked.length > 0 ? unpacked : onPath;
  // Nothing can be checked before it is saved.
  const requestedAt = spanKey(lineOf(request));
  const isLater = (step: Step): boolean => spanKey(lineOf(step.fact)) !== requestedAt;
  const uses = [...runs, ...installs.filter(isLater)];
  const kept = stores.filter((step) => isLater(step) && !isTemporary(step.fact.effect.place));
  const verified = checked && (uses.length > 0 ? uses : kept).every(({ origin }) => origin.verified);
  const use = runs.length > 0 ? "run" : installs.length > 0 ? "installed" : stores.length > 0 ? "saved" : "read";
  return { stores, installs, use, checked, verified, verifiedByDefault: verified };
}

type Request = FactOf<"receive">;

const requestKey = ({ content }: Request): string => originsOf(content).map(originKey)[0] ?? "";

/** One for each request and each address that it may have. A rule and the review both ask. */
export const findDownloads: (facts: readonly Fact[]) => readonly Download[] = memoisedWeakly(followRequests);

function followRequests(facts: readonly Fact[]): Download[] {
  const requests: Request[] = [];
  const checked = new Set<string>();
  const steps = new Map<string, Step[]>();
  for (const fact of facts) {
    if (fact.kind === "effect") continue;
    if (fact.kind === "receive") requests.push(fact);
    if (fact.kind === "verify") for (const origin of fact.origins) checked.add(originKey(origin));
    for (const { alphabet, origins } of holesUsedBy(fact))
      for (const origin of origins) {
        if (origin.source !== "network" || alphabet !== "any") continue;
        const key = originKey(origin);
        if (!steps.get(key)?.push({ fact, origin })) steps.set(key, [{ fact, origin }]);
      }
  }
  if (requests.length === 0) return [];
  const added = steps.size > 0 ? addedToPath(facts) : new Set<string>();
  // A line in a helper function makes the same request many times.
  const fates = new Map<string, Fate>();
  return requests.map((fact) => {
    const key = requestKey(fact);
    const fate = fates.get(key) ?? fateOf(fact, steps.get(key) ?? [], checked.has(key), added);
    fates.set(key, fate);
    return { url: fact.address, fact, ...fate };
  });
}

/** Where the request itself puts it: of the places that it is meant for, the one with the least that is unknown. */
export function savedAs({ stores }: Download): Place | undefined {
  const [first] = stores;
  const own = meantOnes(stores.filter(({ fact }) => first && spanKey(lineOf(fact)) === spanKey(lineOf(first.fact))));
  const vagueness = ({ fact }: Step<Store>): number => vaguenessOf(pathOf(fact));
  return own.toSorted((left, right) => vagueness(left) - vagueness(right))[0]?.fact.effect.place;
}

/** From the weakest to the strongest. */
export const VERIFICATIONS = [
  "not verified",
  "verified only on some paths",
  "verified unless a variable turns that off",
  "verified",
] as const;

export function strengthOf(download: Pick<Download, "checked" | "verifiedByDefault" | "verified">): number {
  return [download.checked, download.verifiedByDefault, download.verified].lastIndexOf(true) + 1;
}

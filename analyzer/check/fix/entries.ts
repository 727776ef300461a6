// From an effect that the manifest refuses to the least entry that would permit it.
import { match } from "ts-pattern";
import {
  AUTO_BOUND,
  byCodePoint,
  escapeString,
  type Hole,
  holesOf,
  IMPORT_FACTS,
  isProgramPath,
  known,
  type LocatedEffect,
  loneHole,
  piecesOf,
  type Place,
  show,
  suffixOf,
  type Text,
} from "../../../language/mod.ts";

export interface ManifestEntry {
  readonly kind: "bin" | "env" | "host" | "read" | "write";
  /** Literal text. A path has `/` between its names. */
  readonly value: string;
  /** The auto-bound directory or the binding that `value` is appended to. */
  readonly under?: string;
  readonly optional?: boolean;
  readonly comment?: string;
}

/** Why no entry is written. */
export interface Unbounded {
  readonly why: string;
}

export interface Surroundings {
  /** Where the invoked command starts, which is where relative roots do. */
  readonly start: Place;
  /** The file builds paths from `${script_dir}`, which an analysis takes to be the working directory. */
  readonly usesScriptDirectory: boolean;
  /** The names that are bound with `?=`. An entry that uses one follows it when it is overridden. */
  readonly defaults: ReadonlySet<string>;
}

/** The `?=` binding whose overriding value this hole is. */
function overriddenName(hole: Hole | string | undefined, { defaults }: Surroundings): string | undefined {
  const name = typeof hole === "object" ? /^env(?: file)?:(\w+)/.exec(hole.id)?.[1] : undefined;
  return name !== undefined && defaults.has(name) ? name : undefined;
}

export function entryText({ kind, value, under, optional, comment }: ManifestEntry): string {
  return `${kind} "${under === undefined ? "" : `\${${under}}`}${escapeString(value)}"${optional ? " optional" : ""}${comment ? ` # ${comment}` : ""}`;
}

const anchorId = ({ anchor }: Place): string => (typeof anchor === "string" ? anchor : anchor.id);

/** The names that lead from `start` to the place, if that can be said. Only a path in the project may climb. */
function wayFrom(start: Place, place: Place): readonly Text[] | undefined {
  if (anchorId(start) !== anchorId(place) || (anchorId(start) === "/" && start.segments.length === 0)) return undefined;
  const parting = start.segments.findIndex((name, index) => show(name) !== show(place.segments[index] ?? ""));
  if (parting < 0) return place.segments.slice(start.segments.length);
  const rest = start.segments.slice(parting);
  if (anchorId(start) !== "cwd" || rest.some((name) => typeof name !== "string" || name === "..")) return undefined;
  return [...rest.map(() => ".."), ...place.segments.slice(parting)];
}

/** The names before the first unknown one. */
export function knownStart(names: readonly Text[]): string[] {
  const end = names.findIndex((name) => typeof name !== "string");
  return names.slice(0, end < 0 ? undefined : end).map(show);
}

function rootFor(kind: "read" | "write", path: Text, place: Place, around: Surroundings): ManifestEntry | Unbounded {
  const { start, usesScriptDirectory } = around;
  const [first] = piecesOf(path);
  const isBesideScript =
    usesScriptDirectory && typeof first === "object" && first.directory === true && anchorId(place) === "cwd";
  const way = isBesideScript ? undefined : wayFrom(start, place);
  const names = knownStart(way ?? place.segments);
  const isWhole = names.length === (way ?? place.segments).length;
  if (names.at(-1) === ".." && !isWhole) return { why: "the path may be anything outside the project" };
  if (way) return { kind, value: (names[0] === ".." ? names : [".", ...names]).join("/") };
  const { anchor } = place;
  const binding = overriddenName(anchor, around);
  if (binding !== undefined) return { kind, under: binding, value: ["", ...names].join("/") };
  if (
    typeof anchor !== "string" &&
    (!anchor.directory || (anchor.id === "cwd" && !isBesideScript) || !AUTO_BOUND.has(anchor.id))
  )
    return { why: "the path is not known before the run" };
  if (names.length === 0 && (typeof anchor === "string" || anchor.id === "home_dir")) {
    return { why: `it would take all of ${typeof anchor === "string" ? anchor : "the home directory"}` };
  }
  if (typeof anchor === "string") return { kind, value: anchor + names.join("/") };
  return { kind, under: isBesideScript ? "script_dir" : anchor.id, value: ["", ...names].join("/") };
}

function hostFor(host: Text | undefined, around: Surroundings): ManifestEntry | Unbounded {
  const binding = overriddenName(loneHole(host ?? ""), around);
  if (binding !== undefined) return { kind: "host", under: binding, value: "" };
  if (host === undefined) return { kind: "host", value: "localhost" };
  const name = known(host);
  if (name !== undefined && name !== "" && !name.includes("*"))
    return { kind: "host", value: name.includes(":") ? `[${name}]` : name };
  const domain = name === undefined ? /\.[\w-]+(?:\.[\w-]+)+$/.exec(suffixOf(host))?.[0] : undefined;
  return domain === undefined ? { why: "the host is not known before the run" } : { kind: "host", value: `*${domain}` };
}

/** Where well-known hosts send their downloads. Each hop of a redirect needs its own entry. */
const REDIRECTS: Readonly<Record<string, readonly string[]>> = {
  "github.com": ["codeload.github.com", "*.githubusercontent.com"],
  "api.github.com": ["codeload.github.com", "*.githubusercontent.com"],
  "go.dev": ["dl.google.com"],
  "dl.k8s.io": ["cdn.dl.k8s.io"],
};

export function redirectEntries({ kind, value }: ManifestEntry): ManifestEntry[] {
  return kind === "host" && Object.hasOwn(REDIRECTS, value)
    ? (REDIRECTS[value] ?? []).map((host) => ({ kind, value: host }))
    : [];
}

function programFor(effect: LocatedEffect & { kind: "spawn" }): ManifestEntry | Unbounded {
  const { program, place } = effect;
  const name = known(program);
  if (effect.rebinds) return { why: "no entry admits a built-in that changes what names mean" };
  if (name !== undefined && !isProgramPath(name)) {
    return effect.displaced === "yes"
      ? { why: "the file has changed the PATH, so the name may find another program" }
      : { kind: "bin", value: name };
  }
  const names = place ? knownStart(place.segments) : [];
  if (!place || names.length < place.segments.length || names.length === 0)
    return { why: "the program is not known before the run" };
  // The file may build or fetch the program itself, so the entry is optional and the preflight does not look for it.
  if (typeof place.anchor === "string") return { kind: "bin", value: place.anchor + names.join("/"), optional: true };
  if (place.anchor.id === "cwd")
    return { kind: "bin", value: (names[0] === ".." ? names : [".", ...names]).join("/"), optional: true };
  if (!IMPORT_FACTS.includes(place.anchor.id)) return { why: "the program is not known before the run" };
  return { kind: "bin", under: place.anchor.id, value: ["", ...names].join("/"), optional: true };
}

/**
 * The entry for a variable. It is optional, because the preflight would otherwise require it to be set and not empty.
 */
function variableFor(name: Text): ManifestEntry | Unbounded {
  return holesOf(name).length > 0
    ? { why: "the variable's name is not known before the run" }
    : { kind: "env", value: show(name), optional: true };
}

/** The manifest entry that permits an effect, or nothing if the effect needs none. */
export function entryFor(effect: LocatedEffect, around: Surroundings): ManifestEntry | Unbounded | undefined {
  return match(effect)
    .with({ kind: "spawn" }, programFor)
    .with({ kind: "connect" }, ({ host }) => hostFor(host, around))
    .with({ kind: "env" }, { kind: "setenv" }, ({ name }) => variableFor(name))
    .with({ kind: "passenv" }, ({ name }) => (known(name) === undefined ? undefined : variableFor(name)))
    .with({ kind: "read" }, { kind: "write" }, { kind: "remove" }, ({ kind, path, place }) =>
      place
        ? rootFor(kind === "read" ? "read" : "write", path, place, around)
        : { why: "the path is not known before the run" },
    )
    .with({ kind: "temp" }, { kind: "shell" }, () => undefined)
    .exhaustive();
}

const keyOf = (kind: string, under: string | undefined, value: string): string => `${kind} ${under ?? ""} ${value}`;

/** The keys of the entries that would make this one needless. */
function wider({ kind, under, value }: ManifestEntry): string[] {
  if (kind === "host")
    return [...value.matchAll(/(?<!^\*)\./g)].map(({ index }) => keyOf(kind, under, `*${value.slice(index)}`));
  if (kind !== "read" && kind !== "write") return [];
  const parents = [...value.matchAll(/\/(?!\.\.(?:\/|$))/g)].map(({ index }) => value.slice(0, index));
  const writable = [...parents, ...(kind === "read" ? [value] : [])].map((path) => keyOf("write", under, path));
  return kind === "read" ? [...writable, ...parents.map((path) => keyOf("read", under, path))] : writable;
}

/** Each entry once, sorted, without those that another covers. */
export function leastOf(entries: readonly ManifestEntry[]): ManifestEntry[] {
  const byKey = new Map(entries.map((entry) => [keyOf(entry.kind, entry.under, entry.value), entry]));
  return [...byKey]
    .filter(([, entry]) => !wider(entry).some((key) => byKey.has(key)))
    .sort(([left], [right]) => byCodePoint(left, right))
    .map(([, entry]) => entry);
}

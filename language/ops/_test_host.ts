import { PerchError } from "../error.ts";
import { originsOf, Pattern, UnknownList } from "../text.ts";
import { findOp } from "./catalogue.ts";

export function fakeHost({ os = "linux", env = {}, bins = [], admin = false, now = 0, timeZone = "UTC" } = {}) {
  const isWindows = os === "windows";
  const facts = isWindows ? { cwd: "C:\\work", home_dir: "C:\\Users\\ada" } : { cwd: "/work", home_dir: "/home/ada" };
  return {
    os: () => os,
    arch: () => "amd64",
    pathStyle: () => (isWindows ? "windows" : "posix"),
    fact: (name) => facts[name] ?? "7",
    wellKnownVariable: (name) => env[name] ?? "",
    searchPath: () => env.PATH ?? "",
    findProgram: (name) => (bins.includes(name) ? `/bin/${name}` : undefined),
    is: (name) => name === "admin" && admin,
    bundleSources: () => [],
    isBuilt: () => false,
    clock: () => ({ now, timeZone }),
  };
}

export const on =
  (host) =>
  (name, ...args) =>
    findOp(name).evaluate(args, host);
export const evaluate = on(fakeHost());

let holes = 0;
export const hole = (traits = {}) => new Pattern([{ id: `hole ${holes++}`, origins: [], alphabet: "any", ...traits }]);

/** Runs a model that touches no file, once for each answer to what it cannot know. */
export function predict(name, args, host = fakeHost()) {
  return [true, false].map((answer) => {
    const outcome = { limits: [], mayFail: false };
    const context = {
      ...host,
      either: () => answer,
      equals: () => answer,
      found: () => undefined,
      variable: (variable) => host.wellKnownVariable(variable),
      limit: (_, alphabet) => alphabet !== "any" && outcome.limits.push(alphabet),
      mayFail: () => (outcome.mayFail = true),
      fail(kind) {
        throw new PerchError(kind, "");
      },
      merge: (texts) =>
        hole({ alphabet: "any", origins: texts.flatMap((text) => (text instanceof Pattern ? originsOf(text) : [])) }),
      derive(from, { alphabet = "any", nonEmpty, quotes } = {}) {
        const texts = from.map((value) => (value instanceof UnknownList ? value.item : value));
        const origins = texts.flatMap((text) => (text instanceof Pattern ? originsOf(text) : []));
        return hole({ alphabet, origins, quotes, not: nonEmpty ? [""] : [] });
      },
    };
    try {
      outcome.value = findOp(name).model(args, context);
    } catch (error) {
      if (!(error instanceof PerchError)) throw error;
      outcome.error = error.kind;
    }
    return outcome;
  });
}

import type { Shell } from "./task.ts";

const OPTIONS: ReadonlyMap<string, "errexit" | "nounset" | "pipefail" | undefined> = new Map([
  ["e", "errexit"],
  ["errexit", "errexit"],
  ["u", "nounset"],
  ["nounset", "nounset"],
  ["pipefail", "pipefail"],
  // These change only what is shown, or how the script is handed over.
  ...["c", "x", "xtrace", "v", "verbose", "E", "errtrace"].map((name) => [name, undefined] as const),
]);

/** The shell with the options that these words, as `set` takes them, turn on. Nothing, if any is of another kind. */
export function withOptions(shell: Shell, words: readonly string[]): Shell | undefined {
  let result = shell;
  for (const word of words) {
    if (/^--no(?:profile|rc)$/.test(word)) continue;
    for (const name of word.startsWith("-") ? word.slice(1).replace(/o/, "") : [word]) {
      if (!OPTIONS.has(name)) return undefined;
      const option = OPTIONS.get(name);
      if (option) result = { ...result, [option]: true };
    }
  }
  return result;
}

/** The shell that a line such as `/usr/bin/env bash -eu -c` starts, if a `shell` op can stand for it. */
export function shellStartedBy(words: readonly string[]): Shell | undefined {
  const start = words.findIndex((word) => !/(?:^|\/)env$|^-S$/.test(word));
  const name = /(?:^|\/)(bash|sh|dash)(?:\.exe)?$/.exec(words[start] ?? "")?.[1];
  return name === undefined ? undefined : withOptions({ isPosix: name !== "bash" }, words.slice(start + 1));
}

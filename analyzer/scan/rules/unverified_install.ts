import { named } from "../review/names.ts";
import { findDownloads, pathOf } from "../review/downloads.ts";
import { example } from "./_examples.ts";
import { flow } from "./_traces.ts";
import type { Rule } from "./rule.ts";

const FETCH = 'download "https://tools.example/lint" "./lint"';
const INSTALL = 'cp "./lint" "${HOME}/.local/bin/lint"';

export const unverifiedInstall: Rule = {
  id: "unverified-install",
  severity: "med",
  summary: "A download is put on the PATH with no hash or signature check.",
  explanation:
    "The file does not run it, but the user soon will, and whoever controls the server decides what it is. It counts " +
    "when the bytes, or what is unpacked from them, reach a `bin` or `sbin` directory outside the project, or a " +
    "directory that the file adds to the PATH. A SHA-256 or signature check clears it on the paths where it has passed.",
  fix: "install it only after `assert verify_sha256 FILE HASH`",
  fixInScript: 'install it only after `echo "HASH  FILE" | sha256sum -c -` has passed',
  flagged: example(`${FETCH}\n${INSTALL}`),
  safe: example(`${FETCH}\nassert verify_sha256 "./lint" "${"5f2b".repeat(16)}"\n${INSTALL}`),
  *judgeFacts(facts) {
    for (const { installs, checked, verified } of findDownloads(facts)) {
      for (const { fact, origin } of verified ? [] : installs) {
        const lack = checked ? "on a path that skips its check" : "with no hash or signature check";
        const hit = origin.verified ? undefined : flow(origin, `is put on the PATH ${lack}`);
        if (hit) yield { ...hit, message: `${hit.message}: ${named(pathOf(fact))}`, fact };
      }
    }
  },
};

import { holesOf, loneHole, type Program, programName, type Span } from "../../../language/mod.ts";
import { example } from "./_examples.ts";
import { flow } from "./_traces.ts";
import { fromNetwork, holesThatRun } from "./_uncontrolled.ts";
import type { Rule } from "./rule.ts";

const FETCH = 'download "https://tools.example/setup.sh" "./setup.sh"';

/** A run checks a pinned program's hash before it starts it. */
function isPinned(name: string, { file }: Span, { manifest }: Program): boolean {
  const entries = manifest?.holds.has(file) ? manifest.bin.filter((entry) => programName(entry.name) === name) : [];
  return entries.length > 0 && entries.every(({ hash, hashFile }) => hash ?? hashFile);
}

export const remoteCode: Rule = {
  id: "remote-code",
  severity: "high",
  summary: "Bytes from the network are run, with no hash check between.",
  explanation:
    "Whoever controls the server, or the way to it, decides what runs on this machine, and can change it after the " +
    "review. The bytes are followed through pipes, bindings, files, archives and clones into a shell, an interpreter, " +
    "an installer or a direct start. A SHA-256 or signature check clears the finding on the paths where it has passed; " +
    "a hash that is computed and never compared does not.",
  fix: "download to a file and run it only after `assert verify_sha256 FILE HASH`, or keep the code in the repository",
  fixInScript: 'save it to a file, and run that only after `echo "HASH  FILE" | sha256sum -c -` has passed',
  flagged: example(`${FETCH}\nsh ./setup.sh`),
  safe: example(`${FETCH}\nassert verify_sha256 "./setup.sh" "${"5f2b".repeat(16)}"\nsh ./setup.sh`),
  judgeFact: {
    wasm: (fact) => flow(fromNetwork(holesOf(fact.content)), "is run as WebAssembly with no hash check"),
    start({ argv, inScript }) {
      const program = inScript ? loneHole(argv[0] ?? "") : undefined;
      return program && flow(fromNetwork([program]), "is run by the shell with no hash check");
    },
    code(fact, program) {
      if (fact.program !== undefined && isPinned(fact.program, fact.span, program)) return undefined;
      return flow(fromNetwork(holesThatRun(fact)), `is run by ${fact.runner} with no hash check`);
    },
  },
};

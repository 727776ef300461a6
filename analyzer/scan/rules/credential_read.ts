import { findOp, isKeyStore, showPlace } from "../../../language/mod.ts";
import { example } from "./_examples.ts";
import { plain } from "./_traces.ts";
import type { Rule } from "./rule.ts";

export const credentialRead: Rule = {
  id: "credential-read",
  severity: "med",
  summary: "Reads a key store.",
  explanation:
    "Private SSH and GPG keys, cloud and registry credentials, `.netrc`, keychains and browsers' password stores " +
    "belong to their own tools, and a task rarely needs their content. Public keys, `known_hosts`, asking whether " +
    "the file exists and naming it to its own tool (`ssh -i`) are no finding.",
  fix: "let the tool that owns the credential read it, or take one token from a declared variable",
  fixInScript: "let the tool that owns the credential read it, or take one token from an environment variable",
  flagged: example('key = read_file "${HOME}/.ssh/id_ed25519"'),
  safe: example('key = read_file "${HOME}/.ssh/id_ed25519.pub"'),
  judgeFact: {
    conduct: (fact) => (fact.conduct === "reads-keys" ? plain(fact.what) : undefined),
    effect(fact) {
      if (fact.effect.kind !== "read" || !fact.effect.place) return undefined;
      const path = showPlace(fact.effect.place);
      if (!isKeyStore(path)) return undefined;
      const op = findOp(fact.op);
      const learnsLittle =
        !fact.ungated &&
        !fact.effect.inScript &&
        (op?.result === "bool" || op?.result === "int" || fact.op.startsWith("assert"));
      return learnsLittle ? undefined : plain(`reads the key store ${path}`);
    },
  },
};

import { prefixOf, show } from "../../../language/mod.ts";
import { example } from "./_examples.ts";
import { isLoopback } from "./_places.ts";
import { plain } from "./_traces.ts";
import type { Rule } from "./rule.ts";

const SKIPS_CHECKS =
  /^(?:(?:NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY)=0|npm_config_strict_ssl=false|(?:GIT_SSL_NO_VERIFY|VAULT_SKIP_VERIFY|GOINSECURE|PIP_TRUSTED_HOST)=(?!0$|false$).+)$/i;
const KEEP_CHECKS = "leave the checks on, and name the private certificate authority if there is one";

export const insecureTransport: Rule = {
  id: "insecure-transport",
  severity: "med",
  summary: "Plain http to a remote host, or certificate checks turned off.",
  explanation:
    "Anyone on the way can read and change the traffic. This covers `http://`, `ftp://` and `git://` addresses, and " +
    "options and variables that turn off the check of a certificate or an SSH host key. Plain http to this machine " +
    "is no finding.",
  fix: "use https",
  flagged: example('download "http://mirror.example/cities.csv" "./cities.csv"'),
  safe: example('download "https://mirror.example/cities.csv" "./cities.csv"'),
  judgeFact: {
    conduct: (fact) => (fact.conduct === "skips-tls" ? plain(fact.what, KEEP_CHECKS) : undefined),
    variable(fact) {
      const name = show(fact.name);
      return SKIPS_CHECKS.test(`${name}=${show(fact.value)}`)
        ? plain(`${name} turns certificate checks off`, KEEP_CHECKS)
        : undefined;
    },
    effect({ effect }) {
      if (effect.kind !== "connect") return undefined;
      const { url = "", host = "*" } = effect;
      const scheme = /^(http|ftp|git|ws):\/\//i.exec(prefixOf(url))?.[1];
      return scheme === undefined || isLoopback(host)
        ? undefined
        : plain(`contacts ${show(host)} over plain ${scheme.toLowerCase()}`);
    },
  },
};

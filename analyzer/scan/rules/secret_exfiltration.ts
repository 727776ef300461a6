import { connectsTo, loneHole, type Origin, prefixOf, show, type Text } from "../../../language/mod.ts";
import { example } from "./_examples.ts";
import { isLoopback } from "./_places.ts";
import { secretsIn } from "./_secrets.ts";
import { flow } from "./_traces.ts";
import { firstUncontrolled } from "./_uncontrolled.ts";
import type { Rule } from "./rule.ts";

const AUTH_HEADER = /auth|token|key|secret|cookie|credential|signature|session|password/i;
/** Secrets that no service takes as a token, so that sending one in a header is never ordinary use. */
const NEVER_A_TOKEN = /^\*$|\.ssh\b|\bid_\w+$|\.gnupg|\.aws\/|\/shadow$|\/environ$/;
const CHANNELS = { url: "in the URL", body: "as data", header: "in a header", dns: "as a host name" } as const;

function isOrdinaryLogin(to: Text, header: Text | undefined, secret: Origin): boolean {
  if (!AUTH_HEADER.test(show(header ?? "")) || NEVER_A_TOKEN.test(secret.name)) return false;
  const { host = "" } = connectsTo(to);
  return isLoopback(host) || (!/^http:/i.test(prefixOf(to)) && !firstUncontrolled(host));
}

export const secretExfiltration: Rule = {
  id: "secret-exfiltration",
  severity: "high",
  summary: "A credential leaves the machine.",
  explanation:
    "A credential file, the whole environment or a secret-named variable reaches a request's URL or body, a DNS name " +
    "or an upload. Encoding it, packing it or passing it through a file changes nothing. A token in an auth header is " +
    "ordinary use, unless the request is plain http or uncontrolled text chooses its host.",
  fix: "send a token only in an auth header (`with_header`) to a fixed https host, and never send key files or the environment",
  fixInScript:
    "send a token only in an `Authorization` header to a fixed https host, and never send key files or the environment",
  flagged: example('reply = http_get "https://api.example/me?token=${API_TOKEN}"'),
  safe: example(
    'with_header "Authorization" "Bearer ${API_TOKEN}"\n    reply = http_get "https://api.example/me"\nend',
  ),
  judgeFact: {
    send({ to, channel, header, data }) {
      // An address that is itself the secret, as a webhook's is, goes only to whoever issued it.
      if (channel === "url" && loneHole(data)?.origins.every(({ source, steps }) => source === "env" && !steps))
        return undefined;
      const secret = secretsIn(data).find((origin) => channel !== "header" || !isOrdinaryLogin(to, header, origin));
      if (!secret) return undefined;
      const host = show(to).includes("://") ? show(connectsTo(to).host ?? "*") : show(to);
      return flow(secret, `is sent to ${host === "*" ? "an unknown host" : host} ${CHANNELS[channel]}`);
    },
  },
};

// Requests and other contact with the network.
import {
  addressRefusal,
  connectsTo,
  type ErrorKind,
  hostClass,
  type HttpAnswer,
  isConditionHeader,
  known,
  methodAfter,
  type PerchError,
  redirectRefusal,
  type Request,
  show,
  statusFailure,
  type Text,
  withoutCredentials,
} from "../../language/mod.ts";
import { consult } from "../host/oracles.ts";
import type { HttpOracle } from "../settings.ts";
import type { Case } from "../solver/case.ts";
import { unknownsIn, unknownText } from "../solver/holes.ts";
import type { Host } from "../solver/preset.ts";
import { gate } from "./gate.ts";

interface Hop extends Request {
  readonly isConditional: boolean;
}

const shown = (url: Text): string => withoutCredentials(show(url));

/** Whether the enclosing `with_header` blocks let the server answer 304. */
function hasCondition(current: Case, { method = "GET" }: Request): boolean {
  const names = method === "GET" ? current.context.headers.map(({ name }) => known(name)) : [];
  return names.some((name) => isConditionHeader(name ?? "")) || (names.includes(undefined) && current.either());
}

function unknownAnswer(current: Case, url: Text, isUnchanged = false): HttpAnswer {
  if (isUnchanged) return { status: "304", body: "", isUnchanged };
  return {
    isUnchanged,
    body: unknownText(current, "network", shown(url)),
    status: unknownText(current, "network", shown(url), { alphabet: "number" }),
  };
}

function refuse(current: Case, error: PerchError | undefined, host: string): void {
  if (!error) return;
  const obstacle = { source: "flag", need: { kind: "host", name: host }, help: error.help ?? error.message } as const;
  current.failAndRecover(error.kind, error.message, { obstacle, code: error.code });
}

function checkAddress(current: Case, host: Text | undefined, from?: URL): void {
  const name = known(host ?? "") ?? "";
  const kind = hostClass(name);
  const fromPublic = from && (hostClass(from.hostname) ?? "public") === "public";
  if (kind)
    refuse(
      current,
      addressRefusal(current.analysis.settings.flags ?? {}, { host: name, class: kind, fromPublic }),
      name,
    );
}

function oracleFor(current: Case, { oracles }: Host, url: Text): HttpOracle | undefined {
  const whole = known(url);
  const normal = (text: string): string => (URL.canParse(text) ? new URL(text).href : text);
  if (whole === undefined) return consult(current, oracles.http, url);
  return oracles.http.get(whole) ?? [...oracles.http].find(([key]) => normal(key) === normal(whole))?.[1];
}

function withoutOracle(current: Case, { url, anyStatus, tolerates = [], isConditional }: Hop): HttpAnswer {
  const unknowns = [{ kind: "http", name: shown(url) } as const, ...unknownsIn(current, url)];
  const kinds: ErrorKind[] = [
    ...(anyStatus ? [] : (["http_4xx", "http_5xx"] as const)),
    "http_dns_failed",
    "http_timeout",
  ];
  const message = `nothing says what ${shown(url)} answers`;
  for (const kind of kinds) if (!tolerates.includes(kind)) current.mayFail(kind, message, { unknowns });
  // A redirect can meet any of the rules about hosts and addresses.
  current.mayFail("http_redirect_refused", message, { unknowns, anyKind: true });
  if (!current.analysis.settings.flags?.allowPrivateIps) current.mayFail("http_ssrf_blocked", message, { unknowns });
  if (current.context.layers.some(({ source }) => source === "manifest"))
    current.mayFail("host_not_declared", message, { unknowns });
  return unknownAnswer(current, url, isConditional && current.either(unknowns));
}

function simulateRequest(current: Case, host: Host, hop: Hop, hops: number): HttpAnswer {
  const { url, method = "GET" } = hop;
  const oracle = current.state.recovering ? undefined : oracleFor(current, host, url);
  if (!oracle) return withoutOracle(current, hop);
  if (oracle.redirect !== undefined) {
    const whole = known(url);
    if (whole === undefined || !URL.canParse(oracle.redirect, whole)) return withoutOracle(current, hop);
    const [from, to] = [new URL(whole), new URL(oracle.redirect, whole)];
    const redirect = { from, to, count: hops + 1, status: oracle.status ?? 302, method };
    refuse(current, redirectRefusal(current.analysis.settings.flags ?? {}, redirect), to.hostname);
    const connection = { ...connectsTo(to.href), hop: true };
    gate(current, [connection]);
    checkAddress(current, connection.host, from);
    // Headers are not sent on to another origin.
    const isConditional = hop.isConditional && from.origin === to.origin;
    return simulateRequest(
      current,
      host,
      { ...hop, url: to.href, method: methodAfter(redirect), isConditional },
      hops + 1,
    );
  }
  const { status = 200, body } = oracle;
  const isUnchanged = status === 304 && hop.isConditional;
  const failure = hop.anyStatus ? undefined : statusFailure({ url: shown(url), status, isUnchanged });
  if (failure) current.fail(failure.kind, failure.message, { code: status });
  return { status: String(status), body: isUnchanged ? "" : (body ?? unknownAnswer(current, url).body), isUnchanged };
}

export function request(current: Case, asked: Request): HttpAnswer {
  const { url, body } = asked;
  const { host, preset } = current.analysis;
  if (preset.tracksDataFlow) {
    current.emit({ kind: "send", to: url, channel: "url", data: url });
    if (body !== undefined) current.emit({ kind: "send", to: url, channel: "body", data: body });
    for (const { name, value } of current.context.headers)
      current.emit({ kind: "send", to: url, channel: "header", header: name, data: value });
  }
  const first = { isConditional: hasCondition(current, asked), ...asked };
  if (!host.isDescribed) {
    const answer = unknownAnswer(current, url, first.isConditional && current.either());
    if (preset.tracksDataFlow) current.emit({ kind: "receive", address: url, content: answer.body });
    return answer;
  }
  checkAddress(current, connectsTo(url).host);
  return simulateRequest(current, host, first, 0);
}

export function contact(current: Case, host: Text): Text {
  if (current.analysis.preset.tracksDataFlow) current.emit({ kind: "send", to: host, channel: "dns", data: host });
  if (current.analysis.host.isDescribed && current.site.op !== "dns_lookup") checkAddress(current, host);
  return unknownText(current, "network", show(host));
}

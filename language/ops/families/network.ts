import { ANY_NETWORK } from "../../effect.ts";
import type { ErrorKind } from "../../error.ts";
import { connectsTo, connectsToHost } from "../../policy/hosts.ts";
import type { HttpMethod } from "../../policy/http_rules.ts";
import { known, type Text, UnknownList } from "../../text.ts";
import { opFamily } from "../define_op.ts";
import { WRITE_ERRORS, writesInto } from "../file_models.ts";
import type { ModelContext } from "../model_context.ts";
import { PUBLIC_IP_URL } from "../system_commands.ts";
import { trimText, unknownNumber } from "../text_models.ts";

const defineOp = opFamily("HTTP and the network");

const NO_ANSWER: readonly ErrorKind[] = ["http_dns_failed", "http_timeout"];
const HTTP_ERRORS: readonly ErrorKind[] = ["http_4xx", "http_5xx", ...NO_ANSWER];
const requests = ({ url }: { readonly url: Text }) => [connectsTo(url)];

export const httpGet = defineOp("http_get", () => ({
  summary: "GET a URL and give the body, untrimmed. Any status but 2xx raises, with the status in `err.code`.",
  example: `body = http_get "https://api.example.com/status"`,
  params: { url: "url" },
  result: "text",
  raises: HTTP_ERRORS,
  effects: requests,
  model: ({ url }, context) => context.request({ url }).body,
}));

function sender(method: HttpMethod) {
  const name = `http_${method.toLowerCase()}`;
  return defineOp(name, () => ({
    summary: `Send a ${method} with BODY as it is, typed \`application/json\`, and give the answer's body.`,
    example: `answer = ${name} "https://api.example.com/jobs" '{"id": 7}'`,
    params: { url: "url", body: "text?" },
    result: "text",
    raises: HTTP_ERRORS,
    effects: requests,
    model: ({ url, body }, context) => context.request({ url, method, body }).body,
  }));
}

export const httpPost = sender("POST");
export const httpPut = sender("PUT");
export const httpDelete = sender("DELETE");

export const download = defineOp("download", () => ({
  summary: "Stream a GET to a file, creating its parents. After any failure, or a 304, the file is as it was.",
  example: `download "https://example.com/tool.tar.gz" "cache/tool.tar.gz"`,
  params: { url: "url", to: "target" },
  raises: [...HTTP_ERRORS, ...WRITE_ERRORS],
  effects: ({ url, to }, host) => [...writesInto(to, host), connectsTo(url)],
  model({ url, to }, context) {
    const { body, isUnchanged } = context.request({ url });
    if (!isUnchanged) context.writeFile(to, body);
  },
}));

export const httpStatus = defineOp("http_status", () => ({
  summary: "Give the last status of a GET, 4xx and 5xx included; 0 if the connection is refused or times out.",
  example: `status = http_status "https://example.com/health"`,
  params: { url: "url" },
  result: "int",
  raises: ["http_dns_failed"],
  effects: requests,
  model({ url }, context) {
    const { status } = context.request({ url, anyStatus: true, tolerates: ["http_timeout"] });
    return typeof status === "string" ? Number(status) : status;
  },
}));

export const waitForUrl = defineOp("wait_for_url", () => ({
  summary:
    "GET every 0.5 s until the status is 2xx. After SECONDS (30 if absent or 0) it is false or, as a statement, fails.",
  example: `up = wait_for_url "http://localhost:8080/health" 10`,
  params: { url: "url", seconds: "duration?" },
  result: "bool",
  effects: requests,
  model({ url }, context) {
    const status = known(context.request({ url, anyStatus: true, tolerates: NO_ANSWER }).status);
    return status === undefined ? context.either() : status.startsWith("2");
  },
}));

type Endpoint = { readonly host: Text; readonly port: Text };

const opensPort = ({ host, port }: Endpoint) => [connectsToHost(host, port)];

function probe({ host }: Endpoint, context: ModelContext): boolean {
  context.contact(host);
  return context.either();
}

export const portCheck = defineOp("port_check", () => ({
  summary: "Whether a TCP connection opens within 2 s.",
  example: `open = port_check "localhost" 5432`,
  params: { host: "text", port: "port" },
  result: "bool",
  effects: opensPort,
  model: probe,
}));

export const waitForPort = defineOp("wait_for_port", () => ({
  summary:
    "Try a TCP connection every 0.25 s. After SECONDS (30 if absent or 0) it is false or, as a statement, fails.",
  example: `open = wait_for_port "localhost" 5432 10`,
  params: { host: "text", port: "port", seconds: "duration?" },
  result: "bool",
  effects: opensPort,
  model: probe,
}));

export const portFree = defineOp("port_free", () => ({
  summary: "Whether nothing listens on a TCP port of this machine.",
  example: `free = port_free 8080`,
  params: { port: "port" },
  result: "bool",
  effects: () => [ANY_NETWORK],
  model: (_, context) => context.either(),
}));

export const findFreePort = defineOp("find_free_port", () => ({
  summary: "Give a TCP port that was free just now.",
  example: `port = find_free_port`,
  params: {},
  result: "int",
  effects: () => [ANY_NETWORK],
  model: (_, context) => unknownNumber([], context),
}));

export const dnsLookup = defineOp("dns_lookup", () => ({
  summary: "List a host's IPv4 and IPv6 addresses, from the system's resolver.",
  example: `addresses = dns_lookup "example.com"`,
  params: { host: "text" },
  result: "list",
  raises: ["http_dns_failed"],
  effects: ({ host }) => [connectsToHost(host)],
  model({ host }, context) {
    const answer = context.contact(host);
    context.mayFail("http_dns_failed", "the name may not resolve");
    return new UnknownList(context.derive([answer], { alphabet: "name", nonEmpty: true }));
  },
}));

export const publicIp = defineOp("public_ip", () => ({
  summary: "Give this machine's public address, as `api.ipify.org` reports it within 5 s.",
  example: `address = public_ip`,
  params: {},
  result: "text",
  raises: HTTP_ERRORS,
  effects: () => [connectsTo(PUBLIC_IP_URL)],
  model: (_, context) => trimText(context.request({ url: PUBLIC_IP_URL }).body, context),
}));

function address(name: string, summary: string) {
  return defineOp(name, () => ({
    summary: `${summary}, or empty text. Contacts nothing.`,
    example: `address = ${name}`,
    params: {},
    result: "text",
    effects: () => [ANY_NETWORK],
    model: (_, context) => context.derive([], { alphabet: "name" }),
  }));
}

export const localIp = address("local_ip", "Give the first IPv4 address of an interface that is up and not loopback");
export const macAddress = address(
  "mac_address",
  "Give the hardware address of the first interface that is up and not loopback",
);

export const interfaces = defineOp("interfaces", () => ({
  summary: "List the network interfaces that are up, loopback included.",
  example: `names = interfaces`,
  params: {},
  result: "list",
  effects: () => [ANY_NETWORK],
  model: (_, context) => new UnknownList(context.derive([], { nonEmpty: true })),
}));

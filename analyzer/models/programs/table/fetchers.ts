import {
  concat,
  holesOf,
  joinTexts,
  loneHole,
  prefixOf,
  show,
  splitText,
  type Text,
} from "../../../../language/mod.ts";
import { isSpread, oneOfSpread } from "../../../domain/word_lists.ts";
import type { Call, Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import { after, cut, isAmong, isUrl, joinPath, literal } from "../words.ts";
import { asUrl, contactServer, fileNameIn } from "./addresses.ts";
import { reachesAnything, withTraits } from "./common.ts";
import { CURL, WGET } from "./options/fetchers.ts";

const CURL_PROXIES = "--proxy --preproxy --proxy1.0 --socks4 --socks4a --socks5 --socks5-hostname --doh-url";
const CURL_RECORDS = "--cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl --hsts --alt-svc";
const WGET_RECORDS = "--output-file --append-output --save-cookies --rejected-log --hsts-file";

/** The server names the file. */
const SOME_NAME = { beneath: true };

/** No fetcher takes such a path for an address. */
const isLocalPath = (operand: Text): boolean =>
  /^\.{0,2}\/[^/]/.test(prefixOf(operand)) || (prefixOf(operand) === "" && holesOf(operand)[0]?.directory === true);

/** Among spread words, whose order is lost, a path may be the value of the option that names the output. */
function saveAtSpreadPaths(call: Call, line: CommandLine, answer: Text): void {
  for (const path of line.operands) if (isSpread(path) && isLocalPath(path)) call.write(oneOfSpread(path), answer);
}

/** The operands as addresses. One that may be an unknown option's value is an unknown address. */
function urlsOf(call: Call, line: CommandLine): Text[] {
  // A blank after a `\` that was meant to continue the line is a word, but no address.
  const addresses = line.operands.filter((operand) => !isLocalPath(operand) && !/^\s+$/.test(literal(operand)));
  return addresses.map((operand) => (line.isDoubtful(operand) ? call.output() : asUrl(operand)));
}

function orFile(call: Call, value: Text, marker: RegExp): Text {
  const path = after(value, marker);
  return path === undefined ? value : call.read(cut(path, ";")[0]);
}

function sendHeaders(call: Call, url: Text, lines: readonly Text[]): void {
  for (const line of lines) {
    const [name, value] = cut(line, ":");
    // A line that is all unknown is as likely to be an auth header as anything.
    call.sendHeader(url, value === undefined && loneHole(line) ? "Authorization" : name, line);
  }
}

function checkMethod(call: Call, url: Text, method: Text | undefined): void {
  call.hingesOn("method", method);
  if (/^delete$/i.test(literal(method)) && !/^\w+:\/\/(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)/.test(show(url)))
    call.conduct("changes-remote", "sends a DELETE request");
}

/** A file of settings can name any address and any output. */
function readSettings(call: Call, paths: readonly Text[]): void {
  for (const path of paths) {
    call.read(path);
    call.fetch(call.output());
    call.unknownReach();
  }
}

function curlBody(call: Call, line: CommandLine): Text {
  const parts = [
    ...line.values("--data --data-ascii --data-binary --json").map((value) => orFile(call, value, /^@/)),
    ...line.values("--form --data-urlencode --url-query").map((value) => orFile(call, value, /^[^=@]*(?:=[@<]|@)/)),
    ...line.values("--data-raw --form-string"),
    ...line.values("--upload-file").map((path) => call.read(path === "." ? "-" : path)),
  ];
  return joinTexts(parts, "&");
}

/** Each `-o` or `-O` serves one URL, in order. The answers to any further ones are printed. */
function saveWithCurl(call: Call, line: CommandLine, index: number, url: Text, answer: Text): Text {
  const output = line.all("--output --remote-name")[index];
  const directory = line.value("--output-dir");
  if (output ? output.value === "-" : !line.has("--remote-name-all")) return answer;
  if (output?.value === undefined && line.has("--remote-header-name"))
    return call.write(directory ?? ".", answer, SOME_NAME);
  const file = output?.value ?? (fileNameIn(url) || "curl_response");
  return call.write(directory === undefined ? file : concat(directory, "/", file), answer);
}

function curl(call: Call, line: CommandLine): Text {
  if (line.has("--insecure --proxy-insecure") && !call.args.includes("--insecure"))
    call.conduct("skips-tls", "is given -k, so it does not check certificates");
  readSettings(call, line.values("--config"));
  for (const proxy of line.values(CURL_PROXIES)) contactServer(call, proxy);
  // Both are `HOST:PORT:` and then where the connection goes instead.
  for (const route of line.values("--connect-to --resolve"))
    contactServer(call, joinTexts(splitText(route, ":").slice(2), ":"));
  // What listens on a socket, such as a container engine, acts for the caller.
  if (line.has("--unix-socket --abstract-unix-socket")) call.unknownReach();
  const body = curlBody(call, line);
  const headers = line.values("--header").map((value) => orFile(call, value, /^@/));
  const answers = [...line.values("--url").map(asUrl), ...urlsOf(call, line)].map((url, index) => {
    const local = after(url, /^file:\/\//i);
    const answer = local === undefined ? call.fetch(url) : call.read(local);
    if (local !== undefined && line.has("--upload-file")) call.write(local, body);
    checkMethod(call, url, line.value("--request"));
    call.send(url, "body", body);
    sendHeaders(call, url, headers);
    for (const login of line.values("--user --oauth2-bearer --cookie")) call.sendHeader(url, "Authorization", login);
    for (const value of line.values("--user-agent --referer")) call.sendHeader(url, "User-Agent", value);
    saveAtSpreadPaths(call, line, answer);
    const received = line.values("--dump-header").map((path) => call.write(path, answer));
    return concat(...received, saveWithCurl(call, line, index, url, answer));
  });
  for (const path of line.values(CURL_RECORDS)) call.write(path, call.output());
  return concat(...answers, report(call, line.value("--write-out") ?? ""));
}

/** What `--write-out` prints: its format, with a fact of the transfer for each `%{name}`. */
function report(call: Call, format: Text): Text {
  if (/^@|\\/.test(show(format))) return call.output();
  const [first = "", ...rest] = splitText(format, /%\w*\{[^}]*\}/);
  return concat(first, ...rest.flatMap((part) => [call.output(), part]));
}

/** wget keeps the query in a file's name. */
function wgetFileName(url: Text, line: CommandLine): Text {
  const [, query] = cut(cut(url, "#")[0], "?");
  const name = fileNameIn(url) || (line.value("--default-page") ?? "index.html");
  return query === undefined ? name : concat(name, "?", query);
}

function wget(call: Call, line: CommandLine): Text {
  readSettings(call, line.values("--config"));
  if (line.values("--execute").some((setting) => !/^robots\b/.test(show(setting)))) call.unknownReach();
  for (const program of line.values("--use-askpass")) call.start([program]);
  if (line.has("--background") && !line.has("-o -a")) call.write("wget-log", call.output());
  for (const path of line.values(WGET_RECORDS)) call.write(path, call.output());
  const files = line.values("--post-file --body-file").map((path) => call.read(path));
  const body = concat(...line.values("--post-data --body-data"), ...files);
  const listed = line.values("--input-file").flatMap((path) => splitText(call.read(path), "\n").filter(Boolean));
  const directory = line.value("--directory-prefix");
  const namesFiles = line.has("-r -m -p -x --content-disposition --trust-server-names");
  if (line.has("--span-hosts")) call.fetch(call.output());
  const answers = [...urlsOf(call, line), ...listed.map(asUrl)].map((url) => {
    const answer = call.fetch(url);
    checkMethod(call, url, line.value("--method"));
    call.send(url, "body", body);
    sendHeaders(call, url, line.values("--header"));
    for (const login of line.values("--password --http-password")) call.sendHeader(url, "Authorization", login);
    for (const value of line.values("--user-agent --referer")) call.sendHeader(url, "User-Agent", value);
    if (line.has("--spider")) return "";
    saveAtSpreadPaths(call, line, answer);
    const file = line.value("--output-document");
    if (file === undefined && namesFiles) return call.write(directory ?? ".", answer, SOME_NAME);
    return call.write(file ?? joinPath(directory, wgetFileName(url, line)), answer);
  });
  return concat(...answers);
}

const HTTPIE = `-a|--auth= -A|--auth-type= -o|--output= --timeout= --session= -p|--print= --raw= --verify= --proxy=
  --pretty= -s|--style= -j|--json -f|--form --multipart -b|--body -h|--headers -v|--verbose -q|--quiet -d|--download
  -c|--continue -F|--follow -S|--stream -I|--ignore-stdin --check-status`;

function httpie(call: Call, line: CommandLine): Text | undefined {
  const [method, ...rest] = line.operands;
  const [target, ...items] = isAmong(literal(method), "GET POST PUT PATCH DELETE HEAD") ? rest : line.operands;
  if (target === undefined) return undefined;
  const named = line.isDoubtful(target) ? call.output() : target;
  const address = prefixOf(named).startsWith(":") ? concat("localhost", named) : named;
  const url = call.name.endsWith("s") && !isUrl(address) ? concat("https://", address) : asUrl(address);
  const isHeader = (item: Text): boolean => /^[\w-]+:(?!=)/.test(show(item));
  checkMethod(call, url, method);
  sendHeaders(call, url, items.filter(isHeader));
  for (const login of line.values("--auth")) call.sendHeader(url, "Authorization", login);
  const fields = items.filter((item) => !isHeader(item)).map((item) => orFile(call, item, /^[^=@]*=?@/));
  call.send(url, "body", concat(call.input ?? "", ...fields, ...line.values("--raw")));
  return call.write(line.value("--output") ?? (line.has("--download") ? fileNameIn(url) : "-"), call.fetch(url));
}

function downloader(call: Call, line: CommandLine): Text {
  const file = (url: Text): Text => line.value("-o") ?? (fileNameIn(url) || "index.html");
  const save = (url: Text): Text => call.write(joinPath(line.value("--dir"), file(url)), call.fetch(url));
  return concat(...urlsOf(call, line).map(save));
}

export const FETCHERS: Table = {
  curl: withTraits(withOptions(CURL, curl), { writesFile: true, isPlainWriter: true, makesParents: /^--create-dirs/ }),
  curlie: withOptions(CURL, curl),
  wget: withTraits(withOptions(WGET, wget), {
    writesFile: true,
    isPlainWriter: true,
    makesParents: /^-P|^--directory-prefix/,
  }),
  "http https xh xhs": withOptions(HTTPIE, httpie),
  aria2c: withOptions(
    `-o|--out= -d|--dir= -x|--max-connection-per-server= -s|--split= -j|--max-concurrent-downloads= -k|--min-split-size=
    -m|--max-tries= -t|--timeout= --checksum= -c|--continue[=] -q|--quiet[=] --allow-overwrite[=]`,
    downloader,
  ),
  axel: withOptions("-o|--output= -n|--num-connections= -s|--max-speed= -a|--alternate -q|--quiet", downloader),
  fetch: withOptions(
    `-o|--output= -q|--quiet -v|--verbose -a|--retry -A|--no-redirect -m|--mirror -r|--restart -R|--keep-output -p|--passive
    -T|--timeout= -w|--retry-delay= -B|--buffer-size= -S|--require-size= --ca-cert= --user-agent= --referer=`,
    downloader,
  ),
  "lynx w3m links elinks": (call) => {
    reachesAnything(call);
    return concat(...call.args.filter(isUrl).map((url) => call.fetch(url)));
  },
};

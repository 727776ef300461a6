import { concat, joinTexts, loneHole, prefixOf, show, type Text } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { after, baseName, cut, isAmong, isUrl, joinPath, literal } from "../words.ts";

const CURL_DATA = "-d --data --data-ascii --data-binary --json";
const CURL_FIELDS = "-F --form --data-urlencode --url-query";
const CURL_TEXT = "--data-raw --form-string";
const CURL_LOGIN = "-u --user --oauth2-bearer -b --cookie";
const CURL_VALUED = `${CURL_DATA} ${CURL_FIELDS} ${CURL_TEXT} ${CURL_LOGIN} -o --output --output-dir -T --upload-file -H --header
  -A --user-agent -e --referer -X --request -x --proxy -U --proxy-user -m --max-time --connect-timeout --retry --retry-delay
  --retry-max-time -w --write-out -c --cookie-jar -D --dump-header -K --config -E --cert --key --cacert --capath --url -r --range
  -C --continue-at --proto --proto-redir --resolve --connect-to --limit-rate --max-redirs --max-filesize --unix-socket --interface
  --netrc-file --noproxy --aws-sigv4 --tls-max --ciphers -z --time-cond -y -Y -Q --stderr --trace --mail-from --mail-rcpt`;
const WGET_VALUED = `-O --output-document -P --directory-prefix -o --output-file -a --post-data --post-file --body-data --body-file
  --header --user --password --http-user --http-password -U --user-agent --referer --method -t --tries -T --timeout -w --wait
  -i --input-file -e --execute -l --level -A -R --ca-certificate --limit-rate`;

/** The server names the file. */
const SOME_NAME = { beneath: true };

/** These programs take a bare host for an http address. */
function asUrl(target: Text): Text {
  return isUrl(target) || prefixOf(target) === "" ? target : concat("http://", target);
}

function remoteName(url: Text): Text {
  return baseName(cut(url, "?")[0]);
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

function curl(call: Call): Text {
  const options = new Options(call.args, CURL_VALUED);
  if (options.has("-k --proxy-insecure")) call.conduct("skips-tls", "is given -k, so it does not check certificates");
  const body = joinTexts(
    [
      ...options.values(CURL_DATA).map((value) => orFile(call, value, /^@/)),
      ...options.values(CURL_FIELDS).map((value) => orFile(call, value, /^[^=@]*(?:=[@<]|@)/)),
      ...options.values(CURL_TEXT),
      ...options.values("-T --upload-file").map((path) => call.read(path === "." ? "-" : path)),
    ],
    "&",
  );
  const headers = options.values("-H --header").map((value) => orFile(call, value, /^@/));
  const files = options.values("-o --output");
  const answers = [...options.values("--url"), ...options.operands].map(asUrl).map((url, index) => {
    const local = after(url, /^file:\/\//i);
    const answer = local === undefined ? call.fetch(url) : call.read(local);
    call.send(url, "body", body);
    sendHeaders(call, url, headers);
    for (const login of options.values(CURL_LOGIN)) call.sendHeader(url, "Authorization", login);
    for (const value of options.values("-A --user-agent -e --referer")) call.sendHeader(url, "User-Agent", value);
    if (options.has("-J --remote-header-name"))
      return call.write(options.value("--output-dir") ?? ".", answer, SOME_NAME);
    const file = files[index] ?? (options.has("-O --remote-name --remote-name-all") ? remoteName(url) : "-");
    return call.write(file === "-" ? file : joinPath(options.value("--output-dir"), file), answer);
  });
  return concat(...answers, options.has("-w --write-out") ? call.output() : "");
}

function wget(call: Call): Text {
  const options = new Options(call.args, WGET_VALUED);
  const files = options.values("--post-file --body-file").map((path) => call.read(path));
  const body = concat(...options.values("--post-data --body-data"), ...files);
  const listed = options.values("-i --input-file").map((path) => call.read(path));
  const answers = [...options.operands, ...listed].map(asUrl).map((url) => {
    const answer = call.fetch(url);
    call.send(url, "body", body);
    sendHeaders(call, url, options.values("--header"));
    for (const login of options.values("--password --http-password")) call.sendHeader(url, "Authorization", login);
    for (const value of options.values("-U --user-agent --referer")) call.sendHeader(url, "User-Agent", value);
    if (options.has("--spider")) return "";
    const file = options.value("-O --output-document");
    if (file === undefined && options.has("-r --recursive -m --mirror --content-disposition"))
      return call.write(options.value("-P --directory-prefix") ?? ".", answer, SOME_NAME);
    return call.write(file ?? joinPath(options.value("-P --directory-prefix"), remoteName(url)), answer);
  });
  return concat(...answers);
}

function httpie(call: Call): Text | undefined {
  const options = new Options(call.args, "-a --auth -A --auth-type -o --output --timeout --session -p --print --raw");
  const [first = "", ...rest] = options.operands;
  const [target, ...items] = isAmong(literal(first), "GET POST PUT PATCH DELETE HEAD") ? rest : options.operands;
  if (target === undefined) return undefined;
  const address = prefixOf(target).startsWith(":") ? concat("localhost", target) : target;
  const url = call.name.endsWith("s") && !isUrl(address) ? concat("https://", address) : asUrl(address);
  const isHeader = (item: Text): boolean => /^[\w-]+:(?!=)/.test(show(item));
  sendHeaders(call, url, items.filter(isHeader));
  for (const login of options.values("-a --auth")) call.sendHeader(url, "Authorization", login);
  const fields = items.filter((item) => !isHeader(item)).map((item) => orFile(call, item, /^[^=@]*=?@/));
  call.send(url, "body", concat(call.input ?? "", ...fields, ...options.values("--raw")));
  return call.write(
    options.value("-o --output") ?? (options.has("-d --download") ? remoteName(url) : "-"),
    call.fetch(url),
  );
}

function downloader(call: Call): Text {
  const options = new Options(call.args, "-o --out --output -d --dir -x -s -n -j");
  const file = (url: Text): Text => options.value("-o --out --output") ?? remoteName(url);
  const urls = options.operands.map(asUrl);
  return concat(...urls.map((url) => call.write(joinPath(options.value("-d --dir"), file(url)), call.fetch(url))));
}

export const FETCHERS: Table = {
  "curl curlie": curl,
  wget,
  "http https xh xhs": httpie,
  "aria2c axel fetch": downloader,
  "lynx w3m links elinks": (call) => concat(...call.args.filter(isUrl).map((url) => call.fetch(url))),
};

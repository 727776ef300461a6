// Encoders, decoders and hash checkers.
import { holesOf, known, mapHoles, originsOf, show, splitText, type Text } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { cut, isAmong, literal, marked } from "../words.ts";

const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** A constant is really decoded, so that what it hides is analysed too. */
function decodeBase64(call: Call, data: Text): Text {
  const encoded = known(data)?.replaceAll(/\s/g, "");
  return encoded && BASE64.test(encoded) ? marked(atob(encoded), call.decode(data)) : call.decode(data);
}

function base64(call: Call): Text {
  const options = new Options(call.args, "-w --wrap -o --output -b");
  const data = call.readAll(options.operands);
  const decoder = call.name === "base64" ? decodeBase64(call, data) : call.decode(data);
  return call.write(
    options.value("-o --output") ?? "-",
    options.has("-d -D --decode") ? decoder : call.transform(data),
  );
}

function xxd(call: Call): Text {
  const options = new Options(call.args, "-c -l -s -g");
  const [from = "-", to = "-"] = options.operands;
  return call.write(to, options.has("-r") ? call.decode(call.read(from)) : call.transform(call.read(from)));
}

function digest(call: Call, data: Text, isStrong: boolean): Text {
  const traits = isStrong ? { digestOf: originsOf(data) } : {};
  return mapHoles(call.output(), (hole) => ({ ...hole, alphabet: "name", not: [""], ...traits }));
}

/** The files that a list of checksums names. Of an unknown list, its own name is the best hint. */
function checkedFiles(call: Call, list: Text): Text[] {
  const content = call.read(list);
  // A list that the run computed itself matches whatever it was computed from.
  if (holesOf(content).some(({ digestOf }) => digestOf?.some(({ source }) => source === "network"))) return [];
  const lines = splitText(content, "\n").map((line) => splitText(line, /[ \t]+\*?/).filter((word) => word !== ""));
  const named = lines.flatMap((words) => words.slice(1));
  if (named.length > 0) return named;
  const stem = /^(.+)\.(?:sha\d*|b2)(?:sums?)?(?:\.txt)?$/i.exec(show(list))?.[1];
  return [stem ?? "."];
}

function checksum(call: Call): Text | undefined {
  const options = new Options(call.args, "-a --algorithm");
  const isStrong =
    call.name === "shasum" ? literal(options.value("-a --algorithm")) !== "1" : !/^(?:md5|sha1|ck)/.test(call.name);
  if (!options.has("-c --check")) return digest(call, call.readAll(options.operands), isStrong);
  const files = (options.operands.length > 0 ? options.operands : ["-"]).flatMap((list) => checkedFiles(call, list));
  if (isStrong) for (const file of files) call.peek(file).forEach((content) => call.vouch(content));
  return undefined;
}

function openssl(call: Call): Text | undefined {
  const valued =
    "-in -out -connect -k -pass -iv -signature -verify -inkey -servername -keyout -subj -days -newkey -key";
  const options = new Options(call.args, valued, { longNames: true });
  const [first, ...files] = options.operands;
  const verb = literal(first);
  if (verb === "s_client" || verb === "s_server") {
    const [host, port] = cut(options.value("-connect") ?? "", ":");
    return call.socket(verb === "s_client" ? host : undefined, port, call.input);
  }
  if (isAmong(verb, "dgst sha256 sha384 sha512")) {
    const data = call.readAll(files);
    if (options.has("-signature")) call.vouch(data);
    return digest(call, data, !options.has("-md5 -sha1"));
  }
  if (!/^(?:enc|base64|aes|des|chacha|rsa|pkey|smime|cms)/.test(verb)) return undefined;
  const data = call.read(options.value("-in") ?? "-");
  return call.write(
    options.value("-out") ?? "-",
    options.has("-d -decrypt") ? call.decode(data) : call.transform(data),
  );
}

function gpg(call: Call): Text | undefined {
  const options = new Options(
    call.args,
    "-o --output -r --recipient --passphrase --keyring --homedir -u -i --keyserver",
  );
  if (options.has("--verify") || call.name === "gpgv") {
    const [signature = "", file = show(signature).replace(/\.(?:asc|sig)$/, "")] = options.operands;
    call.peek(file).forEach((content) => call.vouch(content));
    return undefined;
  }
  const output = options.value("-o --output") ?? "-";
  if (options.has("--export-secret-keys --export-secret-key --export-secret-subkeys")) {
    call.conduct("reads-keys", "exports private keys");
    return call.write(output, call.secret());
  }
  if (options.has("-d --decrypt")) return call.write(output, call.decode(call.readAll(options.operands)));
  const copies = options.has("-e --encrypt -c --symmetric --dearmor -r -p");
  return copies ? call.write(output, call.transform(call.readAll(options.operands))) : undefined;
}

function signatureChecker(call: Call): void {
  const options = new Options(call.args, "-m -p -P -x --key --signature --certificate --bundle");
  if (!options.has("-V") && options.operands[0] !== "verify-blob") return;
  call.peek(options.value("-m") ?? options.operands.at(-1) ?? "").forEach((content) => call.vouch(content));
}

export const CODECS: Table = {
  "base64 base32 basenc": base64,
  xxd,
  "rev uudecode": (call) => call.decode(call.readAll(new Options(call.args).operands)),
  "sha256sum sha384sum sha512sum sha224sum shasum b2sum b3sum sha1sum md5sum md5 cksum": checksum,
  openssl,
  "gpg gpgv age": gpg,
  "cosign minisign signify": signatureChecker,
};

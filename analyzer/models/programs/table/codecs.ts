// Encoders, decoders and hash checkers.
import {
  concat,
  joinTexts,
  known,
  LEAST_DIGEST_DIGITS,
  mapHoles,
  originsOf,
  show,
  splitText,
  type Text,
} from "../../../../language/mod.ts";
import { respelt } from "../../../domain/checksum_edits.ts";
import { sampleHash, sampleName, withSample } from "../../../domain/checksum_samples.ts";
import { isSpread } from "../../../domain/word_lists.ts";
import type { Call, Table } from "../call.ts";
import { vouchByList } from "../checksum_lists.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import { table } from "../option_table.ts";
import { ASKS, asksWith, type ProgramTraits, READS_FILES } from "../traits.ts";
import { cut, isAmong, isUrl, literal, marked } from "../words.ts";
import { contactServer } from "./addresses.ts";
import { vouchForFile, withTraits } from "./common.ts";
import { GNU_TOOLS } from "./options/gnu_tools.ts";
import { GPG, SHASUM } from "./options/system_tools.ts";

const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** A constant is really decoded, so that what it hides is analysed too. */
function decodeBase64(call: Call, data: Text): Text {
  const encoded = known(data)?.replaceAll(/\s/g, "");
  return encoded && BASE64.test(encoded) ? marked(atob(encoded), call.decode(data)) : call.decode(data);
}

function base64(call: Call, line: CommandLine): Text {
  const data = call.readAll(line.operands);
  const decode = (): Text => (call.name === "base64" ? decodeBase64(call, data) : call.decode(data));
  return call.write(
    line.value("--output") ?? "-",
    respelt(data, line.has("--decode") ? decode() : call.transform(data)),
  );
}

function xxd(call: Call, line: CommandLine): Text {
  const [from = "-", to = "-"] = line.operands;
  const data = call.read(from);
  const output = line.has("-r") ? call.decode(data) : call.transform(data);
  return call.write(to, line.has("-l -s") ? output : respelt(data, output));
}

/** How a program prints the hash of one file. */
type Layout = (hash: string, file: string) => string;

const BITS_PER_DIGIT = 4;
const tagOf = (hash: string): string => `SHA${hash.length * BITS_PER_DIGIT}`;

const BARE: Layout = (hash) => hash;
const HASH_FIRST: Layout = (hash, file) => `${hash}  ${file}`;
const TAGGED: Layout = (hash, file) => `${tagOf(hash)} (${file}) = ${hash}`;
const OPENSSL_TAGGED: Layout = (hash, file) => `${tagOf(hash)}(${file === "-" ? "stdin" : file})= ${hash}`;

/** The size of the hash, if the command names one. */
function bitsOf({ name }: Call, line: CommandLine): string | undefined {
  const chosen = line.value("--length") ?? line.value("--algorithm");
  if (chosen !== undefined) return /\d+$/.exec(show(chosen))?.[0].slice(-3);
  if (name === "b2sum") return "512";
  const algorithm = name === "openssl" ? literal(line.operands[0]) : name;
  return ["224", "384", "512"].find((bits) => algorithm.includes(bits) || line.has(`-sha${bits}`));
}

function layoutOf({ name }: Call, line: CommandLine): Layout {
  const isBsd = isAmong(name, "sha256 sha512");
  if (line.has("-binary") || (isBsd && (line.has("-q") || line.operands.length === 0))) return BARE;
  if (line.has("-r --untagged")) return HASH_FIRST;
  if (name === "openssl") return OPENSSL_TAGGED;
  return isBsd || name === "cksum" || line.has("--tag") ? TAGGED : HASH_FIRST;
}

const mayBeSeveral = (file: Text): boolean => isSpread(file) || /[*?]/.test(sampleName(file));

function digest(call: Call, line: CommandLine, files: readonly Text[], data: Text, isStrong: boolean): Text {
  // Only a sample tells where a line has blanks, and a weak checksum has none.
  const traits = isStrong ? ({ digestOf: originsOf(data), alphabet: "name" } as const) : {};
  // It may be empty: nothing is printed for a missing file or a refused option.
  const output = mapHoles(call.output(), (hole) => ({ ...hole, ...traits }));
  // Two lines stand for any number.
  const [first = "-", second = mayBeSeveral(first) ? first : undefined] = files;
  const names = second === undefined ? [first] : [first, second];
  const bits = Number(bitsOf(call, line));
  const [hash, layout] = [sampleHash(bits > 0 ? bits / BITS_PER_DIGIT : undefined), layoutOf(call, line)];
  if (hash.length < LEAST_DIGEST_DIGITS || line.hasUnknown) return withSample(output, "");
  return withSample(output, names.map((name) => layout(hash, sampleName(name))).join("\n"));
}

function checksum(call: Call, line: CommandLine): Text | undefined {
  // Without `-a`, `shasum` computes SHA-1.
  const isStrong = !/^(?:md5|sha1|shasum|1$|ck|crc|bsd|sysv)/.test(show(line.value("--algorithm") ?? call.name));
  if (!line.has("--check")) return digest(call, line, line.operands, call.readAll(line.operands), isStrong);
  const lists = line.operands.length > 0 ? line.operands : ["-"];
  // When it checks, `shasum` tells the algorithm by the hash's length.
  if (isStrong || (call.name === "shasum" && !line.has("--algorithm")))
    for (const list of lists) vouchByList(call, list, computesHashes);
  else call.readAll(lists);
  return undefined;
}

const OPENSSL = table(
  `-in= -out= -connect= -k= -pass= -passin= -passout= -iv= -md= -iter= -signature= -verify= -sign= -hmac= -inkey= -key=
  -servername= -keyout= -subj= -days= -newkey= -config= -addext= -cafile= -inform= -outform= -d -e -a -base64 -hex -binary
  -r -salt -pbkdf2 -decrypt -encrypt -new -x509 -nodes -noout -text -pubout -pubin -quiet -md5 -sha1 -sha256 -sha384
  -sha512 -aes-128-cbc -aes-256-cbc -aes256`,
  { longNames: true },
);

function openssl(call: Call, line: CommandLine): Text | void {
  const [first, ...files] = line.operands;
  const verb = literal(first);
  if (verb === "s_client" || verb === "s_server") {
    const [host, port] = cut(line.value("-connect") ?? files[0] ?? "", ":");
    return call.socket(verb === "s_client" ? host : undefined, port, call.input);
  }
  const output = line.value("-out") ?? "-";
  if (isAmong(verb, "dgst md5 sha1 sha256 sha384 sha512")) {
    const data = call.readAll(files);
    if (line.has("-signature")) call.verifyOnSuccess(data);
    const isWeak = line.has("-md5 -sha1") || isAmong(verb, "md5 sha1");
    return call.write(output, digest(call, line, files, data, !isWeak || line.has("-sha256 -sha384 -sha512")));
  }
  for (const path of line.values("-keyout")) call.write(path, call.output());
  if (/^(?:enc|base64|aes|des|chacha|rsa|pkey|smime|cms)/.test(verb)) {
    const data = call.read(line.value("-in") ?? "-");
    const result = line.has("-d -decrypt") ? call.decode(data) : call.transform(data);
    return call.write(output, verb === "base64" || line.has("-a -base64") ? respelt(data, result) : result);
  }
  if (!isAmong(verb, "version rand req x509 genrsa genpkey ecparam dhparam passwd")) call.unknownReach();
  for (const path of line.values("-in")) call.read(path);
  return call.write(output, call.output());
}

const GPG_KEYSERVER = "--receive-keys --send-keys --search-keys --refresh-keys --locate-keys";
const GPG_REPORTS = "--list-keys --list-secret-keys --list-signatures --fingerprint --show-keys --export";

/** Without `--output`, what is made from a file is saved beside it. */
function gpgTarget(line: CommandLine): Text {
  const [file = "-"] = line.operands;
  const isText = line.has("--armor --clear-sign --enarmor");
  const ending = isText ? ".asc" : line.has("--detach-sign") ? ".sig" : ".gpg";
  return line.value("--output") ?? (file === "-" ? "-" : concat(file, ending));
}

function gpg(call: Call, line: CommandLine): Text | void {
  if (line.has("--verify") || call.name === "gpgv") {
    const [signature = "", file = withoutSignatureEnding(signature)] = line.operands;
    call.readAll(line.operands);
    return vouchForFile(call, file);
  }
  const output = line.value("--output") ?? "-";
  if (line.has("--export-secret-keys")) {
    call.conduct("reads-keys", "exports private keys");
    return call.write(output, call.secret());
  }
  if (line.has("--decrypt")) return call.write(output, call.decode(call.readAll(line.operands)));
  if (line.has("--encrypt --symmetric --dearmor --enarmor --sign --clear-sign --detach-sign"))
    return call.write(gpgTarget(line), call.transform(call.readAll(line.operands)));
  if (line.has(GPG_REPORTS)) return call.write(output, call.output());
  if (line.has("--import")) call.readAll(line.operands);
  else if (line.has("--fetch-keys")) for (const url of line.operands.filter(isUrl)) call.fetch(url);
  else if (!line.has(GPG_KEYSERVER)) return call.unknownReach();
  else if (line.has("--keyserver")) contactServer(call, line.value("--keyserver") ?? "");
  else call.goOnline();
  for (const keyring of line.values("--keyring")) if (show(keyring).includes("/")) call.touch(keyring);
  return call.touch(line.value("--homedir") ?? call.pathSetByFile("GNUPGHOME") ?? call.inHome(".gnupg"));
}

function withoutSignatureEnding(path: Text): Text {
  const parts = splitText(path, ".");
  return isAmong(literal(parts.at(-1)), "asc sig") ? joinTexts(parts.slice(0, -1), ".") : path;
}

function age(call: Call, line: CommandLine): Text {
  const data = call.readAll(line.operands);
  return call.write(line.value("--output") ?? "-", line.has("--decrypt") ? call.decode(data) : call.transform(data));
}

function signatureChecker(call: Call, line: CommandLine): void {
  if (line.has("-V") || line.operands[0] === "verify-blob")
    vouchForFile(call, line.value("-m") ?? line.operands.at(-1) ?? "");
  else call.unknownReach();
}

const CHECKS_SUMS = asksWith(/(?:^| )(?:-[bctw]*c[bctw]*|--check)(?: |$)/);
const SUMS_FILES: ProgramTraits = { ...CHECKS_SUMS, ...READS_FILES };

const HASH_TOOLS: Table = {
  "sha256sum sha512sum sha1sum md5sum": withTraits(withOptions(GNU_TOOLS.sha256sum, checksum), SUMS_FILES),
  "sha384sum sha224sum b3sum": withTraits(withOptions(GNU_TOOLS.sha256sum, checksum), CHECKS_SUMS),
  "md5 sha256 sha512": withOptions("-q -r", checksum),
  b2sum: withTraits(withOptions(GNU_TOOLS.b2sum, checksum), CHECKS_SUMS),
  cksum: withTraits(withOptions(GNU_TOOLS.cksum, checksum), SUMS_FILES),
  shasum: withTraits(withOptions(SHASUM, checksum), SUMS_FILES),
  openssl: withTraits(withOptions(OPENSSL, openssl), {
    makesNoDirectory: true,
    ...asksWith(/^verify |^(?:dgst|sha\d+) (?:.* )?-verify | -checkend /),
  }),
};

function computesHashes(program: string): boolean {
  return Object.keys(HASH_TOOLS).some((names) => isAmong(program.replace(/^g/, ""), names));
}

export const CODECS: Table = {
  base64: withTraits(withOptions(GNU_TOOLS.base64, base64), { makesNoDirectory: true, ...READS_FILES }),
  base32: withOptions(GNU_TOOLS.base64, base64),
  basenc: withOptions(GNU_TOOLS.basenc, base64),
  xxd: withOptions("-c= -l= -s= -g= -o= -r -p -i -u -b -e -a", xxd),
  rev: withTraits(
    withOptions("", (call, line) => call.decode(call.readAll(line.operands))),
    { needsInput: true },
  ),
  uudecode: withOptions("-o= -p", (call, line) => {
    if (!line.has("-o -p")) call.unknownReach();
    return call.write(line.value("-o") ?? "-", call.decode(call.readAll(line.operands)));
  }),
  ...HASH_TOOLS,
  "gpg gpg2": withTraits(withOptions(GPG, gpg), asksWith(/(?:^| )--verify /)),
  gpgv: withTraits(withOptions(GPG, gpg), ASKS),
  age: withOptions(
    "-e|--encrypt -d|--decrypt -o|--output= -r|--recipient= -R= -i|--identity= -a|--armor -p|--passphrase",
    age,
  ),
  "cosign minisign signify": withTraits(
    withOptions(
      `-m= -p= -P= -x= -V -q -H --key= --signature= --certificate= --bundle= --certificate-identity=
    --certificate-identity-regexp= --certificate-oidc-issuer=`,
      signatureChecker,
    ),
    asksWith(/^verify|(?:^| )-V/),
  ),
};

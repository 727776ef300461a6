// Programs whose output is made from their input.
import {
  concat,
  holesOf,
  joinTexts,
  known,
  mapHoles,
  mapLiterals,
  show,
  splitText,
  type Text,
} from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { literal, marked } from "../words.ts";
import { environment } from "./wrappers.ts";

const CHARACTER_CODE = /\\x([\da-f]{2})|\\0?([0-7]{3})/gi;

/** Whether text spells out ordinary letters by their codes, which has no use but to hide them. */
export function spellsByCodes(source: string): boolean {
  const isLetter = ([, hex, octal = ""]: RegExpMatchArray): boolean =>
    /\w/.test(String.fromCodePoint(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8)));
  return [...source.matchAll(CHARACTER_CODE)].filter(isLetter).length >= 2;
}

function unescape(call: Call, text: Text): Text {
  const plain = mapLiterals(text, (source) =>
    source
      .replaceAll(CHARACTER_CODE, (_, hex?: string, octal?: string) =>
        String.fromCodePoint(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal ?? "", 8)),
      )
      .replaceAll("\\n", "\n")
      .replaceAll("\\t", "\t"),
  );
  return spellsByCodes(show(text)) ? concat(marked("", call.decode("")), plain) : plain;
}

function echo(call: Call): Text {
  const start = call.args.findIndex((arg) => !/^-[neE]+$/.test(literal(arg)));
  const text = joinTexts(start < 0 ? [] : call.args.slice(start), " ");
  const escapes = call.args.slice(0, start).some((arg) => literal(arg).includes("e"));
  return concat(escapes ? unescape(call, text) : text, "\n");
}

function printf(call: Call): Text {
  const [format = "", ...values] = call.args[0] === "--" ? call.args.slice(1) : call.args;
  const verbs = show(format).match(/%[-+ #\d.]*[a-z]/gi) ?? [];
  const [start = "", ...parts] = splitText(unescape(call, format), /%[-+ #\d.]*[a-z]/i);
  const fill = (value: Text, verb = ""): Text => {
    if (verb.endsWith("b")) return unescape(call, value);
    return /[qdif]$/.test(verb) ? mapHoles(value, (hole) => ({ ...hole, alphabet: "word" })) : value;
  };
  const rounds: Text[] = [];
  do {
    const taken = values.splice(0, parts.length || values.length);
    rounds.push(concat(start, ...parts.map((part, at) => concat(fill(taken[at] ?? "", verbs[at]), part))));
  } while (values.length > 0);
  return joinTexts(rounds, "");
}

/** `own` is how many operands come before the files. */
function filter(valued = "", own = 0): Behaviour {
  return (call) => call.transform(call.readAll(new Options(call.args, valued).operands.slice(own)));
}

function grep(call: Call): Text {
  const options = new Options(call.args, "-e --regexp -f --file -m -A -B -C -g -t --include --exclude --exclude-dir");
  const pattern = options.value("-e --regexp -f --file") ?? options.operands.shift() ?? "";
  const data = call.readAll(options.operands);
  if (!options.has("-v --invert-match")) vouchForDigests(call, data, pattern);
  if (options.has("-q --quiet -c --count -l -L")) return call.output();
  const isEnvironment = holesOf(data).some(({ origins }) =>
    origins.some(({ source, name }) => source === "env" && name === "*"),
  );
  // One variable picked out by its exact name is that variable, not the whole environment.
  const name = /^\^(\w+)=/.exec(literal(pattern))?.[1];
  return isEnvironment && name && !options.has("-v") ? call.variable(name) : call.transform(data);
}

/** A checksum that is compared with something vouches for what it was computed from. */
export function vouchForDigests(call: Call, text: Text, expected: Text): void {
  if (known(expected) === "") return;
  for (const hole of holesOf(text)) if (hole.digestOf) call.vouch(concat({ ...hole, origins: hole.digestOf }));
}

function sed(call: Call): Text {
  const options = new Options(call.args, "-e --expression -f --file");
  const operands = options.operands.filter((operand) => operand !== "");
  const script = options.has("-e --expression -f --file") ? options.values("-e --expression") : operands.splice(0, 1);
  if (!options.has("-i --in-place")) return call.transform(call.readAll(operands), ...script);
  for (const path of operands) call.write(path, call.transform(call.read(path), ...script));
  return "";
}

function jq(call: Call): Text {
  const values: Text[] = [];
  const rest = [...call.args];
  for (let at = 0; at < rest.length; at += 1) {
    const flag = literal(rest[at]);
    if (!/^--(?:arg|argjson|rawfile|slurpfile)$/.test(flag)) continue;
    const value = rest.splice(at, 3)[2] ?? "";
    values.push(flag.endsWith("file") ? call.read(value) : value);
    at -= 1;
  }
  const [program = "", ...files] = new Options(rest, "--indent -o").operands;
  if (/(?:^|[^.\w])env(?![.\w])|\$ENV(?![.\w])/.test(show(program))) values.push(environment(call));
  const data = call.readAll(files);
  return show(program).includes("@base64d") ? call.decode(data) : call.transform(data, program, ...values);
}

function tr(call: Call): Text {
  const options = new Options(call.args);
  const [from = "", to = ""] = options.operands.map(literal);
  const data = call.input ?? "";
  if (/^\[?[a-z]-[a-z]/i.test(from) && /n-za-m/i.test(from + to)) return call.decode(data);
  const keepsOnlyWords =
    options.has("-c -C") && options.has("-d") && /^(?:[\w.-]|\[:(?:alnum|alpha|digit):\])+$/.test(from);
  return keepsOnlyWords
    ? mapHoles(call.transform(data), (hole) => ({ ...hole, alphabet: "word" }))
    : call.transform(data);
}

function count(call: Call): Text {
  call.readAll(new Options(call.args).operands);
  return mapHoles(call.output(), (hole) => ({ ...hole, alphabet: "number" }));
}

function printenv(call: Call): Text {
  const names = new Options(call.args).operands;
  if (names.length === 0) return environment(call);
  return concat(...names.map((name) => (known(name) === undefined ? environment(call) : call.variable(literal(name)))));
}

function envsubst(call: Call): Text {
  const names = [...show(call.input ?? "").matchAll(/\$\{?(\w+)/g)];
  return call.transform(call.input ?? "", ...names.map(([, name = ""]) => call.variable(name)));
}

export const TEXT_TOOLS: Table = {
  echo,
  printf,
  "cat bat less more pv type": (call) => call.readAll(new Options(call.args).operands),
  "head tail": filter("-n -c --lines --bytes"),
  "cut paste": filter("-d -f -c -b --delimiter --fields"),
  "sort uniq tac nl fold fmt column strings od hexdump shuf expand dos2unix iconv diff comm":
    filter("-k -t -w -f -o -A -S"),
  "grep egrep fgrep rg ag": grep,
  "sed gsed": sed,
  "jq yq gojq": jq,
  tr,
  wc: count,
  printenv,
  envsubst,
  "date whoami id uname hostname nproc uuidgen": (call) => mapHoles(call.output(), (hole) => ({ ...hole, not: [""] })),
};

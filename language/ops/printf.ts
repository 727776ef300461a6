import { concatAll, known, loneHole, mapLiterals, type Text } from "../text.ts";
import { toNumber, toText, type Value } from "../value.ts";
import { badValue } from "./bad_value.ts";
import { charactersOf } from "./characters.ts";
import type { ModelContext } from "./model_context.ts";

interface Verb {
  readonly letter: string;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
}

const DIRECTIVE = /%([-+0]*)([1-9]\d*)?(?:\.(\d*))?(.?)/gs;
const WIDEST = 1_000_000;
const EXACT_PLACES = 100;

/** The template as literal text and verbs, which must be as many as the values. */
function readTemplate(template: string, valueCount: number): (string | Verb)[] {
  const parts: (string | Verb)[] = [];
  let copied = 0;
  for (const { 0: whole, 1: flags = "", 2: width = "0", 3: places, 4: letter = "", index } of template.matchAll(
    DIRECTIVE,
  )) {
    const verb = { letter, flags, width: Number(width), precision: places === undefined ? undefined : Number(places) };
    if (!/^[svqdxf%]$/.test(letter))
      throw badValue("format", template, `has "${whole}", which is none of %s %v %q %d %x %f %%`);
    if (Math.max(verb.width, verb.precision ?? 0) > WIDEST)
      throw badValue("format", template, `asks for more than ${WIDEST} characters`);
    parts.push(template.slice(copied, index), letter === "%" ? "%" : verb);
    copied = index + whole.length;
  }
  const verbs = parts.filter((part) => typeof part !== "string").length;
  if (verbs !== valueCount)
    throw badValue("format", template, `takes ${verbs} ${verbs === 1 ? "value" : "values"}, not ${valueCount}`);
  return [...parts, template.slice(copied)];
}

/** As C prints it: an exact half goes to the even digit, where `toFixed` would go up. */
function fixed(magnitude: number, places: number): string {
  if (Number.isInteger(magnitude)) return `${BigInt(magnitude)}${places > 0 ? "." : ""}${"0".repeat(places)}`;
  const exact = magnitude.toFixed(EXACT_PLACES);
  if (places >= EXACT_PLACES) return exact + "0".repeat(places - EXACT_PLACES);
  const cut = exact.length - EXACT_PLACES + places;
  const kept = exact.slice(0, places === 0 ? cut - 1 : cut);
  return /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(kept) ? kept : magnitude.toFixed(places);
}

function pad(sign: string, body: string, { flags, width }: Verb): string {
  const missing = Math.max(0, width === 0 ? 0 : width - charactersOf(sign + body).length);
  if (flags.includes("-")) return sign + body + " ".repeat(missing);
  return flags.includes("0") ? sign + "0".repeat(missing) + body : " ".repeat(missing) + sign + body;
}

const isNumeric = ({ letter }: Verb): boolean => "dxf".includes(letter);

function render(verb: Verb, value: Value): string {
  const { letter, precision } = verb;
  if (!isNumeric(verb)) {
    const text = precision === undefined ? toText(value) : charactersOf(toText(value)).slice(0, precision).join("");
    return pad("", letter === "q" ? JSON.stringify(text) : text, verb);
  }
  const number = toNumber(value);
  if (number === undefined || !Number.isFinite(number) || (letter !== "f" && !Number.isInteger(number))) {
    throw badValue("format", value, `is not the ${letter === "f" ? "" : "whole "}number that %${letter} needs`);
  }
  const magnitude = Math.abs(number);
  const digits =
    letter === "f"
      ? fixed(magnitude, precision ?? 6)
      : BigInt(magnitude)
          .toString(letter === "x" ? 16 : 10)
          .padStart(precision ?? 0, "0");
  return pad(number < 0 ? "-" : verb.flags.includes("+") ? "+" : "", digits, verb);
}

export function printf(template: string, values: readonly Value[]): string {
  if (values.length === 0) return template;
  let next = 0;
  return readTemplate(template, values.length)
    .map((part) => (typeof part === "string" ? part : render(part, values[next++] ?? "")))
    .join("");
}

function renderUnknown(verb: Verb, value: Text, context: ModelContext): Text {
  if (typeof value === "string") return render(verb, value);
  const isBare = verb.width === 0 && verb.precision === undefined;
  if (!isNumeric(verb)) return isBare && verb.letter !== "q" ? value : context.derive([value]);
  if (verb.letter !== "f" || loneHole(value)?.alphabet !== "number")
    context.mayFail("bad_value", `the value may not suit %${verb.letter}`);
  const digits = context.derive([value], { alphabet: verb.letter === "x" ? "name" : "number", nonEmpty: true });
  const hasBlanks = verb.width > 0 && (verb.flags.includes("-") || !verb.flags.includes("0"));
  return hasBlanks ? concatAll([context.derive([]), digits, context.derive([])]) : digits;
}

/** `printf` in an analysis. */
export function printfModel(template: Text, values: readonly Text[], context: ModelContext): Text {
  if (values.length === 0) return template;
  const source = known(template);
  if (source === undefined) {
    context.mayFail("bad_value", "the template may not suit the values");
    return context.derive([template, ...values]);
  }
  let next = 0;
  const parts = readTemplate(source, values.length).map((part) =>
    typeof part === "string" ? part : renderUnknown(part, values[next++] ?? "", context),
  );
  return concatAll([mapLiterals(template, () => ""), ...parts]);
}

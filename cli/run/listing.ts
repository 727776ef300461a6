import {
  aliasesOf,
  type Arg,
  blankOut,
  type Command,
  createMasker,
  isPublic,
  isSecretName,
  MASK,
  type Program,
  secretSpans,
  type Span,
  spanText,
} from "../../language/mod.ts";
import { type Colors, columns, escapeLines, escapeText } from "../output/mod.ts";

export const USAGE = `perch runs the commands of a .perch file, and tells the truth about them first.

Usage:
  perch [flags] COMMAND [ARGS…]   Run a command of commands.perch, or of -f FILE
  perch --check [PATH…]           Find what cannot work
  perch --scan [PATH…]            Rate what a file could do, without running it
  perch simulate [COMMAND]        Try it on a host that you describe
  perch test [PATH…]              Run its tests
  perch --init                    Start a commands.perch

\`perch help\` lists every tool, flag and topic.
`;

function isPositional(arg: Arg): boolean {
  return arg.index !== undefined || arg.rest;
}

export function isRequired(arg: Arg): boolean {
  return !arg.optional && !arg.default && !arg.rest;
}

function argumentForm(arg: Arg): string {
  if (isPositional(arg)) return arg.name.toUpperCase() + (arg.rest ? "…" : "");
  return arg.type === "bool" ? `-${arg.name}` : `-${arg.name}=${arg.choices?.join("|") ?? arg.type.toUpperCase()}`;
}

/** Flags as they were declared, then positionals in their order. */
function inUsageOrder(command: Command): Arg[] {
  const rank = (arg: Arg) => (arg.rest ? command.args.length : (arg.index ?? -1));
  return command.args.toSorted((a, b) => rank(a) - rank(b));
}

export function usageOf(command: Command): string {
  const words = inUsageOrder(command).map((arg) => (isRequired(arg) ? argumentForm(arg) : `[${argumentForm(arg)}]`));
  return escapeText([command.name, ...words, ...(command.proxyArgs ? ["[ARGS…]"] : [])].join(" "));
}

export function shownDefault(arg: Arg): string | undefined {
  return arg.default && (isSecretName(arg.name) ? MASK : spanText(arg.default.span));
}

function argumentRow(arg: Arg): [string, string] {
  const fallback = shownDefault(arg);
  const facts = [
    arg.type,
    ...(arg.choices ? [`one of ${arg.choices.join(", ")}`] : []),
    fallback === undefined ? (isRequired(arg) ? "required" : "optional") : `default ${fallback}`,
  ];
  const term = isPositional(arg) ? `<${arg.name}${arg.rest ? "…" : ""}>` : `-${arg.name}`;
  return [escapeText(term), escapeLines(`${arg.description} (${facts.join(", ")})`.trimStart())];
}

export function publicCommands(program: Program): Command[] {
  // A file that is imported under two aliases has each command under two names.
  const named = [...program.commands].map(([name, command]) => ({ ...command, name }));
  return named.filter(isPublic).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A command's description, with its aliases and whether it is the default. */
export function summaryOf({ name, description }: Command, program: Program): string {
  const aliases = aliasesOf(program, name);
  const facts = [aliases.length > 0 && `alias ${aliases.join(", ")}`, program.default?.text === name && "default"];
  return facts.some(Boolean) ? `${description} (${facts.filter(Boolean).join("; ")})`.trimStart() : description;
}

/** The bindings that are meant to be overridden, each with its default as it is written. */
function defaultRows(program: Program): [string, string][] {
  const defaults = [...program.globals.values()].filter(({ isDefault }) => isDefault);
  const redact = defaults.length > 0 ? blankOut(secretSpans(program)) : undefined;
  return defaults.map(({ name, value }) => [
    name.text,
    escapeText(`default ${spanText(redact?.(value.span) ?? value.span)}`),
  ]);
}

/** The file's name, version and purpose, and its public commands with their arguments. */
export function renderListing(program: Program, launcher: string, colors: Colors): string {
  const rows = publicCommands(program).flatMap((command): [string, string][] => [
    [escapeText(command.name), escapeLines(summaryOf(command, program))],
    ...inUsageOrder(command)
      .map(argumentRow)
      .map(([term, text]): [string, string] => [`  ${term}`, text]),
  ]);
  if (program.catch) rows.push(["(any other)", escapeLines(program.catch.description)]);
  const paint = (term: string) => (term.startsWith(" ") ? term : colors.cyan(term));
  const title = escapeText(`${program.name} ${program.version}`.trim());
  const heading = [title && colors.bold(title), escapeLines(program.about)].filter(Boolean).join("\n");
  const values = defaultRows(program);
  const more = launcher === "perch" ? ", and `perch help` perch itself" : "";
  return [
    heading && `${heading}\n`,
    rows.length > 0 ? `${colors.bold("Commands:")}\n${columns(rows, paint)}` : "This file has no public commands.\n",
    values.length > 0 && `${colors.bold("Values, for --set NAME=VALUE:")}\n${columns(values, paint)}`,
    `\`${launcher} COMMAND --help\` describes a command${more}.\n`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** A line with these parts of the file as they are written, if there are any. */
function written(label: string, parts: readonly { span: Span }[], separator: string): string[] {
  const text = createMasker().mask(parts.map(({ span }) => spanText(span)).join(separator));
  return parts.length > 0 ? [`${label}: ${escapeText(text)}\n`] : [];
}

export function renderCommandHelp(command: Command, launcher: string, colors: Colors): string {
  const platforms = [...command.requireOs, ...command.requireArch].map(({ text }) => text);
  return [
    command.description && `${escapeLines(command.description)}\n`,
    `${colors.bold("Usage:")} ${launcher} ${usageOf(command)}\n`,
    command.args.length > 0 &&
      `${colors.bold("Arguments:")}\n${columns(inUsageOrder(command).map(argumentRow), colors.cyan)}`,
    ...written("Needs", command.needs, ", "),
    ...written("Sources", command.sources, " "),
    ...written("Generates", command.generates, " "),
    platforms.length > 0 && `Runs only on: ${escapeText(platforms.join(", "))}\n`,
  ]
    .filter(Boolean)
    .join("\n");
}

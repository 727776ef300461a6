// A program as clients are told of it. Values are given as the source spells them, so no host variable is filled in.
import { reportedSecrets, type Risk, type ScanReport } from "../../analyzer/mod.ts";
import {
  type Arg,
  type ArgType,
  blankOut,
  type Call,
  createMasker,
  isSecretName,
  MASK,
  type Program,
  type Redactor,
  secretSpans,
  spanText,
  toText,
  type Word,
} from "../../language/mod.ts";
import type { Rated } from "../scan/mod.ts";
import { publicCommands } from "./request.ts";

export interface ArgInfo {
  readonly name: string;
  readonly type: ArgType;
  readonly description: string;
  readonly default: string | number | boolean | null;
  readonly has_default: boolean;
  readonly optional: boolean;
  readonly index: number | null;
  readonly rest: boolean;
  readonly choices: readonly string[] | null;
  /** Its name says that its value is a secret. */
  readonly secret: boolean;
}

export interface CommandInfo {
  readonly name: string;
  readonly description: string;
  readonly args: readonly ArgInfo[];
  readonly proxy_args: boolean;
  readonly risk: Risk | null;
}

export interface ProgramInfo {
  readonly name: string;
  readonly description: string;
  readonly version: string;
  readonly path: string;
  readonly globals: Readonly<Record<string, string>>;
  /** Whether the file has a `catch` block. A server never runs it. */
  readonly catch: boolean;
  readonly commands: readonly CommandInfo[];
}

/** A server hides whatever is named or labelled as a secret, as well as what a scan reports. */
export function serverRedactor(program: Program, report: ScanReport | undefined): Redactor {
  return blankOut([...(report ? reportedSecrets(report) : []), ...secretSpans(program)]);
}

function shown(value: Word | Call, redact: Redactor): string {
  const source = spanText(value.span);
  if (spanText(redact(value.span)) !== source) return MASK;
  return value.kind === "literal" ? toText(value.value) : source.replace(/^(["'`])(.*)\1$/s, "$2");
}

function givenValue({ given }: Program, name: string): string | undefined {
  const value = given?.get(name);
  return value !== undefined && isSecretName(name) ? MASK : value && createMasker().mask(value);
}

/** Text that is not of the type, such as a placeholder or a mask, stays text. */
export function typedValue(type: ArgType, text: string): string | number | boolean {
  if (type === "bool" && /^(true|false|0|1)$/.test(text)) return text === "true" || text === "1";
  return (type === "int" || type === "float") && /^[-+]?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

function describeArg(arg: Arg, redact: Redactor): ArgInfo {
  const { name, type, description, optional, index = null, rest, choices = null } = arg;
  const value = arg.default ? typedValue(type, shown(arg.default, redact)) : null;
  return {
    name,
    type,
    description,
    default: value,
    has_default: value !== null,
    optional,
    index,
    rest,
    choices,
    secret: isSecretName(name),
  };
}

/** Public commands only, and with secrets masked. */
export function describeProgram({ file, report }: Rated): ProgramInfo {
  const { program } = report;
  const redact = serverRedactor(program, report);
  const risks = new Map(report.commands.map(({ command, risk }) => [command, risk]));
  return {
    name: program.name,
    description: program.about,
    version: program.version,
    path: file,
    globals: Object.fromEntries(
      [...program.globals].map(([name, { value }]) => [name, givenValue(program, name) ?? shown(value, redact)]),
    ),
    catch: program.catch !== undefined,
    commands: publicCommands(program).map(([name, command]) => ({
      name,
      description: command.description,
      args: command.proxyArgs ? [] : command.args.map((arg) => describeArg(arg, redact)),
      proxy_args: command.proxyArgs,
      risk: risks.get(command) ?? null,
    })),
  };
}

// What must be true of the machine before a command starts.
import {
  type Command,
  type EnvRequirement,
  matchesOs,
  type Name,
  PerchError,
  type Requirements,
  type Span,
} from "../../language/mod.ts";
import { located } from "../errors.ts";
import { searchFolders } from "../folders.ts";
import type { Scope } from "../scope.ts";
import { checkPin, expectedDigests, findDeclared } from "./pins.ts";

function unmet(message: string, span: Span, help?: string): PerchError {
  return new PerchError("requirement_unmet", message, { span, help, op: "requires" });
}

function platformProblem(subject: string, listed: readonly Name[], actual: string): PerchError[] {
  const [first] = listed;
  if (!first || listed.some(({ text }) => text === actual || (text === "unix" && matchesOs(text, actual)))) return [];
  return [
    unmet(`${subject} requires ${listed.map(({ text }) => text).join(" or ")}, and this is ${actual}`, first.span),
  ];
}

/** `require_os` and `require_arch`. */
export function checkPlatform({ run: { machine } }: Scope, { name, requireOs, requireArch }: Command): void {
  const [problem] = [
    ...platformProblem(name, requireOs, machine.os),
    ...platformProblem(name, requireArch, machine.arch),
  ];
  if (problem) throw problem;
}

const foldersOf = ({ run }: Scope, { manifest, command }: Requirements): string[] =>
  command ? searchFolders(run, manifest.path) : [];

export function unsetVariable({ name, span }: EnvRequirement): PerchError {
  return unmet(`the required variable ${name} is unset or empty`, span, "set it, or mark its entry `optional`");
}

function missing(scope: Scope, block: Requirements, isSet: (entry: EnvRequirement, block: Requirements) => boolean) {
  const { run } = scope;
  const { manifest, command } = block;
  const programs = manifest.bin.filter(
    (entry) => !entry.optional && !findDeclared(run, entry, foldersOf(scope, block)),
  );
  return [
    ...platformProblem(command?.name ?? "the file", manifest.os, run.machine.os),
    ...platformProblem(command?.name ?? "the file", manifest.arch, run.machine.arch),
    ...programs.map(({ name, span }) =>
      unmet(`the required program "${name}" was not found`, span, "install it, or mark its entry `optional`"),
    ),
    ...manifest.env.filter((entry) => !entry.optional && !isSet(entry, block)).map(unsetVariable),
  ];
}

/** Names everything that is missing at once, and then checks the pins. */
export function preflight(
  scope: Scope,
  blocks: readonly Requirements[],
  isSet: (entry: EnvRequirement, block: Requirements) => boolean,
): void {
  const problems = blocks.flatMap((block) => missing(scope, block, isSet));
  const [first] = problems;
  if (first?.span) throw unmet([...new Set(problems.map(({ message }) => message))].join("; "), first.span, first.help);
  for (const block of blocks) {
    for (const entry of block.manifest.bin.filter(({ hash, hashFile }) => hash ?? hashFile)) {
      try {
        const file = entry.optional ? undefined : findDeclared(scope.run, entry, foldersOf(scope, block));
        if (file) checkPin(scope, entry, file);
        else expectedDigests(scope, entry);
      } catch (error) {
        throw located(error, entry.span, "requires");
      }
    }
  }
}

// What must be true of the machine before a command starts.
import { type Command, type Manifest, matchesOs, type Name, PerchError, type Span } from "../../language/mod.ts";
import { located } from "../errors.ts";
import type { Scope } from "../scope.ts";
import { startVariable } from "../variables.ts";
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

function missing({ run }: Scope, manifest: Manifest): PerchError[] {
  const programs = manifest.bin.filter((entry) => !entry.optional && !findDeclared(run, entry));
  const variables = manifest.env.filter(({ name, optional }) => !optional && !startVariable(run, name));
  return [
    ...platformProblem("the file", manifest.os, run.machine.os),
    ...platformProblem("the file", manifest.arch, run.machine.arch),
    ...programs.map(({ name, span }) =>
      unmet(`the required program "${name}" was not found`, span, "install it, or mark its entry `optional`"),
    ),
    ...variables.map(({ name, span }) =>
      unmet(`the required variable ${name} is unset or empty`, span, "set it, or mark its entry `optional`"),
    ),
  ];
}

/** Names everything that is missing at once, and then checks the pins. */
export function preflight(scope: Scope): void {
  const { manifest } = scope.run.program;
  if (!manifest) return;
  const problems = missing(scope, manifest);
  const [first] = problems;
  if (first?.span) throw unmet(problems.map(({ message }) => message).join("; "), first.span, first.help);
  for (const entry of manifest.bin.filter(({ hash, hashFile }) => hash ?? hashFile)) {
    try {
      const file = entry.optional ? undefined : findDeclared(scope.run, entry);
      if (file) checkPin(scope, entry, file);
      else expectedDigests(scope, entry);
    } catch (error) {
      throw located(error, entry.span, "requires");
    }
  }
}

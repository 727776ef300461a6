// `${name}` where no binding has that name: an environment variable, or an error.
import {
  type Abstract,
  allRequirements,
  expectsVariable,
  looksLikeVariable,
  Pattern,
  readsEnv,
  type Span,
} from "../../language/mod.ts";
import { hostVariable } from "../host/host_facts.ts";
import { mayComeFromEnvFile } from "../host/surroundings.ts";
import { inheritedVariable, setByFile } from "../host/variables.ts";
import { isLeftToEnvFile, mayBeMissingFromEnvFile } from "../models/env_files.ts";
import { gate, objectionsTo } from "../models/gate.ts";
import type { Case } from "../solver/case.ts";
import { unknownText } from "../solver/holes.ts";

function unresolved(current: Case, name: string, span: Span): Abstract {
  const message = `\${${name}} is neither bound nor set`;
  if (looksLikeVariable(name)) {
    const obstacle = { source: "host", need: { kind: "env", name }, help: `set ${name}` } as const;
    current.failAndRecover("unresolved_var", message, { span, name, obstacle });
  } else current.failAndRecover("unresolved_var", message, { span, name, fault: "unresolved-name" });
  return unknownText(current, "env", name);
}

/** A name with a lower-case letter is read from the host only if that is permitted and it is known to be set. */
function lowerCaseVariable(current: Case, name: string, span: Span): Abstract {
  const { host, program } = current.analysis;
  const effect = readsEnv(name);
  if (!/^\w+$/.test(name) || objectionsTo(current, [effect]).length > 0) return unresolved(current, name, span);
  current.emit({ kind: "effect", effect });
  const listed = [
    ...(allRequirements(program)?.env.map((entry) => entry.name) ?? []),
    ...(current.analysis.settings.flags?.env ?? []),
  ];
  const isExpected = host.setsVariable(name) || expectsVariable(listed, name);
  return (isExpected ? hostVariable(current, name) : undefined) ?? unresolved(current, name, span);
}

function envFileVariable(current: Case, name: string, span: Span): Abstract {
  const { host } = current.analysis;
  if (!looksLikeVariable(name)) {
    if (objectionsTo(current, [readsEnv(name)]).length === 0) gate(current, [readsEnv(name)], { span });
    mayBeMissingFromEnvFile(current, name, span, "unresolved-name");
  } else if (!isLeftToEnvFile(current, name, span)) {
    gate(current, [readsEnv(name)], { span });
    if (host.isDescribed ? host.variable(name) === false : current.context.catching)
      mayBeMissingFromEnvFile(current, name, span);
  }
  return inheritedVariable(current, name) ?? "";
}

export function placeholderVariable(current: Case, name: string, span: Span): Abstract {
  const own = setByFile(current, name);
  if (own !== undefined) return own === false ? unresolved(current, name, span) : own;
  if (/^\w+$/.test(name) && mayComeFromEnvFile(current, name)) return envFileVariable(current, name, span);
  if (!looksLikeVariable(name)) return lowerCaseVariable(current, name, span);
  gate(current, [readsEnv(name)], { span });
  const value = inheritedVariable(current, name);
  if (value instanceof Pattern && !current.analysis.host.isDescribed && current.context.catching)
    current.mayFail("unresolved_var", `\${${name}} may be unset`, { span });
  return value ?? unresolved(current, name, span);
}

import type { CheckRule } from "../rule.ts";
import { arity } from "./arity.ts";
import { badCall } from "./bad_call.ts";
import { badLiteral } from "./bad_literal.ts";
import { literalPattern } from "./literal_pattern.ts";
import { duplicateName, importRule, indentation, limit, recursion, syntax } from "./loading.ts";
import { maybeUnbound } from "./maybe_unbound.ts";
import { missingSource } from "./missing_source.ts";
import { binNotDeclared, envNotDeclared, hostNotDeclared, readNotDeclared, writeNotDeclared } from "./not_declared.ts";
import { overwrittenBinding } from "./overwritten_binding.ts";
import { sandboxViolation } from "./sandbox_violation.ts";
import {
  constantCondition,
  emptyOutput,
  endlessLoop,
  notPortable,
  pathState,
  singleRound,
  undefinedFunction,
  valueAsCommand,
} from "./scripts.ts";
import { shadowedName } from "./shadowed_name.ts";
import { type } from "./type.ts";
import { unknownErrorKind } from "./unknown_error_kind.ts";
import { unknownOp } from "./unknown_op.ts";
import { unreachable } from "./unreachable.ts";
import { unresolvedName } from "./unresolved_name.ts";
import { unsafeRemoval } from "./unsafe_removal.ts";
import { unusedBinding } from "./unused_binding.ts";
import { unusedIgnore } from "./unused_ignore.ts";
import { unusedRequirement } from "./unused_requirement.ts";

/** Every code that `--check` can report, errors first. */
export const CHECK_RULES: readonly CheckRule[] = [
  syntax,
  unknownOp,
  unresolvedName,
  arity,
  type,
  badCall,
  badLiteral,
  unsafeRemoval,
  duplicateName,
  recursion,
  importRule,
  limit,
  binNotDeclared,
  hostNotDeclared,
  envNotDeclared,
  readNotDeclared,
  writeNotDeclared,
  sandboxViolation,
  pathState,
  undefinedFunction,
  maybeUnbound,
  unreachable,
  constantCondition,
  endlessLoop,
  singleRound,
  valueAsCommand,
  emptyOutput,
  notPortable,
  literalPattern,
  missingSource,
  unusedBinding,
  unusedRequirement,
  shadowedName,
  overwrittenBinding,
  indentation,
  unknownErrorKind,
  unusedIgnore,
];

// Lowers the `hooks` and `bundle` blocks.
import type { BundleEntry, Hook, HookTiming } from "../ir.ts";
import { findOp, OPS } from "../ops/mod.ts";
import { HOOK_CATEGORIES } from "../semantics/mod.ts";
import { expectForm } from "./forms.ts";
import { declared, pathAndAlias, type Unit } from "./imports.ts";
import { type Line, lineSpan, spanOf } from "./lines.ts";
import { complain, didYouMean, mention, refuse, type Report } from "./report.ts";
import type { Scope } from "./scope.ts";
import { writtenText } from "./words.ts";

const TIMINGS: readonly HookTiming[] = ["before", "after", "on_error"];

function entriesOf(unit: Unit, block: "hooks" | "bundle", report: Report): Line[] {
  const lines = declared(unit, block).flatMap((opener) => opener.body ?? []);
  return lines.filter((line) => expectForm(line, block, report) !== undefined);
}

/** The invoked file's hooks. Those of other files are only checked for their form. */
export function lowerHooks([root, ...imported]: readonly [Unit, ...Unit[]], scope: Scope): Hook[] {
  for (const unit of imported) entriesOf(unit, "hooks", scope.report);
  return entriesOf(root, "hooks", scope.report).flatMap((line) => lowerHook(line, scope) ?? []);
}

function lowerHook(line: Line, scope: Scope): Hook | undefined {
  const [keyword, aim, name] = line.shape.words;
  const timing = TIMINGS.find((known) => known === keyword?.bare);
  if (!timing || !aim || !name) return undefined;
  const target = writtenText(aim);
  if (!HOOK_CATEGORIES.includes(target) && !findOp(target)) {
    const near = didYouMean(target, [...HOOK_CATEGORIES, ...OPS.map((op) => op.name)]);
    complain(scope.report, {
      code: "unknown-op",
      message: `this hook never fires: ${mention(target)} is neither an op nor an effect`,
      span: spanOf(line, aim),
      help: near ?? `name an op, or one of ${HOOK_CATEGORIES.join(", ")}`,
    });
  }
  const handler = scope.callee(writtenText(name));
  if (handler?.kind === "command") return { span: lineSpan(line), timing, target, handler };
  // A hook may be a security check, so the file must not run if its handler is missing.
  const message = `the hook's handler ${mention(writtenText(name))} is no command of this file`;
  refuse(scope.report, {
    code: "unknown-op",
    message,
    span: spanOf(line, name),
    help: "define it as a `private` command",
  });
  return undefined;
}

export function lowerBundle(units: readonly Unit[], report: Report): BundleEntry[] {
  return units
    .flatMap((unit) => entriesOf(unit, "bundle", report))
    .flatMap((line) => {
      const found = pathAndAlias(line, "bundle", report);
      return found ? [{ span: lineSpan(line), path: writtenText(found.path), alias: found.alias }] : [];
    });
}

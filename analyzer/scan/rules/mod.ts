// The scan's rules. Most judge one fact at a time; a few judge the source text or the manifest as a whole.
import { copyWith, type Program, type Span } from "../../../language/mod.ts";
import type { AnalysisResult, Fact, FactOf } from "../../facts.ts";
import { wordsOf } from "../fact_places.ts";
import { argumentPassthrough } from "./argument_passthrough.ts";
import { broadManifest } from "./broad_manifest.ts";
import { credentialRead } from "./credential_read.ts";
import { dataLoss } from "./data_loss.ts";
import { destructive } from "./destructive.ts";
import { dynamicProgram } from "./dynamic_program.ts";
import { envFileCode } from "./env_file_code.ts";
import { hardcodedSecret } from "./hardcoded_secret.ts";
import { insecureTransport } from "./insecure_transport.ts";
import { noManifest } from "./no_manifest.ts";
import { obfuscation } from "./obfuscation.ts";
import { opaqueCode } from "./opaque_code.ts";
import { persistence } from "./persistence.ts";
import { privilegeEscalation } from "./privilege_escalation.ts";
import { remoteChange } from "./remote_change.ts";
import { remoteCode } from "./remote_code.ts";
import { reverseShell } from "./reverse_shell.ts";
import { secretExfiltration } from "./secret_exfiltration.ts";
import { secretExposure } from "./secret_exposure.ts";
import { shellInjection } from "./shell_injection.ts";
import { undeclaredUse } from "./undeclared_use.ts";
import { unsafeRemoval } from "./unsafe_removal.ts";
import { unusedRequirement } from "./unused_requirement.ts";
import { unverifiedInstall } from "./unverified_install.ts";
import type { Hit, Occurrence, Rule } from "./rule.ts";

export { exceedsSafe } from "./exceeds_safe.ts";
export type { Occurrence, Rule, Severity } from "./rule.ts";

/** Worst first. */
export const RULES: readonly Rule[] = [
  remoteCode,
  secretExfiltration,
  shellInjection,
  dynamicProgram,
  privilegeEscalation,
  persistence,
  destructive,
  obfuscation,
  reverseShell,
  unverifiedInstall,
  credentialRead,
  secretExposure,
  hardcodedSecret,
  dataLoss,
  remoteChange,
  insecureTransport,
  argumentPassthrough,
  opaqueCode,
  undeclaredUse,
  broadManifest,
  noManifest,
  envFileCode,
  unusedRequirement,
  unsafeRemoval,
];

type FactJudge = (fact: Fact, program: Program) => Hit | undefined;

const judgesByKind = new Map<Fact["kind"], readonly { readonly rule: Rule; readonly judge: FactJudge }[]>();

function judgesFor(kind: Fact["kind"]) {
  let judges = judgesByKind.get(kind);
  if (!judges) {
    // Each is given only facts of its own kind.
    const all = RULES.map((rule) => ({ rule, judge: rule.judgeFact?.[kind] as FactJudge }));
    judgesByKind.set(kind, (judges = all.filter(({ judge }) => judge)));
  }
  return judges;
}

export function findRule(id: string): Rule | undefined {
  return RULES.find((rule) => rule.id === id);
}

function occurrence({ id, severity, fix }: Rule, hit: Hit, span: Span): Occurrence {
  const { message, subject, cause = subject } = hit;
  const trace = [...(hit.from ?? []), { span, note: message }];
  const where = { span, statement: span, inScript: false };
  return { rule: id, severity, message, fix: hit.fix ?? fix, ...where, trace, subject, cause };
}

/** The subject holds the command's words, so that an edit of them is new to a baseline. */
function occurrenceInScript(rule: Rule, hit: Hit, statement: Span, span: Span): Occurrence {
  const found = occurrence(rule, hit, span);
  // A script that is scanned by itself has an empty statement.
  const entrance = statement.end > statement.start ? [{ span: statement, note: "the script is run from here" }] : [];
  const steps = found.trace.filter((step) => step.span === span || step.span.end > step.span.start);
  return copyWith(found, {
    fix: rule.fixInScript ?? found.fix,
    statement,
    inScript: true,
    trace: [...entrance, ...steps],
    subject: `${hit.subject} in ${wordsOf(span)}`,
  });
}

function occurrenceOf(rule: Rule, hit: Hit, fact: Fact): Occurrence {
  const { span, scriptLine } = fact;
  return copyWith(scriptLine ? occurrenceInScript(rule, hit, span, scriptLine) : occurrence(rule, hit, span), { fact });
}

/** What the rules say of the text of a script that the file runs. */
function judgeScript({ file, span }: FactOf<"script">, program: Program): Occurrence[] {
  if (file.path === program.script?.path) return [];
  return RULES.flatMap((rule) =>
    Array.from(rule.judgeText?.(file) ?? [], (hit) => occurrenceInScript(rule, hit, span, hit.span)),
  );
}

/** What the rules say of one fact. Several facts may give the same: equal rule, span and subject. */
export function judgeFact(fact: Fact, program: Program): Occurrence[] {
  const found = fact.kind === "script" ? judgeScript(fact, program) : [];
  judgesFor(fact.kind).forEach(({ rule, judge }) => {
    const hit = judge(fact, program);
    if (hit) found.push(occurrenceOf(rule, hit, fact));
  });
  return found;
}

/** What the rules say of the source text, the manifest and the facts as a whole. */
export function judgeFile(analysis: AnalysisResult, facts: readonly Fact[]): Occurrence[] {
  const { files, script } = analysis.program;
  const place = (rule: Rule, hit: Hit, span: Span): Occurrence =>
    script ? occurrenceInScript(rule, hit, { file: script, start: 0, end: 0 }, span) : occurrence(rule, hit, span);
  return RULES.flatMap((rule) => {
    const inText = files.flatMap((file) => [...(rule.judgeText?.(file) ?? [])]);
    return [
      ...[...inText, ...(rule.judgeFile?.(analysis) ?? [])].map((hit) => place(rule, hit, hit.span)),
      ...Array.from(rule.judgeFacts?.(facts) ?? [], (hit) => occurrenceOf(rule, hit, hit.fact)),
    ];
  });
}

// The scan's rules. Most judge one fact at a time; a few judge the source text or the manifest as a whole.
import { positionOf, type Program, type Span, spanText } from "../../../language/mod.ts";
import type { AnalysisResult, Fact } from "../../facts.ts";
import { argumentPassthrough } from "./argument_passthrough.ts";
import { broadManifest } from "./broad_manifest.ts";
import { credentialRead } from "./credential_read.ts";
import { destructive } from "./destructive.ts";
import { dynamicProgram } from "./dynamic_program.ts";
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
import type { Finding, Hit, Rule } from "./rule.ts";

export { exceedsSafe } from "./exceeds_safe.ts";
export type { Finding, Rule, Severity, TraceStep } from "./rule.ts";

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
  credentialRead,
  secretExposure,
  hardcodedSecret,
  remoteChange,
  insecureTransport,
  argumentPassthrough,
  opaqueCode,
  undeclaredUse,
  broadManifest,
  noManifest,
  unusedRequirement,
  unsafeRemoval,
];

export function findRule(id: string): Rule | undefined {
  return RULES.find((rule) => rule.id === id);
}

function finding({ id, severity, fix }: Rule, hit: Hit, span: Span): Finding {
  const trace = [...(hit.from ?? []), { span, note: hit.message }];
  return { rule: id, severity, message: hit.message, fix: hit.fix ?? fix, span, trace, subject: hit.subject };
}

/** The message says where in the script. The subject holds the words there, so that an edit of them is a new finding. */
function findingInScript(rule: Rule, hit: Hit, span: Span, scriptLine: Span): Finding {
  const message = `${hit.message} (${scriptLine.file.path}, line ${positionOf(scriptLine).line})`;
  const words = spanText(scriptLine).replace(/(?:\\\n|\s)+/g, " ");
  return { ...finding(rule, { ...hit, message, subject: `${hit.subject} in ${words}` }, span), scriptLine };
}

/** The findings of one fact. Several facts may give the same one: equal rule, span and subject. */
export function judgeFact(fact: Fact, program: Program): Finding[] {
  const findings: Finding[] = [];
  const { span, scriptLine } = fact;
  for (const rule of RULES) {
    const hit = rule.judgeFact?.(fact, program);
    if (hit) findings.push(scriptLine ? findingInScript(rule, hit, span, scriptLine) : finding(rule, hit, span));
    if (fact.kind !== "script") continue;
    for (const inText of rule.judgeText?.(fact.file) ?? [])
      findings.push(findingInScript(rule, inText, span, inText.span));
  }
  return findings;
}

/** The findings that belong to the source text or the manifest. */
export function judgeFile(analysis: AnalysisResult): Finding[] {
  return RULES.flatMap((rule) => {
    const inText = analysis.program.files.flatMap((file) => [...(rule.judgeText?.(file) ?? [])]);
    return [...inText, ...(rule.judgeFile?.(analysis) ?? [])].map((hit) => finding(rule, hit, hit.span));
  });
}

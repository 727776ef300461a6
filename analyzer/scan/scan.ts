import {
  type Command,
  type Note,
  once,
  type Program,
  readsEnv,
  type SourceFile,
  type Template,
} from "../../language/mod.ts";
import { analyze } from "../analyze.ts";
import type { Activation, AnalysisResult, Fact, ScriptCoverage } from "../facts.ts";
import { gapsIn } from "../gaps.ts";
import { SCAN } from "../presets.ts";
import type { Settings } from "../settings.ts";
import { allFacts, reachableFrom, summarise, union } from "./call_graph.ts";
import { commandsToRate, createOwnerFinder } from "./commands.ts";
import { doubtfulEntries, hidesEffects } from "./data_as_syntax.ts";
import { type Declared, describeManifest } from "./declared.ts";
import { createFactPlaces } from "./fact_places.ts";
import { createFindingList, type Finding, type FindingList } from "./findings.ts";
import { type Inferred, inferFrom, type Reach, reachOf } from "./inferred.ts";
import {
  describePowers,
  NO_TRAITS,
  NOT_FOLLOWED,
  rate,
  type Rating,
  type Traits,
  traitsOfFacts,
  traitsOfFinding,
} from "./rating.ts";
import { recommendFlags } from "./recommend.ts";
import { createReview, type Review } from "./review/mod.ts";
import { judgeFact, judgeFile, type Occurrence } from "./rules/mod.ts";
import { addSavedReading } from "./saved_reading.ts";
import { unfollowedParts } from "./unfollowed.ts";
import { hasUnknownReach, type Use, usesOf } from "./uses.ts";

export interface ScanOptions extends Pick<Settings, "scriptDirectory" | "hints" | "readScript"> {
  /** Lets `# perch-ignore RULE` silence a finding. Off by default: a file under review cannot vouch for itself. */
  readonly trustIgnores?: boolean;
  /** The host variables that loading read to fill the paths of imports. */
  readonly importVariables?: readonly string[];
}

/** A command's rating includes what it calls. */
export interface CommandRating extends Rating {
  readonly name: string;
  readonly command: Command;
  /** Worked out on request, since the lists of all commands together can be far longer than the file. */
  inferred(): Inferred;
}

/** What a file reaches. */
interface FileReach {
  readonly inferred: Inferred;
  /** `inferred` without the `*` that stands for programs and code of unknown reach. */
  readonly described: Inferred;
  /** The part of `inferred` that the manifest refuses. */
  readonly undeclared: Reach;
}

/** Its functions work on request, since a summary of many files needs none of them. */
export interface ScanReport extends Rating {
  readonly program: Program;
  /** The program's files, then the scripts that it runs. */
  readonly files: readonly SourceFile[];
  readonly scripts: readonly ScriptCoverage[];
  readonly review: Review;
  /** The first finding of each rule, worst first, and then the powers. */
  readonly reasons: readonly string[];
  /** What rules out `safe`, findings aside: "starts programs", "writes files". */
  readonly powers: readonly string[];
  readonly declared: Declared;
  readonly reach: () => FileReach;
  /** Worst first. */
  readonly findings: readonly Finding[];
  /** What trusted ignore comments silenced. */
  readonly ignored: readonly Finding[];
  /** Where the analysis gave up or ran out of budget, and the lines that cannot work. */
  readonly gaps: readonly Note[];
  readonly commands: readonly CommandRating[];
  /** The tightest flags under which every command still works, as argv words. */
  readonly recommended: () => readonly string[];
}

const joinTraits = (parts: readonly Traits[]): Traits => parts.reduce((all, traits) => all | traits, NO_TRAITS);

function usesOfAll(facts: readonly Fact[]): ReadonlySet<Use> {
  const uses = new Set<Use>();
  facts.forEach((fact) => usesOf(fact).forEach((use) => uses.add(use)));
  return uses;
}

/** Runs the rules into `findings`, and gives the traits of the whole file and of each activation with its callees. */
function judge(
  analysis: AnalysisResult,
  all: readonly Fact[],
  findings: FindingList,
  unfollowed: ReadonlyMap<Activation, unknown>,
): { file: Traits; byActivation: Map<Activation, Traits> } {
  const { program, activations, topLevel } = analysis;
  const record = (finding: Occurrence): Traits => (findings.add(finding) ? traitsOfFinding(finding) : NO_TRAITS);
  const judgeFacts = (facts: readonly Fact[]): Traits => {
    let traits = traitsOfFacts(facts);
    const report = (finding: Occurrence): void => void (traits |= record(finding));
    facts.forEach((fact) => judgeFact(fact, program).forEach(report));
    return traits;
  };

  let file = judgeFacts(topLevel);
  const ownerOf = createOwnerFinder(program);
  const inText = new Map<Command | Template, Traits>();
  for (const finding of judgeFile(analysis, all)) {
    const traits = record(finding);
    file |= traits;
    // The low rules are about the manifest, so they count against no command, wherever they point.
    const owner = finding.severity === "low" ? undefined : ownerOf(finding.statement);
    if (owner) inText.set(owner, traits | (inText.get(owner) ?? NO_TRAITS));
  }
  const own = (activation: Activation): Traits =>
    judgeFacts(activation.facts) |
    (inText.get(activation.callee) ?? NO_TRAITS) |
    (unfollowed.has(activation) ? NOT_FOLLOWED : NO_TRAITS);
  const byActivation = summarise(activations, own, joinTraits);
  return { file: file | joinTraits([...byActivation.values()]), byActivation };
}

function rateCommands(analysis: AnalysisResult, traits: ReadonlyMap<Activation, Traits>): CommandRating[] {
  let uses: ReadonlyMap<Activation, ReadonlySet<Use>> | undefined;
  return commandsToRate(analysis).map(({ name, command, activations }) => ({
    name,
    command,
    ...rate(joinTraits(activations.flatMap((activation) => traits.get(activation) ?? []))),
    inferred() {
      uses ??= summarise(analysis.activations, ({ facts }) => usesOfAll(facts), union);
      const reached = union(activations.flatMap((activation) => uses?.get(activation) ?? []));
      return inferFrom(reached, command.kind === "catch" && reached.has("forwards "));
    },
  }));
}

function catchForwards({ entries }: AnalysisResult): boolean {
  const roots = entries.filter(({ role }) => role === "catch").map(({ activation }) => activation);
  return [...reachableFrom(roots)].some(({ facts }) => usesOfAll(facts).has("forwards "));
}

function isUndeclared(fact: Fact): boolean {
  if (fact.kind !== "effect" || !fact.objections) return false;
  return fact.objections.some(({ source, verdict }) => source === "manifest" && verdict === "refused");
}

function reachOfFile(analysis: AnalysisResult, facts: readonly Fact[]): FileReach {
  const [described, unknown, undeclared] = [new Set<Use>(), new Set<Use>(), new Set<Use>()];
  facts.forEach((fact) =>
    usesOf(fact).forEach((use) => {
      (hasUnknownReach(fact) ? unknown : described).add(use);
      if (isUndeclared(fact)) undeclared.add(use);
    }),
  );
  const forwards = catchForwards(analysis);
  return {
    inferred: inferFrom(union([described, unknown]), forwards),
    described: inferFrom(described, forwards),
    undeclared: reachOf(inferFrom(undeclared, false)),
  };
}

function filesOf(program: Program, facts: readonly Fact[]): SourceFile[] {
  const files = new Set(program.files);
  facts.forEach((fact) => {
    const script = fact.kind === "script" ? fact.file : fact.scriptLine?.file;
    if (script) files.add(script);
  });
  return [...files];
}

function firstOfEachRule(findings: readonly Finding[]): string[] {
  const reasons = new Map<string, string>();
  for (const { rule, message } of findings) if (!reasons.has(rule)) reasons.set(rule, `${rule}: ${message}`);
  return [...reasons.values()];
}

/** The analysis starts after loading, but a variable in an import's path is read, and gated by `--env`, like any other. */
function withImportReads(analysis: AnalysisResult, names: readonly string[]): AnalysisResult {
  const span = { file: analysis.program.root, start: 0, end: 0 };
  const reads = names.map((name): Fact => ({ kind: "effect", effect: readsEnv(name), span, op: "import" }));
  return { ...analysis, topLevel: [...analysis.topLevel, ...reads] };
}

/** Audits a program that has loaded without a fatal diagnostic. Nothing runs. */
export function scan(program: Program, options: ScanOptions = {}): ScanReport {
  const { trustIgnores = false, importVariables = [], ...settings } = options;
  const audit = (dataAsSyntax: boolean) => {
    const analysis = withImportReads(analyze(program, SCAN, { ...settings, dataAsSyntax }), importVariables);
    addSavedReading(analysis, settings);
    const places = createFactPlaces(analysis);
    const list = createFindingList(program, places, trustIgnores);
    const facts = allFacts(analysis.topLevel, analysis.activations);
    const unfollowed = unfollowedParts(analysis);
    return { analysis, facts, places, list, unfollowed, traits: judge(analysis, facts, list, unfollowed) };
  };
  const usual = audit(false);
  const doubtful = doubtfulEntries(usual.analysis, usual.traits.byActivation);
  const strict = doubtful.length > 0 ? audit(true) : undefined;
  const { analysis, facts, places, list, unfollowed, traits } =
    strict && hidesEffects(doubtful, strict.analysis) ? strict : usual;
  const findings = list.sorted();
  const ignored = list.silenced();
  const powers = describePowers(traits.file);
  return {
    program,
    files: filesOf(program, facts),
    scripts: analysis.scripts,
    review: createReview(analysis, facts, places, [...findings, ...ignored], settings),
    ...rate(traits.file),
    reasons: [...firstOfEachRule(findings), ...powers],
    powers,
    declared: describeManifest(program, analysis.entries),
    reach: once(() => reachOfFile(analysis, facts)),
    findings,
    ignored,
    gaps: gapsIn(facts, [...unfollowed.values()].flat()),
    commands: rateCommands(analysis, traits.byActivation),
    recommended: once(() => (program.script ? [] : recommendFlags(analysis))),
  };
}

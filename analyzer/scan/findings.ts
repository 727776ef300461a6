import { copyWith, isIgnoredInScript, positionOf, type Program, show, type Span } from "../../language/mod.ts";
import { commandOf, type FactPlaces, spanKey } from "./fact_places.ts";
import { groupBy, groupLinked } from "../domain/group_by.ts";
import { RISKS } from "./rating.ts";
import type { Occurrence } from "./rules/mod.ts";

/** All occurrences of one cause. Its own fields are those of the first. */
export interface Finding extends Occurrence {
  /** In source order. */
  readonly places: readonly Occurrence[];
}

export interface FindingList {
  /** Gives false if an ignore comment silences it. */
  add(occurrence: Occurrence): boolean;
  /** Worst first, then in source order. */
  sorted(): Finding[];
  silenced(): Finding[];
}

/** Past this many findings for the scripts of one statement, a rule's findings become one. */
const MAX_FINDINGS = 15;

/** Of the occurrences at one place, one that names its address or path speaks for the finding. */
const vagueness = ({ subject }: Occurrence): number => Number(/(?:^|\s)\*/.test(subject));

function lineKey(rule: string, span: Span): string {
  return `${rule} ${positionOf(span).line} ${span.file.path}`;
}

function causesOf({ rule, subject, cause, span, inScript }: Occurrence): string[] {
  return inScript ? [`${rule} at ${spanKey(span)}`, `${rule} of ${cause}`] : [`${rule} of ${subject}`];
}

/** The findings of one statement. A script repeats itself, so there one cause is one finding wherever it shows. */
function groupByCause(occurrences: readonly Occurrence[]): Occurrence[][] {
  const byRule = groupBy(groupLinked(occurrences, causesOf), ([first]) => first?.rule);
  const rules = [...byRule.values()].sort((left, right) => right.length - left.length);
  let surplus = occurrences.some(({ inScript }) => inScript) ? rules.flat().length - MAX_FINDINGS : 0;
  return rules.flatMap((groups) => {
    if (surplus <= 0) return groups;
    surplus -= groups.length - 1;
    return [groups.flat()];
  });
}

function inCalls(occurrence: Occurrence, places: FactPlaces): Occurrence[] {
  const { fact, trace } = occurrence;
  if (!fact) return [occurrence];
  const command = commandOf(fact);
  const calls = places.callsOf(fact);
  if (calls.length === 0) return [copyWith(occurrence, { command })];
  return calls.map((calledFrom) => {
    const isInTrace = trace.some(({ span }) => lineKey("", span) === lineKey("", calledFrom));
    const step = isInTrace ? [] : [{ span: calledFrom, note: "the function is called from here" }];
    return copyWith(occurrence, { command, calledFrom, trace: trace.toSpliced(-1, 0, ...step) });
  });
}

export function createFindingList(program: Program, places: FactPlaces, trustIgnores: boolean): FindingList {
  const ignored = new Set(program.ignores.flatMap(({ span, codes }) => codes.map((code) => lineKey(code, span))));
  const isIgnored = (each: Occurrence): boolean =>
    trustIgnores &&
    (ignored.has(lineKey(each.rule, each.statement)) ||
      (each.inScript === true && isIgnoredInScript(each.rule, each.span)));
  const kept = new Map<string, Occurrence>();
  const silenced = new Map<string, Occurrence>();
  const fileOrder = new Map(program.files.map((file, index) => [file, index]));
  const bySpan = (left: Span, right: Span): number =>
    (fileOrder.get(left.file) ?? 0) - (fileOrder.get(right.file) ?? 0) ||
    Number(left.file.path > right.file.path) - Number(left.file.path < right.file.path) ||
    left.start - right.start;
  const compare = (left: Occurrence, right: Occurrence): number =>
    RISKS.indexOf(right.severity) - RISKS.indexOf(left.severity) ||
    bySpan(left.statement, right.statement) ||
    bySpan(left.calledFrom ?? left.span, right.calledFrom ?? right.span) ||
    vagueness(left) - vagueness(right);
  const findingsOf = (list: ReadonlyMap<string, Occurrence>): Finding[] =>
    [...groupBy(list.values(), ({ statement }) => spanKey(statement)).values()]
      .flatMap(groupByCause)
      .map((group) => group.sort(compare))
      .flatMap((group) => (group[0] ? [{ ...group[0], places: group }] : []))
      .sort(compare);
  return {
    add(occurrence) {
      const list = isIgnored(occurrence) ? silenced : kept;
      for (const each of inCalls(occurrence, places)) {
        const { rule, subject, statement, span, calledFrom = span, command = "" } = each;
        const key = [rule, subject, show(command), ...[statement, span, calledFrom].map(spanKey)].join("\0");
        if (!list.has(key)) list.set(key, each);
      }
      return list === kept;
    },
    sorted: () => findingsOf(kept),
    silenced: () => findingsOf(silenced),
  };
}

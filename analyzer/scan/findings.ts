import { positionOf, type Program, type Span } from "../../language/mod.ts";
import { RISKS } from "./rating.ts";
import type { Finding } from "./rules/mod.ts";

/** Gathers findings, one for each rule, place and subject. */
export interface FindingList {
  /** Gives false if an ignore comment silences it. */
  add(finding: Finding): boolean;
  /** Worst first, then in source order. */
  sorted(): Finding[];
  silenced(): Finding[];
}

function lineKey(rule: string, span: Span): string {
  return `${rule} ${positionOf(span).line} ${span.file.path}`;
}

export function createFindingList(program: Program, trustIgnores: boolean): FindingList {
  const ignores = trustIgnores ? program.ignores : [];
  const ignored = new Set(ignores.flatMap(({ span, codes }) => codes.map((code) => lineKey(code, span))));
  const kept = new Map<string, Finding>();
  const silenced = new Map<string, Finding>();
  const fileOrder = new Map(program.files.map((file, index) => [file, index]));
  const compare = (left: Finding, right: Finding): number =>
    RISKS.indexOf(right.severity) - RISKS.indexOf(left.severity) ||
    (fileOrder.get(left.span.file) ?? 0) - (fileOrder.get(right.span.file) ?? 0) ||
    left.span.start - right.span.start;
  return {
    add(finding) {
      const { rule, span, subject } = finding;
      const list = ignored.size > 0 && ignored.has(lineKey(rule, span)) ? silenced : kept;
      const key = `${rule} ${span.start} ${span.file.path}\0${subject}`;
      if (!list.has(key)) list.set(key, finding);
      return list === kept;
    },
    sorted: () => [...kept.values()].sort(compare),
    silenced: () => [...silenced.values()].sort(compare),
  };
}

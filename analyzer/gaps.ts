import type { Note } from "../language/mod.ts";
import type { Fact } from "./facts.ts";

/** Each place where the analysis gave up, with the reason, and the places in `more`. */
export function gapsIn(facts: readonly Fact[], more: readonly Note[] = []): Note[] {
  const gaps = facts
    .filter((fact) => fact.kind === "gap")
    .map(({ scriptLine, span, why }) => ({ span: scriptLine ?? span, text: why }));
  return [...new Map([...more, ...gaps].map((gap) => [`${gap.span.start} ${gap.span.file.path}`, gap])).values()];
}

// A script that translates one program's options for another compares each word with them, its addresses too. If a
// variable that should hold an address is `-C`, the words that follow are misread, and a path is fetched as if it were
// the address. That is true, but it is an accident, and no download that a reviewer should be told to expect.
import { concat, known, Pattern, show, type Text } from "../../../language/mod.ts";
import { forEachChange, withParts } from "../../domain/state.ts";
import { isSingle } from "../../domain/store.ts";
import type { Fact } from "../../facts.ts";
import type { Command } from "../command.ts";
import type { Field } from "../fields.ts";

const STRAY_OPTION = "a variable that is spelt like an option";

const isOption = (word: unknown): boolean => typeof word === "string" && /^--?\w[\w=-]*$/.test(word);

/** The words that `set --` is given, with a mark on a last option that is there only since a variable looks like one. */
export function withStrayOption({ current, analysis }: Command, words: readonly Text[]): readonly Text[] {
  const last = words.at(-1) ?? "";
  if (!analysis.preset.tracksDataFlow || !isOption(known(last))) return words;
  const { state } = current;
  let isStray = false;
  forEachChange(analysis.locations, state, withParts(state, { assumptions: undefined }), ({ name }, held) => {
    isStray ||= name.startsWith("env:") && held !== undefined && isSingle(held) && isOption(held.alternatives[0]);
  });
  const mark = new Pattern([], [{ source: "host", name: STRAY_OPTION, span: current.site.span }]);
  return isStray ? words.with(-1, concat(mark, last)) : words;
}

/** Whether a command with such words has fetched something although none of them is an address. */
export function fetchesStrayWord(fields: readonly Field[], facts: readonly Fact[], firstFact: number): boolean {
  return (
    fields.some(({ text }) => typeof text !== "string" && text.marks.some(({ name }) => name === STRAY_OPTION)) &&
    !fields.some(({ text }) => /:\/\/|\w\.\w+\//.test(show(text))) &&
    facts.slice(firstFact).some(({ kind }) => kind === "receive")
  );
}

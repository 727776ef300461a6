// `test`, `[` and `[[`. Only two things are learnt from them: that a variable is not empty, and that a hash matched.
import { known, type ShellWord, type Text } from "../../../language/mod.ts";
import { vouchForDigests } from "../table/text_tools.ts";
import { isAmong, literal, nonEmpty } from "../words.ts";
import { assign, callIn, either, type Frame, type Outcome, type State } from "./state.ts";

/** An operator, or an operand with the word that it came from. */
export interface Token {
  readonly text: Text;
  readonly word?: ShellWord;
}

const swap = ({ yes, no }: Outcome): Outcome => ({ yes: no, no: yes });

function holdsText({ text, word }: Token, state: State, { isPath }: { isPath: boolean }): Outcome {
  const parts = word?.parts.filter((part) => part.kind !== "literal" || part.text !== "") ?? [];
  const [part] = parts;
  const whole = known(text);
  if (whole === "") return { no: state };
  if (whole !== undefined) return isPath ? either(state) : { yes: state };
  if (parts.length !== 1 || part?.kind !== "variable") return either(state);
  const position = Number(part.name);
  const yes = Number.isInteger(position)
    ? { ...state, parameters: state.parameters.map((value, at) => (at === position ? nonEmpty(value) : value)) }
    : assign(state, part.name, [nonEmpty(text)]);
  return { yes, no: state };
}

function areEqual(left: Token, right: Token, state: State, frame: Frame): Outcome {
  if (right.text === "") return swap(holdsText(left, state, { isPath: false }));
  const vouched: Text[] = [];
  const call = callIn(state, frame, ["test"], vouched);
  vouchForDigests(call, left.text, right.text);
  vouchForDigests(call, right.text, left.text);
  return { yes: { ...state, checked: [...state.checked, ...vouched] }, no: state };
}

export function test(tokens: readonly Token[], state: State, frame: Frame): Outcome {
  const [first, second, third] = tokens;
  if (!first) return { no: state };
  if (first.text === "!") return swap(test(tokens.slice(1), state, frame));
  if (!second) return holdsText(first, state, { isPath: false });
  if (!third && first.text === "-n") return holdsText(second, state, { isPath: false });
  if (!third && first.text === "-z") return swap(holdsText(second, state, { isPath: false }));
  if (!third && isAmong(literal(first.text), "-d -e -f")) return holdsText(second, state, { isPath: true });
  if (!third || tokens.length > 3) return either(state);
  if (second.text === "!=") return swap(areEqual(first, third, state, frame));
  return isAmong(literal(second.text), "= ==") ? areEqual(first, third, state, frame) : either(state);
}

// `test`, `[` and `[[`. Only two things are learnt from them: that a variable is not empty, and that a hash matched.
import { known, type ShellWord, type Text } from "../../../../language/mod.ts";
import { vouchForDigests } from "../table/text_tools.ts";
import { isAmong, literal, nonEmpty } from "../words.ts";
import { assign, callIn, either, type Frame, joinOutcomes, type Outcome, type State, withChecked } from "./state.ts";

/** An operator, or an operand with the word that it came from. */
export interface Token {
  readonly text: Text;
  readonly word?: ShellWord;
}

const MAX_TOKENS = 64;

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
  return { yes: withChecked(state, vouched), no: state };
}

/** `$? -eq 0` and its like. */
function testStatus(operator: string, state: State): Outcome {
  const succeeded = { yes: { ...state, checked: state.checkedIfSucceeded ?? state.checked }, no: state };
  if (isAmong(operator, "-eq = ==")) return succeeded;
  return isAmong(operator, "-ne != -gt") ? swap(succeeded) : either(state);
}

/** `A || B` and `A && B`, split at the operator that binds least. */
function testBoth(tokens: readonly Token[], state: State, frame: Frame): Outcome | undefined {
  const find = (operators: string): number =>
    tokens.findIndex(({ text }, at) => at > 0 && at < tokens.length - 1 && isAmong(literal(text), operators));
  const or = find("|| -o");
  const at = or < 0 ? find("&& -a") : or;
  if (at < 0) return undefined;
  const left = test(tokens.slice(0, at), state, frame);
  const rest = or < 0 ? left.yes : left.no;
  const right = rest ? test(tokens.slice(at + 1), rest, frame) : {};
  return joinOutcomes([or < 0 ? { no: left.no } : { yes: left.yes }, right], frame);
}

export function test(tokens: readonly Token[], state: State, frame: Frame): Outcome {
  const [first, second, third] = tokens;
  if (!first) return { no: state };
  if (tokens.length > MAX_TOKENS || tokens.some(({ text }) => /[()]/.test(literal(text)))) return either(state);
  const both = tokens.length > 3 ? testBoth(tokens, state, frame) : undefined;
  if (both) return both;
  if (first.text === "!") return swap(test(tokens.slice(1), state, frame));
  if (!second) return holdsText(first, state, { isPath: false });
  if (!third && first.text === "-n") return holdsText(second, state, { isPath: false });
  if (!third && first.text === "-z") return swap(holdsText(second, state, { isPath: false }));
  if (!third && isAmong(literal(first.text), "-d -e -f")) return holdsText(second, state, { isPath: true });
  if (!third || tokens.length > 3) return either(state);
  if (third.text === "0" && first.word?.parts.some((part) => part.kind === "variable" && part.name === "?"))
    return testStatus(literal(second.text), state);
  if (second.text === "!=") return swap(areEqual(first, third, state, frame));
  return isAmong(literal(second.text), "= ==") ? areEqual(first, third, state, frame) : either(state);
}

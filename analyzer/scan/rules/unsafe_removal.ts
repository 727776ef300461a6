import { example } from "./_examples.ts";
import { plain } from "./_traces.ts";
import type { Rule } from "./rule.ts";

const NAME = 'name = get_env "TARGET"';
const REMOVE = 'rm "build/${name}"';

export const unsafeRemoval: Rule = {
  id: "unsafe-removal",
  severity: "low",
  summary: "Aims `rm` or `mv` at the project or the home directory, or at a path that an empty value shortens.",
  explanation:
    "A run refuses the line, so nothing is lost, but the command stops there and its author meant something else. " +
    "A test that the value is not empty clears it.",
  fix: "name what is inside the directory, and fail first if the value is empty",
  flagged: example(`${NAME}\n${REMOVE}`),
  safe: example(`${NAME}\nif name != ""\n    ${REMOVE}\nend`),
  *judgeFile({ activations }) {
    for (const { visits } of activations) {
      for (const { own } of visits.values()) {
        const refusal = own.find(({ fault }) => fault === "unsafe-removal");
        if (refusal) yield { ...plain(refusal.message), span: refusal.span };
      }
    }
  },
};

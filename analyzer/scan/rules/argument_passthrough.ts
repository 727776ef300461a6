import { originsOf, show } from "../../../language/mod.ts";
import { example } from "./_examples.ts";
import { flow } from "./_traces.ts";
import type { Rule } from "./rule.ts";

export const argumentPassthrough: Rule = {
  id: "argument-passthrough",
  severity: "med",
  summary: "`proxy_args` hands arbitrary arguments to a program.",
  explanation:
    "The words stay separate arguments, so nothing is injected into a shell. But the caller gets every option of the " +
    "program, and many programs have one that runs a command (`git -c`, `tar --to-command`, `find -exec`). The file " +
    "then limits nothing, which matters when an agent or a CI trigger is the caller.",
  fix: "declare the arguments that the command needs, and pass only those",
  fixInScript: "take only the options that the script needs, with `getopts` or `case`",
  flagged: example("git log ${proxy_args}", { modifiers: "proxy_args" }),
  safe: example("git log -n ${count}", { modifiers: "arg count int" }),
  judgeFact: {
    start({ argv: [program = "", ...args] }) {
      const origin = args.flatMap(originsOf).find(({ source }) => source === "proxy_args");
      return origin && flow(origin, `hands arbitrary arguments to \`${show(program)}\``);
    },
  },
};

import { known } from "../../text.ts";
import { opFamily } from "../define_op.ts";
import { parseDuration } from "../duration.ts";

const defineOp = opFamily("Output and stopping");

export const print = defineOp(["print", "println"], () => ({
  summary: "Write TEXT and a newline to standard output.",
  example: `print "building for \${os}"`,
  params: { text: "text?" },
  model: ({ text }, context) => context.print(text ?? ""),
}));

export const eprintln = defineOp("eprintln", () => ({
  summary: "Write TEXT and a newline to standard error.",
  example: `eprintln "the cache is cold"`,
  params: { text: "text?" },
  model: ({ text }, context) => context.print(text ?? ""),
}));

export const fail = defineOp(["fail", "throw"], () => ({
  summary: "Raise `user_fail` with a message.",
  example: `fail "the tree has uncommitted changes"`,
  params: { message: "text?" },
  raises: ["user_fail"],
  neverReturns: true,
  model: ({ message }, context) => context.fail("user_fail", message ?? "failed"),
}));

export const exit = defineOp("exit", () => ({
  summary: "End the run with STATUS, by default 0. `rescue` does not see it; `finally` runs.",
  example: `exit 0`,
  params: { status: "status?" },
  neverReturns: true,
  model: ({ status }, context) => context.exit(status ?? "0"),
}));

export const confirm = defineOp("confirm", () => ({
  summary: "Ask a question, and raise `not_confirmed` on a no or if nobody can be asked. `--yes` answers it.",
  example: `confirm "Publish the release?"`,
  params: { question: "text" },
  result: "bool",
  checks: false,
  raises: ["not_confirmed"],
  model: ({ question }, context) => context.confirm(question),
}));

export const sleep = defineOp("sleep", () => ({
  summary: "Wait for a number of seconds, or a duration such as `250ms`.",
  example: `sleep 10ms`,
  params: { seconds: "duration" },
  model: ({ seconds }, context) => context.elapse(parseDuration(known(seconds) ?? "")),
}));

export const listCommands = defineOp("list_commands", () => ({
  summary: "Print the public commands by name, with their descriptions.",
  example: `list_commands`,
  params: {},
  model: () => "",
}));
